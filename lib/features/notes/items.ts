// Entries as items. An id comes from the words alone, so the same note is known again in any file, however it is saved.
import { ITEM_LIMIT, type Item, passageId, turnId, WITHDRAWN } from '../../core/memory/item.ts';
import type { Redactor } from '../../core/redact/redact.ts';
import { cut } from '../../core/text/cut.ts';
import { gist } from '../../core/text/words.ts';
import type { Entry } from './entries.ts';

const LEAD_LIMIT = 70;
/** Redacting a part once more may lengthen it. */
const PART_LIMIT = ITEM_LIMIT - 20;

/** A secret's fingerprint differs from clone to clone. */
export const wordsOf = (text: string): string => gist(text.replace(/(\[secret:[\w-]+)#\w+/g, '$1')) || text;

/** Work may be done again on another day; anything else is said once. */
export const turnFor = (text: string, doneOn?: string): string => turnId(`notes ${doneOn ?? ''} ${wordsOf(text)}`);

export function itemsFor(entry: Entry, otherwiseOn: string, redact: Redactor): Item[] {
  const { section, kind, time = '', date = otherwiseOn } = entry;
  return partsOf(redact(entry.text)).map((part) => {
    const text = redact(part);
    const id =
      section === 'done' ? `${turnFor(text, entry.date ?? 'any day')}.0` : passageId(turnFor(text), wordsOf(text));
    // What was withdrawn is history: in the log, and never handed back.
    const ended = entry.isWithdrawn && (section === 'pending' ? { ticked: true } : { replacedBy: WITHDRAWN });
    return { id, date, time, section, kind, text, by: 'user', ...ended };
  });
}

/** A long text in parts that each fit an item. Later parts repeat how it began, so that each can be read alone. */
export function partsOf(text: string): string[] {
  if (text.length <= ITEM_LIMIT) return [text];
  const lead = `${cut(/^.{15,}?(?=: | — |$)/.exec(text.slice(0, 200))?.[0] ?? text, LEAD_LIMIT)} (continued): `;
  const parts: string[] = [];
  for (let at = 0; at < text.length; ) {
    const opening = at === 0 ? '' : lead;
    const length = breakIn(text.slice(at, at + PART_LIMIT + 1), PART_LIMIT - opening.length);
    parts.push(`${opening}${text.slice(at, at + length).trim()}`);
    at += length;
  }
  return parts;
}

/** After a sentence if one ends late enough, else after a word, else between two characters. */
function breakIn(text: string, limit: number): number {
  if (text.length <= limit) return text.length;
  const head = text.slice(0, limit);
  const ends = [['. ', '! ', '? ', '。'], ['; ', '；', '，'], [' ']].map(
    (marks) => Math.max(...marks.map((mark) => head.lastIndexOf(mark))) + 1,
  );
  return ends.find((end) => end > limit / 2) ?? (/[\ud800-\udbff]$/.test(head) ? limit - 1 : limit);
}
