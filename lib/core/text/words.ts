// Text as words, for comparing and for search. A change to the terms needs a new INDEX_FOLDER.
// Ranges instead of \p{L}: Unicode classes take a millisecond each to compile, on every hook run.
import { stemmer } from 'stemmer';
import { unique } from './lists.ts';

/** Any run of other characters but a single space, which needs no replacing. */
const NOT_A_LETTER =
  /[^a-z0-9\u00c0-\u1fff\u3040-\ud7ff\uf900-\ufaff ][^a-z0-9\u00c0-\u1fff\u3040-\ud7ff\uf900-\ufaff]*| [^a-z0-9\u00c0-\u1fff\u3040-\ud7ff\uf900-\ufaff]+/g;
/** Scripts without spaces, from Thai to Hangul. */
const UNSPACED = /[\u0e00-\u0eff\u3041-\u30fa\u30fc-\ud7ff\uf900-\ufaff]/;
const WORDS = new RegExp(`[A-Za-z0-9\\u00c0-\\u0dff\\u0f00-\\u1fff]{1,80}|${UNSPACED.source}+`, 'g');
const CAMEL_JOINT = /(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/;

const STOP_WORDS = new Set(
  `a about after again all also am an and any are as at be because been before being both but by can could d did do does
  doing for from had has have here how i if in into is it its just let lets ll m me more my now of on one or our out
  please re s should so some still t than that the their them then there these they this those to too up us ve very was
  we were what when where which while who why will with would yet you your le la les un une des du de et est en pour que
  qui dans el los las y es por para con der die das und ist ein eine zu mit für і й у в на з що це для`.split(/\s+/),
);

export const isCjk = (text: string): boolean => /^[\u3040-\ud7ff\uf900-\ufaff]/.test(text);

/** Lower-case letters and digits with single spaces: what is left when a formatter or a quotation has had its way. */
export const normalizeWords = (text: string): string => text.toLowerCase().replace(NOT_A_LETTER, ' ').trim();

/** Signs that change a statement: C++ is not C#, and "> 5" is not "< -5". */
const TELLING_SIGNS = /[<>=+#%$€£≤≥≠]|!(?==)|(?<![\w-])-(?=\d)/g;

/** Equal for two texts that say the same in the same words. */
export const dedupeKey = (text: string): string =>
  (normalizeWords(text) || text) + (text.match(TELLING_SIGNS)?.join('') ?? '');

/** Without accents and full-width forms. Letter case stays, because it marks the parts of an identifier. */
export function wordsIn(text: string): string[] {
  const withoutAccents = text.normalize('NFKD').replace(/[\u0300-\u036f]/g, '');
  return withoutAccents.normalize().match(WORDS) ?? [];
}

/** An identifier and then its parts; in a script without spaces, overlapping pairs of characters. */
export function partsOf(word: string): string[] {
  if (UNSPACED.test(word)) return Array.from({ length: word.length - 1 || 1 }, (_, at) => word.slice(at, at + 2));
  const parts = word.split(CAMEL_JOINT);
  return (parts.length > 1 ? [word, ...parts] : parts).map((part) => part.toLowerCase());
}

export const stemOf = (part: string): string => (/^[a-z]{3,}$/.test(part) ? stemmer(part) : part);
export const isStopWord = (word: string): boolean => STOP_WORDS.has(word.toLowerCase());

/** Words such as "the" count only in capitals (MIT, US), or when there are no others. */
export function searchTerms(text: string): string[] {
  const words = wordsIn(text);
  const telling = words.filter((word) => /^[A-Z]{2,}$/.test(word) || !isStopWord(word));
  return unique((telling.length > 0 ? telling : words).flatMap(partsOf).map(stemOf));
}

export const wordSet = (text: string): Set<string> => new Set(searchTerms(text));

export const sharedCount = (some: ReadonlySet<string>, others: ReadonlySet<string>): number =>
  [...some].filter((word) => others.has(word)).length;

/** The terms of each word that has been met, since stemming is slow. */
const known = new Map<string, string[]>();

/** With `wanted`, it saves time by passing over words that cannot hold one of those terms. */
export function countTerms(text: string, wanted?: readonly string[]): Map<string, number> {
  // Stemming changes at most the last two letters of what it keeps.
  const starts = wanted?.map((term) => term.slice(0, Math.max(2, term.length - 2)));
  const mayHold = starts && new RegExp(`${starts.join('|')}|[^ -~]`, 'i');
  const counts = new Map<string, number>();
  for (const word of wordsIn(text)) {
    if (mayHold?.test(word) === false) continue;
    // One ideograph or syllable can be a word of its own.
    if (!known.has(word)) known.set(word, [...partsOf(word).map(stemOf), ...(word.match(/[\u3400-\ufaff]/g) ?? [])]);
    for (const term of known.get(word) ?? []) counts.set(term, (counts.get(term) ?? 0) + 1);
  }
  return counts;
}
