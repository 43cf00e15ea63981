// Whether something new only says again what memory already holds.

import { contentWords, coverage, dedupeKey, wordSet } from '../../core/text/words.ts';
import type { Item } from '../memory/item.ts';
import { cuesIn, withoutCues } from './cues.ts';

/** How a briefing begins its lines. */
const BRIEFING_LINE =
  /^(?:(?:[A-Z][a-z ]+: )?\d{4}-\d\d-\d\d |\d\d:\d\d [A-Z][a-z ]+: |The task began on \d|Last \w+ \[tool)/;

/** The same statement, give or take case and punctuation. */
export function findSame(text: string, section: string, known: readonly Item[]): Item | undefined {
  const words = dedupeKey(text);
  return known.findLast(
    (item) =>
      item.section === section && Math.abs(item.text.length - text.length) < 20 && dedupeKey(item.text) === words,
  );
}

/** The sentence adds no word to the item and keeps its order, or is said to come from memory and is mostly its words. */
function quotes(words: readonly string[], isRecalled: boolean, { text }: Item): boolean {
  if (isRecalled) return coverage(wordSet(words.join(' ')), wordSet(text)) >= 0.6;
  const own = contentWords(text);
  const places = words.map((word) => own.indexOf(word));
  const isInOrder = places.every(
    (place, at) => place >= 0 && (at === 0 || own.includes(words[at] ?? '', places[at - 1])),
  );
  // "Index emails" is no quotation of "do not index emails".
  const isDenied = (some: readonly string[]): boolean => cuesIn(some.join(' ')).has('negation');
  return isInOrder && isDenied(words) === isDenied(own.slice(0, Math.max(...places) + 1));
}

/** Tells whether a sentence of the agent's comes from these items, or from a briefing. */
export function recallOf(known: readonly Item[]): (sentence: string) => boolean {
  const facts = known
    .filter(({ section, kind, ticked }) => section !== 'done' && kind !== 'offer' && kind !== 'excerpt' && !ticked)
    .map((item) => ({ item, lowerCase: item.text.toLowerCase() }));
  return (sentence) => {
    if (BRIEFING_LINE.test(sentence)) return true;
    if (facts.length === 0) return false;
    const bare = sentence.replace(/\b\d{4}-\d\d-\d\d\b|\[[^\]]{0,60}\]/g, ' ');
    const words = contentWords(withoutCues(bare, 'recall', 'decision', 'use', 'cause', 'openWork', 'workLabel', 'yes'));
    const isRecalled = cuesIn(sentence).has('recall');
    // A cheap test first: nearly every item fails it.
    const longest = words.toSorted((a, b) => b.length - a.length).slice(0, isRecalled ? 4 : 1);
    const near = facts.filter(({ lowerCase }) => longest.some((word) => lowerCase.includes(word)));
    return near.some(
      ({ item }) => (words.length > 1 || contentWords(item.text).length < 4) && quotes(words, isRecalled, item),
    );
  };
}
