// Text → terms. The index stores their hashes, so any change here needs a new FORMAT in index-file.ts.
import { stemmer } from 'stemmer';

/** Scripts without spaces, from Thai to Hangul. */
const UNSPACED = '\\u0e00-\\u0eff\\u3041-\\u30fa\\u30fc-\\ud7ff\\uf900-\\ufaff';
/** Folded text has no letter from U+0080 to U+00FF. Ranges compile much faster than Unicode classes. */
const SPACED = 'A-Za-z0-9\\u0100-\\u0dff\\u0f00-\\u1fff';

export const WORD = `[${SPACED}]+|[${UNSPACED}]+`;
const WORDS = new RegExp(WORD, 'g');
const STARTS_UNSPACED = new RegExp(`^[${UNSPACED}]`);
const CAMEL_JOINT = /(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/;
/** A longer run of letters is a blob, not a word. */
const LONGEST_WORD = 80;
/** A file's name, or an identifier in snake_case, camelCase or PascalCase. Two capitalised words are mostly a brand. */
const NAME =
  /\b(?:[\w-]{2,80}(?:\.[\w-]{1,20}){0,2}\.[a-z]{1,5}|[A-Za-z]\w{0,40}_\w{1,80}|(?:[a-z]{2,40}|(?:[A-Z][a-z]{1,20}){2})[A-Z][a-z]\w{0,80})\b/g;

/** Letters that have no accent to take off. */
const PLAIN_LETTERS: Record<string, string> = {
  ß: 'ss',
  æ: 'ae',
  œ: 'oe',
  ø: 'o',
  ł: 'l',
  đ: 'd',
  ð: 'd',
  þ: 'th',
  ı: 'i',
  ς: 'σ',
};

export const isUnspaced = (word: string): boolean => word.charCodeAt(0) >= 0xe00 && STARTS_UNSPACED.test(word);

export const isSpacedLetter = (code: number): boolean =>
  code < 0x80
    ? (code >= 48 && code <= 57) || ((code | 32) >= 97 && (code | 32) <= 122)
    : code >= 0x100 && code <= 0x1fff && code >> 8 !== 0xe;

/** Without accents and full-width forms. Letter case stays, because it marks the parts of an identifier. */
export function fold(text: string): string {
  if (!/[\u00aa-\u1fff\u3040-\uffff]/.test(text)) return text;
  return text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .replace(/[ßæœøłđðþıςÆŒØŁĐÐÞ]/g, (letter) => PLAIN_LETTERS[letter.toLowerCase()] ?? letter)
    .normalize('NFC');
}

export const wordsOf = (folded: string): string[] => folded.match(WORDS) ?? [];

/** An identifier in lower case and then its parts; for a script without spaces, overlapping pairs of characters. */
export function partsOf(word: string): string[] {
  if (isUnspaced(word)) {
    return word.length === 1 ? [word] : Array.from({ length: word.length - 1 }, (_, at) => word.slice(at, at + 2));
  }
  if (word.length > LONGEST_WORD) return [];
  const whole = word.toLowerCase();
  const parts = whole === word ? [] : word.split(CAMEL_JOINT);
  const found = parts.length > 1 ? [whole, ...parts.map((part) => part.toLowerCase())] : [whole];
  return word.includes('Σ') ? found.map(fold) : found;
}

export const stemOf = (part: string): string => (/^[a-z]{3,}$/.test(part) ? stemmer(part) : part);

/** What every word with this stem starts with: the stemmer turns `happy` into `happi`, and `filing` into `file`. */
export const startOf = (stem: string): string =>
  /^[a-z]{3,}$/.test(stem) ? stem.replace(/(?<=b)le?$|[ei]$/, '') : stem;

/** Names from code. Each is a term as it is spelled, beside the terms of its parts. */
export const namesIn = (text: string): string[] => text.match(NAME) ?? [];

/** Keeps a name apart from a word that is spelled the same. */
export const nameTerm = (name: string): string => `=${name}`;

/** All that a word can be found by. One ideograph or syllable can be a word of its own. */
export const termsOf = (word: string): string[] =>
  isUnspaced(word) ? [...partsOf(word), ...word.replace(/[^\u3400-\uffff]/g, '')] : partsOf(word).map(stemOf);
