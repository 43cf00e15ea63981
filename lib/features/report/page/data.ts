// The memory that is embedded in the page, indexed.
import { isDate } from '../../../core/text/time.ts';
import type { Entry, PageData } from '../page-data.ts';
import { part } from './dom.ts';

export const data: PageData = JSON.parse(part('data').textContent ?? '');

export const byId = new Map(data.entries.map((entry) => [entry.id, entry]));

export const byDate = new Map<string, Entry[]>();
for (const entry of data.entries) {
  if (!byDate.has(entry.date) && isDate(entry.date)) byDate.set(entry.date, []);
  byDate.get(entry.date)?.push(entry);
}

/** The days that have entries, newest first. */
export const dates = [...byDate.keys()].sort().reverse();

export const entriesWith = (ids: readonly string[]): Entry[] => ids.flatMap((id) => byId.get(id) ?? []);
