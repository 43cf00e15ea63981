import { alreadyRedacted } from '../redact/redact.ts';
import { cut } from '../text/cut.ts';
import type { Item } from './item.ts';

const REQUESTS_SHOWN = 3;

export const timelineId = (date: string): string => `${date}.day`;

/** A Done item reads "request → outcome". */
export const requestOf = (done: Item): string => done.text.split(' → ')[0] ?? done.text;

/** A day in one line: what was asked for in the turns that changed something. */
export function timelineItem(date: string, items: readonly Item[]): Item | undefined {
  const done = items.filter((item) => item.section === 'done' && item.by !== 'tool' && !item.replacedBy);
  const productive = done.filter((item) => item.files || item.commit);
  const telling = productive.filter((item) => requestOf(item).length > 20);
  const chosen = [telling, productive, done.slice(0, 1)].find((some) => some.length > 0);
  if (!chosen) return undefined;
  const requests = [...new Set(chosen.map((item) => cut(requestOf(item), 70).replace(/[.。]$/, '')))];
  const text = alreadyRedacted(requests.slice(0, REQUESTS_SHOWN).join('; '));
  return { id: timelineId(date), date, time: '', section: 'done', text, by: 'agent', kind: 'day' };
}
