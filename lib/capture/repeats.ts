// Whether something new only says again what memory already holds.
import type { Item } from '../memory/item.ts';
import { contentWords, gist } from '../text/words.ts';

/** Words that an agent wraps around a quotation from its memory. */
const FRAMING = new Set(
  'according memory notes note says said shows recall remember earlier previously previous last session time decided decision pending open learned encountered done yes'.split(
    ' ',
  ),
);
const SHORTEST_QUOTE = 20;

const gists = new WeakMap<Item, string>();

function gistOf(item: Item): string {
  const known = gists.get(item) ?? gist(item.text);
  gists.set(item, known);
  return known;
}

/** The same statement, give or take case and punctuation. */
export function findSame(text: string, section: string, known: readonly Item[]): Item | undefined {
  const words = gist(text);
  return known.findLast(
    (item) => item.section === section && Math.abs(item.text.length - text.length) < 20 && gistOf(item) === words,
  );
}

/** The item that the agent is quoting: the text adds no word to it, and keeps its order. */
export function findQuoted(text: string, known: readonly Item[]): Item | undefined {
  const bare = text.replace(/\b\d{4}-\d\d-\d\d\b|\b\d\d:\d\d\b|\[[^\]]{0,60}\]/g, ' ');
  const words = contentWords(bare).filter((word) => !FRAMING.has(word));
  const longest = words.reduce((best, word) => (word.length > best.length ? word : best), '');
  if (words.length < 2) return undefined;
  return known.findLast((item) => {
    // A cheap test first: nearly every item fails it.
    if (!item.text.toLowerCase().includes(longest)) return false;
    const itemGist = gistOf(item);
    if (itemGist.length >= SHORTEST_QUOTE && gist(bare).includes(itemGist) && gist(bare).length < itemGist.length + 60)
      return true;
    const own = contentWords(item.text);
    let at = -1;
    return words.every((word) => {
      at = own.indexOf(word, at + 1);
      return at >= 0;
    });
  });
}
