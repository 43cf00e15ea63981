// Finds the cue table's phrases in a text. Plain lookups, since compiling the table into patterns is too slow for a hook.
import { isCjk } from '../text/words.ts';
import type { Cue } from './cue.ts';
import { type Phrase, phraseBook } from './phrase-book.ts';

const NOT_A_WORD = /[^a-z0-9\u00c0-\u1fff\u3040-\ud7ff]+/g;
const CJK_RUN = /[\u3040-\ud7ff]+/g;
/** Cues stand near the start of what they mark; an endless sentence is pasted data. */
const SEARCHED = 1000;

export type Cues = ReadonlySet<Cue>;

interface Match {
  cue: Cue;
  /** Offsets in the text as `spaced` gives it. */
  start: number;
  end: number;
}

/** Lower-case words with single spaces between them. */
const spaced = (text: string): string =>
  text.slice(0, SEARCHED).toLowerCase().replace(CJK_RUN, ' $& ').replace(NOT_A_WORD, ' ').trim();

const LATIN = ['en', 'fr', 'es', 'de'];
const NOT_LATIN = /[\u0400-\ud7ff]/;
const ENGLISH =
  /(?:^| )(?:the|is|to|and|of|it|that|this|with|for|we|you|i|are|now|not|use|still|because|my|be|has|have|from|at|by|what|add|fix)(?: |$)/;
const NOT_ENGLISH = /[\u00c0-\u024f]| (?:le|les|el|los|una|une|der|und|ist|que|wir) /;

/** Spanish "usa" and French "car" must not be heard in English, whose own cues are heard everywhere. */
function languagesOf(words: string): string[] {
  if (NOT_LATIN.test(words)) {
    if (/[\u3040-\u30ff]/.test(words)) return ['en', 'ja'];
    return /[\u4e00-\u9fff]/.test(words) ? ['en', 'ja', 'zh'] : ['en', 'uk'];
  }
  return ENGLISH.test(words) && !NOT_ENGLISH.test(words) ? ['en'] : LATIN;
}

function findPhrases(words: string, language: string, found: Match[]): void {
  const book = phraseBook(language);
  const isAnywhere = !book.isSpaced;
  let start = 0;
  for (const unit of words.split(isAnywhere ? '' : ' ')) {
    const phrases = book.startingWith(unit);
    for (let at = 0; at < phrases.length; at++) {
      const { cue, text, isStem } = phrases[at] as Phrase;
      if (!words.startsWith(text, start)) continue;
      const end = isStem ? wordEnd(words, start + text.length) : start + text.length;
      if (isAnywhere || end === words.length || words[end] === ' ') found.push({ cue, start, end });
    }
    start += isAnywhere ? 1 : unit.length + 1;
  }
}

/** Several rules ask about the same few sentences. */
const recentMatches = new Map<string, readonly Match[]>();
const MATCHES_KEPT = 200;

/** In order of position. `words` is what `spaced` returns. */
function matchesIn(words: string): readonly Match[] {
  if (recentMatches.size === MATCHES_KEPT) recentMatches.clear();
  const matches = recentMatches.get(words) ?? longestMatches(words);
  recentMatches.set(words, matches);
  return matches;
}

function longestMatches(words: string): Match[] {
  const found: Match[] = [];
  for (const language of languagesOf(words)) findPhrases(words, language, found);
  if (found.length < 2) return found;
  let longest: Match | undefined;
  return found
    .sort((a, b) => a.start - b.start || b.end - a.end)
    .filter((match) => {
      if (!longest || match.end > longest.end) longest = match;
      return match.start === longest.start && match.end === longest.end;
    });
}

function wordEnd(words: string, from: number): number {
  const space = words.indexOf(' ', from);
  return space < 0 ? words.length : space;
}

/** Code spans, addresses and file names are names, not prose, and give no cues. */
const NAMES = /`[^`]*`|\bhttps?:\S+|\b\w{1,40}[/_.]\w[\w/.-]*/g;

export const cuesIn = (text: string): Set<Cue> =>
  new Set(matchesIn(spaced(text.slice(0, SEARCHED).replace(NAMES, ' x '))).map(({ cue }) => cue));

export const hasAny = (cues: Cues, ...wanted: Cue[]): boolean => wanted.some((cue) => cues.has(cue));

const PLEASANTRIES: Cue[] = ['filler', 'yes', 'no', 'agreement'];

/** The cues that a text opens with, up to and including the first that is no pleasantry: "ok, please use…". */
export function openingCues(text: string): Set<Cue> {
  const cues = new Set<Cue>();
  let reach = 0;
  for (const { cue, start, end } of matchesIn(spaced(text.slice(0, 80)))) {
    if (start > reach) break;
    cues.add(cue);
    if (PLEASANTRIES.includes(cue)) reach = end + 1;
  }
  return cues;
}

/** Whether the text says nothing but phrases of these kinds, as "ok, thanks!" does. */
export function isOnly(text: string, ...cues: Cue[]): boolean {
  if (text.length > 60) return false;
  const words = spaced(text);
  let reach = 0;
  for (const { cue, start, end } of matchesIn(words)) {
    if (cues.includes(cue) && words.slice(reach, start).trim() === '') reach = Math.max(reach, end);
  }
  return reach === words.length;
}

/** What stands before and after the first phrase of that kind, in the text's own punctuation. */
export function splitAtCue(text: string, cue: Cue): { before: string; phrase: string; after: string } | undefined {
  const words = spaced(text);
  const match = matchesIn(words).find((found) => found.cue === cue);
  if (!match) return undefined;
  const phrase = words.slice(match.start, match.end);
  const lowerCase = text.toLowerCase();
  const at = isCjk(phrase)
    ? lowerCase.indexOf(phrase)
    : ` ${lowerCase.replace(/[^\w\u00c0-\u1fff]/g, ' ')} `.indexOf(` ${phrase} `);
  return at < 0 ? undefined : { before: lowerCase.slice(0, at), phrase, after: lowerCase.slice(at + phrase.length) };
}

/** The text's words, without the phrases of these kinds. */
export function withoutCues(text: string, cues: readonly Cue[]): string {
  const words = spaced(text);
  let kept = '';
  let from = 0;
  for (const { cue, start, end } of matchesIn(words)) {
    if (!cues.includes(cue)) continue;
    kept += `${words.slice(from, Math.max(from, start))} `;
    from = end;
  }
  return kept + words.slice(from);
}
