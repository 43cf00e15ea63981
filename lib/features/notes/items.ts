// Entries as items of the log. An id comes from the words alone, so the same note is known again in any file, however it is saved.

import type { Redactor } from '../../core/redact/redact.ts';
import { cut } from '../../core/text/cut.ts';
import { normalizeWords } from '../../core/text/words.ts';
import { ITEM_LIMIT, type Item, isLive, passageId, turnId, turnOf, WITHDRAWN } from '../../old/memory/item.ts';
import { replacedDecisions } from '../../old/select/supersede.ts';
import type { Transaction } from '../../old/store/transaction.ts';
import type { Entry } from './entries.ts';

const DECISIONS_COMPARED = 100;
const LEAD_LIMIT = 70;
/** Redacting a part once more may lengthen it. */
const PART_LIMIT = ITEM_LIMIT - 20;

/** A secret's fingerprint differs from clone to clone. */
const wordsOf = (text: string): string => normalizeWords(text.replace(/(\[secret:[\w-]+)#\w+/g, '$1')) || text;

/** Work may be done again on another day; anything else is said once. */
const turnFor = (text: string, doneOn?: string): string => turnId(`notes ${doneOn ?? ''} ${wordsOf(text)}`);

export function itemsFor(entry: Entry, otherwiseOn: string, redact: Redactor): Item[] {
  const { section, kind, ref, weight, time = '', date = otherwiseOn } = entry;
  return partsOf(redact(entry.text)).map((part) => {
    const text = redact(part);
    const id =
      section === 'done' ? `${turnFor(text, entry.date ?? 'any day')}.0` : passageId(turnFor(text), wordsOf(text));
    // What was withdrawn is history: in the log, and never handed back.
    const ended = entry.isWithdrawn && (section === 'pending' ? { ticked: true } : { replacedBy: WITHDRAWN });
    return { id, date, time, section, kind, ref, weight, text, by: 'user', ...ended };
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

const keyOf = ({ section, date, text }: Item): string => `${section === 'done' ? date : section} ${wordsOf(text)}`;

/** Returns how many were new. `items` is in order of time, so that later ones can close and replace earlier ones. */
export function fileNew(store: Transaction, items: readonly Item[], author: string | undefined): number {
  const known = new Map(store.allItems().map((item) => [keyOf(item), item]));
  // A day still lists a turn whose lines a person has deleted.
  const turns = new Set(store.dates().flatMap((date) => [...(store.tolerate(() => store.day(date))?.turns ?? [])]));
  const decisions: Item[] = [];
  let added = 0;
  for (const item of items.filter((each) => !isForgotten(store, each))) {
    const closed = followUp(store, item, known.get(keyOf({ ...item, section: 'pending' })));
    if (!turns.has(turnOf(item.id)) && !known.has(keyOf(item))) {
      const replaced = item.section === 'decided' && isLive(item, item.date) ? replacedBy(item, decisions) : [];
      const replaces = replaced.length > 0 ? replaced.map(({ id }) => id) : undefined;
      known.set(keyOf(item), {
        ...store.day(item.date).put({ ...item, author, closes: closed && [closed.id], replaces }),
      });
      for (const old of replaced) store.replace(Object.assign(old, { replacedBy: item.id }), item.id);
      turns.add(turnOf(item.id));
      added++;
    }
    const logged = known.get(keyOf(item));
    // It was struck out since an earlier import.
    if (logged?.id === item.id && item.replacedBy && !logged.replacedBy) {
      store.replace(Object.assign(logged, { replacedBy: item.replacedBy }), item.replacedBy);
    }
    if (logged?.section === 'decided' && !logged.pin) decisions.push(logged);
  }
  return added;
}

/** A task that was forgotten does not come back as finished work. */
const isForgotten = ({ ledger }: Transaction, { id, text }: Item): boolean =>
  ledger.has('forgotten', id) || ledger.isSealed(turnOf(id)) || ledger.isSealed(turnFor(text));

/** An open task in the same words is finished by this item, and then returned, or else is still being worked on. */
function followUp(store: Transaction, item: Item, task: Item | undefined): Item | undefined {
  if (!task || task.ticked || task.date > item.date) return undefined;
  if (item.section === 'done' || item.ticked) {
    store.close(task);
    return Object.assign(task, { ticked: true });
  }
  if (item.date > (task.touched ?? task.date)) store.day(task.date).annotate(task.id, { touched: item.date });
  return undefined;
}

/** Within one day, notes keep no reliable order. */
function replacedBy({ text, date }: Item, decisions: readonly Item[]): Item[] {
  const earlier = decisions.slice(-DECISIONS_COMPARED).filter((old) => old.date < date && isLive(old, date));
  return replacedDecisions(text, earlier);
}
