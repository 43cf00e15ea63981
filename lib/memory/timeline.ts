import { alreadyRedacted } from '../redact/redact.ts';
import { cut } from '../text/cut.ts';
import { coverage, wordSet } from '../text/words.ts';
import { type Item, turnOf } from './item.ts';

const REQUESTS_SHOWN = 3;

const timelineId = (date: string): string => `${date}.day`;

/** Follows the files in a Done item, if no commit came after the edits. */
export const NOT_COMMITTED = ' (not committed)';

/** A Done item reads "request → outcome". */
export const requestOf = (done: Item): string => done.text.split(' → ')[0] ?? done.text;

/** Whether a Done item would bring back a fact of its own turn that has been replaced. */
export const repeatsReplaced = (done: Item, replaced: readonly Item[]): boolean =>
  replaced.some(
    (old) =>
      turnOf(old.id) === turnOf(done.id) &&
      (old.by === 'user' || coverage(wordSet(old.text), wordSet(done.text)) >= 0.5),
  );

/** A commit's subject tells the work better than the request for it does. */
const headlineOf = (done: Item): string => /Commit [0-9a-f]{7} \((.*)\)\.$/.exec(done.text)?.[1] ?? requestOf(done);

/** A day in one line: what was committed or asked for in the turns that changed something. */
export function timelineItem(date: string, items: readonly Item[]): Item | undefined {
  const replaced = items.filter((item) => item.replacedBy && item.section !== 'pending');
  const done = items.filter(
    (item) => item.section === 'done' && item.by !== 'tool' && !item.replacedBy && !repeatsReplaced(item, replaced),
  );
  const productive = done.filter((item) => item.files || item.commit);
  const telling = productive.filter((item) => headlineOf(item).length > 20);
  const chosen = [telling, productive, done.slice(0, 1)].find((some) => some.length > 0);
  if (!chosen) return undefined;
  const headlines = [...new Set(chosen.map((item) => cut(headlineOf(item), 70).replace(/[.。]$/, '')))];
  const text = alreadyRedacted(headlines.slice(0, REQUESTS_SHOWN).join('; '));
  return { id: timelineId(date), date, time: '', section: 'done', text, by: 'agent', kind: 'day' };
}
