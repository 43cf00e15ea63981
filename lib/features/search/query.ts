// The terms that are looked for, and where they stand in a text.
import { contentWords } from '../../core/text/words.ts';
import {
  fold,
  isSpacedLetter,
  isUnspaced,
  partsOf,
  SHORTEST_BEGINNING,
  startOf,
  stemOf,
  termsOf,
  WORD,
  wordsOf,
} from './terms.ts';

const MOST_TERMS = 96;

export interface Term {
  stem: string;
  /** As it was typed, in lower case. */
  word: string;
  /** It was typed in capitals amid ordinary text, as an acronym or an error's code is. */
  isCapitals?: boolean;
}

/** In order, each once. Words such as "the" count only in capitals (MIT, US), or when there are no others. */
export function termsIn(text: string): Term[] {
  const words = wordsOf(fold(text));
  const isShouted = words.length > 1 && text === text.toUpperCase();
  const all = words.flatMap((typed) => {
    const isCapitals = !isShouted && /^[A-Z][A-Z0-9]+$/.test(typed);
    return partsOf(typed).map((word) => ({ word, isCapitals }));
  });
  const telling = all.filter(({ word, isCapitals }) => isCapitals || isUnspaced(word) || contentWords(word).length > 0);
  const terms = new Map<string, Term>();
  for (const part of telling.length > 0 ? telling : all) {
    const stem = stemOf(part.word);
    if (!terms.has(stem) && terms.set(stem, { ...part, stem }).size === MOST_TERMS) break;
  }
  return [...terms.values()];
}

export class Query {
  readonly terms: readonly Term[];
  /** A term matches the words that begin with it, instead of those with its stem. */
  readonly isLoose: boolean;
  private readonly starts: RegExp;
  private readonly word = new RegExp(WORD, 'y');
  private readonly matchesByWord = new Map<string, number[]>();

  constructor(terms: readonly Term[], { isLoose = false } = {}) {
    this.terms = terms;
    this.isLoose = isLoose;
    this.starts = new RegExp(terms.map(({ stem }) => startOf(stem)).join('|') || '(?!)', 'gi');
  }

  static forWords(words: readonly string[]): Query {
    return new Query(words.map((word) => ({ word, stem: stemOf(word) })));
  }

  /** Calls `visit` for each word that holds some of the terms. Only words that may hold one are taken apart. */
  eachMatch(folded: string, visit: (termNumbers: readonly number[], at: number) => void): void {
    const { starts, word } = this;
    starts.lastIndex = 0;
    for (let match = starts.exec(folded); match; match = starts.exec(folded)) {
      let at = match.index;
      if (isSpacedLetter(folded.charCodeAt(at))) while (isSpacedLetter(folded.charCodeAt(at - 1))) at--;
      word.lastIndex = at;
      if (!word.test(folded)) continue;
      starts.lastIndex = word.lastIndex;
      const found = this.matchesOf(folded.slice(at, word.lastIndex));
      if (found.length > 0) visit(found, at);
    }
  }

  /** Where each term stands in the text, by the term's number. */
  placesIn(text: string): Map<number, number[]> {
    const places = new Map<number, number[]>();
    this.eachMatch(fold(text), (termNumbers, at) => {
      for (const number of termNumbers) places.get(number)?.push(at) ?? places.set(number, [at]);
    });
    return places;
  }

  private matchesOf(word: string): number[] {
    let found = this.matchesByWord.get(word);
    if (!found) {
      const held = termsOf(word);
      const begins = (start: string): boolean =>
        start.length >= SHORTEST_BEGINNING && partsOf(word).some((part) => part.startsWith(start));
      found = this.terms.flatMap((term, number) =>
        (this.isLoose ? begins(term.word) : held.includes(term.stem)) ? number : [],
      );
      this.matchesByWord.set(word, found);
    }
    return found;
  }
}
