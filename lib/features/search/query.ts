// The terms that are looked for, and which of them a text holds.
import { contentWords } from '../../core/text/words.ts';
import {
  fold,
  isSpacedLetter,
  isUnspaced,
  namesIn,
  nameTerm,
  partsOf,
  startOf,
  stemOf,
  termsOf,
  WORD,
  wordsOf,
} from './terms.ts';

const MOST_WORDS = 96;

export interface Term {
  /** What the index knows it by. */
  stem: string;
  /** As it was typed; in lower case unless it is a name. */
  word: string;
  /** It was typed in capitals amid ordinary text, as an acronym or an error's code is. */
  isCapitals?: boolean;
  /** A whole identifier or file name. */
  isName?: boolean;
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
    if (!terms.has(stem) && terms.set(stem, { ...part, stem }).size === MOST_WORDS) break;
  }
  const names = [...new Set(namesIn(text))].map((word) => ({ word, stem: nameTerm(word), isName: true }));
  return [...terms.values(), ...names];
}

export class Query {
  readonly terms: readonly Term[];
  /** Finds the words that may hold a term, so that only those are taken apart and stemmed. */
  private readonly starts: RegExp;
  private readonly word = new RegExp(WORD, 'y');
  private readonly stemsByWord = new Map<string, string[]>();

  constructor(terms: readonly Term[]) {
    this.terms = terms;
    const starts = terms.map(({ stem, word, isName }) => (isName ? word.replaceAll('.', '\\.') : startOf(stem)));
    this.starts = new RegExp(starts.join('|') || '(?!)', 'gi');
  }

  /** False only if the text holds none of the terms. */
  mayMatch(text: string): boolean {
    return fold(text).search(this.starts) >= 0;
  }

  termsHeldBy(text: string): Term[] {
    const stems = this.stemsIn(fold(text));
    return this.terms.filter(({ stem, word, isName }) =>
      isName ? text.includes(word) && namesIn(text).includes(word) : stems.has(stem),
    );
  }

  private stemsIn(folded: string): Set<string> {
    const { starts, word } = this;
    const found = new Set<string>();
    starts.lastIndex = 0;
    for (let match = starts.exec(folded); match; match = starts.exec(folded)) {
      let at = match.index;
      if (isSpacedLetter(folded.charCodeAt(at))) while (isSpacedLetter(folded.charCodeAt(at - 1))) at--;
      word.lastIndex = at;
      const whole = word.exec(folded)?.[0];
      starts.lastIndex = whole ? word.lastIndex : match.index + 1;
      if (!whole) continue;
      const stems = this.stemsByWord.get(whole) ?? termsOf(whole);
      this.stemsByWord.set(whole, stems);
      for (const stem of stems) found.add(stem);
    }
    return found;
  }
}
