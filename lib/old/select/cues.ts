// Finds the cue table's phrases in a text. Plain lookups, since compiling the table into patterns is too slow for a hook.
import { isCjk } from '../../core/text/words.ts';
import { CUE_TABLE, type Cue } from './cue-table.ts';

export type Cues = ReadonlySet<Cue>;
type Phrase = { cue: Cue; text: string };
type Match = { cue: Cue; start: number; end: number };

/** Cues stand near the start of what they mark; an endless sentence is pasted data. */
const SEARCHED = 1000;
const NOT_A_WORD = /[^a-z0-9\u00c0-\u1fff\u3040-\ud7ff]+/g;
const WORD_OR_CJK_CHARACTER = /[\u3040-\ud7ff]|[^ ]+/g;
/** Code spans, quotations, addresses and file names are not the speaker's own prose, and give no cues. */
const NAMES = /`[^`]*`|"[^"]{0,200}"|\bhttps?:\S+|\b\w{1,40}[/_.]\w[\w/.-]*/g;
const ENGLISH = /\b(?:the|is|to|and|of|it|that|this|with|for|we|you|i|are|now|not|use|be|has|have|from|at|by|add|fix) /;
const NOT_ENGLISH = /[\u00c0-\u024f]| (?:le|les|el|los|una|une|der|und|ist|que|wir) /;

/** Lower-case words, each followed by one space. */
const spaced = (text: string): string =>
  `${text
    .slice(0, SEARCHED)
    .toLowerCase()
    .replace(/[\u3040-\ud7ff]+/g, ' $& ')} `
    .replace(NOT_A_WORD, ' ')
    .trimStart();

/** Spanish "usa" and French "car" must not be heard in English, whose own cues are heard everywhere. */
function languagesOf(words: string): string[] {
  if (/[\u3040-\u30ff]/.test(words)) return ['en', 'ja'];
  if (/[\u0400-\ud7ff]/.test(words)) return ['en', 'uk', 'ja', 'zh'];
  return ENGLISH.test(words) && !NOT_ENGLISH.test(words) ? ['en'] : ['en', 'fr', 'es', 'de'];
}

const keyOf = (text: string): string => text.slice(0, text >= '\u3040' ? 2 : 3);
const indexes = new Map<string, Map<string, Phrase[]>>();

/** A language's phrases, by their first letters. */
function indexOf(language: string): Map<string, Phrase[]> {
  const index = indexes.get(language) ?? new Map<string, Phrase[]>();
  if (index.size > 0) return index;
  for (const [cue, phrases] of Object.entries(CUE_TABLE[language] ?? {}) as [Cue, string][]) {
    for (const phrase of phrases.replace(/['-]/g, ' ').split('|')) {
      const text = phrase.endsWith('*') ? phrase.slice(0, -1) : isCjk(phrase) ? phrase : `${phrase} `;
      if (!index.get(keyOf(text))?.push({ cue, text })) index.set(keyOf(text), [{ cue, text }]);
    }
  }
  indexes.set(language, index);
  return index;
}

/** In order of position. `words` is what `spaced` returns. */
function matchesIn(words: string): Match[] {
  const languages = languagesOf(words).map(indexOf);
  const matches: Match[] = [];
  for (const { index: start } of words.matchAll(WORD_OR_CJK_CHARACTER)) {
    const key = keyOf(words.slice(start, start + 3));
    if (!languages.some((index) => index.has(key))) continue;
    const found = languages.flatMap(
      (index) => index.get(key)?.filter(({ text }) => words.startsWith(text, start)) ?? [],
    );
    if (found.length === 0) continue;
    const endOf = ({ text }: Phrase): number =>
      isCjk(text) ? start + text.length : words.indexOf(' ', start + text.length - 1);
    const end = Math.max(...found.map(endOf));
    if (end <= (matches.at(-1)?.end ?? 0)) continue;
    for (const phrase of found) if (endOf(phrase) === end) matches.push({ cue: phrase.cue, start, end });
  }
  return matches;
}

export const cuesIn = (text: string): Cues =>
  new Set(matchesIn(spaced(text.slice(0, SEARCHED).replace(NAMES, ' x '))).map(({ cue }) => cue));

export const hasAny = (cues: Cues, ...wanted: Cue[]): boolean => wanted.some((cue) => cues.has(cue));

/** Whether the text opens with such a phrase, after any pleasantries: "ok, please use…". */
export function opensWith(text: string, ...wanted: Cue[]): boolean {
  let reach = 0;
  for (const { cue, start, end } of matchesIn(spaced(text.slice(0, 80)))) {
    if (start > reach) break;
    if (wanted.includes(cue)) return true;
    if (['filler', 'yes', 'no', 'agreement'].includes(cue)) reach = end + 1;
  }
  return false;
}

/** The text's words, without the phrases of these kinds. */
export function withoutCues(text: string, ...cues: Cue[]): string {
  let words = spaced(text);
  for (const { cue, start, end } of matchesIn(words)) {
    if (cues.includes(cue)) words = words.slice(0, start) + ' '.repeat(end - start) + words.slice(end);
  }
  return words.trim();
}

/** Whether the text says nothing but phrases of these kinds, as "ok, thanks!" does. */
export const isOnly = (text: string, ...cues: Cue[]): boolean => text.length <= 60 && !withoutCues(text, ...cues);

/** What stands before and after the first phrase of that kind, in lower case and the text's own punctuation. */
export function splitAtCue(text: string, cue: Cue): { before: string; phrase: string; after: string } | undefined {
  const [words, lowerCase] = [spaced(text), text.toLowerCase()];
  const match = matchesIn(words).find((found) => found.cue === cue);
  if (!match) return undefined;
  const phrase = words.slice(match.start, match.end);
  const at = isCjk(phrase)
    ? lowerCase.indexOf(phrase)
    : ` ${lowerCase.replace(/[^\w\u00c0-\u1fff]/g, ' ')} `.indexOf(` ${phrase} `);
  return at < 0 ? undefined : { before: lowerCase.slice(0, at), phrase, after: lowerCase.slice(at + phrase.length) };
}
