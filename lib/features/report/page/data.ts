// The memory that is embedded in the page, indexed.
import { isDate } from '../../../core/text/time.ts';
import type { PageData, PageItem } from '../page-data.ts';
import { part } from './dom.ts';

export const data: PageData = JSON.parse(part('data').textContent ?? '');

export const byId = new Map(data.items.map((item) => [item.id, item]));

export const byDate = new Map<string, PageItem[]>();
for (const item of data.items) {
  if (item.isPersonal || !isDate(item.date)) continue;
  if (!byDate.has(item.date)) byDate.set(item.date, []);
  byDate.get(item.date)?.push(item);
}

/** The days that have items, newest first. */
export const dates = [...byDate.keys()].sort().reverse();

export const itemsWith = (ids: readonly string[]): PageItem[] => ids.flatMap((id) => byId.get(id) ?? []);
