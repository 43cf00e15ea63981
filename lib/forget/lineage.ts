// What goes with a forgotten item: whatever was made from it, and whatever says it again.
import { type Item, turnOf } from '../memory/item.ts';
import { contentWords, coverage, gist, wordSet } from '../text/words.ts';

/** With fewer words than this, two texts can agree by chance. */
const TELLING_WORDS = 3;
/** Within one turn, this share of a fact's words shows that a line is about it. */
const SAME_TURN_SHARE = 0.6;
const PASSAGE_SHARE = 0.8;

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

const holdsWords = (whole: string, part: string): boolean => ` ${whole} `.includes(` ${part} `);

/** Whether a text quotes the fact, or is a telling part of it. */
export function quoting(fact: string): (text: string) => boolean {
  const [factGist, factWords] = [gist(fact), wordSet(fact)];
  return (text) => {
    const textGist = gist(text);
    if (factWords.size < TELLING_WORDS) return textGist !== '' && textGist === factGist;
    if (holdsWords(textGist, factGist) || coverage(factWords, wordSet(text)) >= PASSAGE_SHARE) return true;
    return holdsWords(factGist, textGist) && contentWords(text).length > TELLING_WORDS;
  };
}

function isSameFact(item: Item, fact: Item): boolean {
  if (item.restates === fact.id || fact.restates === item.id) return true;
  // The curator's rewording stands for the words that it was made from.
  return fact.by === 'model' && !!fact.sources?.includes(item.id) && !!fact.replaces?.includes(item.id);
}

function repeating(fact: Item): (item: Item) => boolean {
  const [factGist, factWords] = [gist(fact.text), wordSet(fact.text)];
  // The same request or the same failure on another day is another event.
  const isStatement = fact.section !== 'done' && fact.by !== 'tool' && factWords.size >= TELLING_WORDS;
  return (item) => {
    if (turnOf(item.id) !== turnOf(fact.id)) return isStatement && holdsWords(gist(item.text), factGist);
    const words = wordSet(item.text);
    const isPartOfFact = words.size >= TELLING_WORDS && coverage(words, factWords) >= PASSAGE_SHARE;
    // A Done line opens with the request, which a long fact goes beyond.
    const request = item.section === 'done' ? wordSet(item.text.split(' → ')[0] ?? '') : new Set<string>();
    const isAskedFor = request.size >= TELLING_WORDS && coverage(request, factWords) >= PASSAGE_SHARE;
    return isPartOfFact || isAskedFor || coverage(factWords, words) >= SAME_TURN_SHARE;
  };
}

/** The chosen items, their other statements and wordings, and the lines that repeat any of those. */
export function withRepeats(chosen: readonly Item[], items: readonly Item[]): Item[] {
  const facts = new Set(chosen);
  for (const fact of facts) for (const item of items) if (isSameFact(item, fact)) facts.add(item);
  const repeats = [...facts].map(repeating);
  return items.filter((item) => facts.has(item) || (item.kind !== 'day' && repeats.some((test) => test(item))));
}
