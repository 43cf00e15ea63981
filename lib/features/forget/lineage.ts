// What goes with a forgotten item: whatever was made from it, and whatever says it again.

import { coverage, normalizeWords, wordSet } from '../../core/text/words.ts';
import { type Item, isRewording, requestOf, turnOf } from '../../old/memory/item.ts';

/** With fewer words than this, two texts can agree by chance. */
const TELLING_WORDS = 3;
/** A Done line shortens what its turn said, so this share of the words shows that it is about a fact. */
const DONE_SHARE = 0.6;

/** `ids` and all that has one of them among its sources, however indirectly. */
export function withDerived(ids: Iterable<string>, items: readonly Item[]): Set<string> {
  const all = new Set(ids);
  const derived = items.filter(({ sources }) => sources);
  for (let known = -1; known < all.size; ) {
    known = all.size;
    for (const { id, sources } of derived) if (sources?.some((source) => all.has(source))) all.add(id);
  }
  return all;
}

/** On the tombstone of a line that went only for saying a forgotten fact too: the other facts made from it stay. */
export const REPEAT = 'repeat';

/** The first line with each id, which is the log's if it has one. */
export const oncePerId = (lines: readonly Item[]): Item[] =>
  [...new Map(lines.toReversed().map((item) => [item.id, item])).values()].reverse();

const holdsWords = (whole: string, part: string): boolean => ` ${whole} `.includes(` ${part} `);

/** Whether a text has all the words of one of the facts, or is a telling part of one. One other word may be another fact. */
export function quoting(facts: readonly string[]): (text: string) => boolean {
  const known = facts.map((fact) => ({ said: normalizeWords(fact), words: wordSet(fact) }));
  return (text) => {
    const [said, words] = [normalizeWords(text), wordSet(text)];
    return known.some((fact) => {
      if (fact.words.size < TELLING_WORDS) return said !== '' && said === fact.said;
      return coverage(fact.words, words) === 1 || (words.size > TELLING_WORDS && holdsWords(fact.said, said));
    });
  };
}

/** Of the lines that go, the rewordings that still held: what they stood for must count again. */
export function undoneAmong(going: readonly Item[]): Set<string> {
  const undone = new Set<string>();
  const rewordings = going.filter(isRewording);
  for (let known = -1; known < undone.size; ) {
    known = undone.size;
    for (const { id, replacedBy } of rewordings) if (!replacedBy || undone.has(replacedBy)) undone.add(id);
  }
  return undone;
}

function isSameFact(item: Item, fact: Item): boolean {
  if (item.restates === fact.id || fact.restates === item.id) return true;
  // The curator's rewording stands for the words that it was made from.
  return !!fact.replaces?.includes(item.id) && isRewording(fact);
}

const isWithin = (part: ReadonlySet<string>, whole: ReadonlySet<string>, share: number): boolean =>
  part.size >= TELLING_WORDS && coverage(part, whole) >= share;

/** Whether a text says nothing but what one of the items says. */
export function sayingOnly(items: readonly Item[]): (text: string) => boolean {
  const known = items.map(({ text }) => wordSet(text));
  return (text) => known.some((words) => isWithin(wordSet(text), words, 1));
}

function repeating(fact: Item): (item: Item) => boolean {
  const [factGist, factWords] = [normalizeWords(fact.text), wordSet(fact.text)];
  // The same request or the same failure on another day is another event.
  const isStatement = fact.section !== 'done' && fact.by !== 'tool' && factWords.size >= TELLING_WORDS;
  return (item) => {
    if (turnOf(item.id) !== turnOf(fact.id)) return isStatement && holdsWords(normalizeWords(item.text), factGist);
    const words = wordSet(item.text);
    if (item.section !== 'done') return isWithin(words, factWords, 1) || isWithin(factWords, words, 1);
    return coverage(factWords, words) >= DONE_SHARE || isWithin(wordSet(requestOf(item)), factWords, DONE_SHARE);
  };
}

/** The chosen items, their other statements and wordings, and the lines that repeat any of those. */
export function withRepeats(chosen: readonly Item[], items: readonly Item[]): Item[] {
  const facts = new Set(chosen);
  for (const fact of facts) for (const item of items) if (isSameFact(item, fact)) facts.add(item);
  const repeats = [...facts].map(repeating);
  return items.filter((item) => facts.has(item) || (item.kind !== 'day' && repeats.some((test) => test(item))));
}

/** Of the lines that repeat the curator's facts, those that it drew on, with its own summaries of them. */
export function linesBehind(facts: readonly Item[], repeats: readonly Item[], items: readonly Item[]): Set<string> {
  if (!facts.every(({ scope }) => scope)) return new Set();
  const behind = repeats.filter((item) => !item.scope && !item.replacedBy && !item.replaces).map(({ id }) => id);
  return withDerived(
    behind,
    items.filter(({ section }) => section === 'done'),
  );
}
