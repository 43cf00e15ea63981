import { alreadyRedacted } from '../redact/redact.ts';
import { cut } from '../text/cut.ts';
import type { Item } from './item.ts';

const REQUESTS_SHOWN = 3;

const timelineId = (date: string): string => `${date}.day`;

/** Follows the files in a Done item, if no commit came after the edits. */
export const NOT_COMMITTED = ' (not committed)';

/** A Done item reads "request → outcome". */
export const requestOf = (done: Item): string => done.text.split(' → ')[0] ?? done.text;

/** A commit's subject tells the work better than the request for it does. */
const headlineOf = (done: Item): string => /Commit [0-9a-f]{7} \((.*)\)\.$/.exec(done.text)?.[1] ?? requestOf(done);

/** A day in one line: what was committed or asked for in the turns that changed something. `items` still stand. */
export function timelineItem(date: string, items: readonly Item[]): Item | undefined {
  const done = items.filter((item) => item.section === 'done' && item.by !== 'tool');
  const productive = done.filter((item) => item.files || item.commit);
  const telling = productive.filter((item) => headlineOf(item).length > 20);
  const chosen = [telling, productive, done.slice(0, 1)].find((some) => some.length > 0);
  if (!chosen) return undefined;
  const headlines = [...new Set(chosen.map((item) => cut(headlineOf(item), 70).replace(/[.。]$/, '')))];
  const text = alreadyRedacted(headlines.slice(0, REQUESTS_SHOWN).join('; '));
  return { id: timelineId(date), date, time: '', section: 'done', text, by: 'agent', kind: 'day' };
}
