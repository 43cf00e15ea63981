// Whether something new only says again what memory already holds.
import type { Item } from '../memory/item.ts';
import { contentWords, coverage, gist, sameness, wordSet } from '../text/words.ts';
import { cuesIn } from './cues.ts';

/** Words that an agent wraps around a quotation from its memory. */
const FRAMING = new Set(
  'according memory notes note says said shows recall remember earlier previously previous last session time decided decision chose pending open left todo next step need needs learned encountered done yes root cause use'.split(
    ' ',
  ),
);
/** How a briefing begins its lines. */
const BRIEFING_LINE =
  /^(?:(?:Left open: |Blocker: )?\d{4}-\d\d-\d\d |\d\d:\d\d (?:Done|Decided|Encountered|Pending): |The task began on \d|Last \w+ \[tool output\])/;
const SHORTEST_QUOTE = 20;

interface Wording {
  lowerCase: string;
  gist?: string;
  words?: string[];
}

const wordings = new WeakMap<Item, Wording>();

function wordingOf(item: Item): Wording {
  const known = wordings.get(item) ?? { lowerCase: item.text.toLowerCase() };
  wordings.set(item, known);
  return known;
}

function gistOf(item: Item): string {
  const wording = wordingOf(item);
  wording.gist ??= gist(item.text);
  return wording.gist;
}

function wordsOf(item: Item): string[] {
  const wording = wordingOf(item);
  wording.words ??= contentWords(item.text);
  return wording.words;
}

/** The same statement, give or take case and punctuation. */
export function findSame(text: string, section: string, known: readonly Item[]): Item | undefined {
  const words = gist(text);
  const last = words.slice(words.lastIndexOf(' ') + 1);
  return known.findLast(
    (item) =>
      item.section === section &&
      Math.abs(item.text.length - text.length) < 20 &&
      wordingOf(item).lowerCase.includes(last) &&
      sameness(item.text) === sameness(text),
  );
}

/**
 * The item that the agent is quoting: the text adds no word to it and keeps its order, or is said to come from
 * memory and is mostly its words.
 */
function findQuoted(text: string, known: readonly Item[]): Item | undefined {
  const bare = text.replace(/\b\d{4}-\d\d-\d\d\b|\b\d\d:\d\d\b|\[[^\]]{0,60}\]/g, ' ');
  const words = contentWords(bare).filter((word) => !FRAMING.has(word));
  if (words.length === 0 || known.length === 0) return undefined;
  const isRecalled = cuesIn(text).has('recall');
  const telling = words.toSorted((a, b) => b.length - a.length).slice(0, isRecalled ? 4 : 1);
  const said = gist(bare);
  return known.findLast((item) => {
    // A cheap test first: nearly every item fails it.
    const { lowerCase } = wordingOf(item);
    if (!telling.some((word) => lowerCase.includes(word))) return false;
    const itemGist = gistOf(item);
    if (itemGist.length >= SHORTEST_QUOTE && said.includes(itemGist) && said.length < itemGist.length + 30) return true;
    const own = wordsOf(item);
    if (words.length === 1) return own.every((word) => word === words[0] || FRAMING.has(word));
    if (isRecalled) return coverage(wordSet(words.join(' ')), wordSet(item.text)) >= 0.6;
    let at = -1;
    return words.every((word) => {
      at = own.indexOf(word, at + 1);
      return at >= 0;
    });
  });
}

/** Tells whether a sentence comes from these items, or from a briefing. Several rules ask about the same sentence. */
export function recallOf(known: readonly Item[]): (sentence: string) => boolean {
  const answers = new Map<string, boolean>();
  return (sentence) => {
    const answer = answers.get(sentence) ?? (BRIEFING_LINE.test(sentence) || findQuoted(sentence, known) !== undefined);
    answers.set(sentence, answer);
    return answer;
  };
}
