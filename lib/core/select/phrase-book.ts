// One language's phrases, indexed only as far as they are asked for: a hook meets a hundred words, of a thousand.
import type { Cue } from './cue.ts';
import { CUE_TABLE } from './cue-table.ts';

/** No stem in the table is shorter. */
const KEY_WIDTH = 4;
const KEYS_KEPT = 20_000;

export interface Phrase {
  cue: Cue;
  text: string;
  isStem: boolean;
}

class PhraseBook {
  readonly isSpaced: boolean;
  /** A line for each cue: its phrases between bars, then its name in capitals. */
  private readonly page: string;
  private readonly cues: Record<string, Cue> = {};
  private readonly byStart = new Map<string, Phrase[]>();

  constructor(language: string) {
    this.isSpaced = language !== 'ja' && language !== 'zh';
    let page = '';
    for (const [cue, phrases] of Object.entries(CUE_TABLE[language] ?? {})) {
      this.cues[cue.toUpperCase()] = cue as Cue;
      page += `|${phrases}|#${cue.toUpperCase()}\n`;
    }
    this.page = page.replace(/['-]/g, ' ');
  }

  /** Every phrase that may begin at this word, or at this character where words are not spaced. */
  startingWith(word: string): Phrase[] {
    const key = word.slice(0, KEY_WIDTH);
    let phrases = this.byStart.get(key);
    if (!phrases) {
      phrases = key ? this.search(key) : [];
      if (this.byStart.size < KEYS_KEPT) this.byStart.set(key, phrases);
    }
    return phrases;
  }

  private search(key: string): Phrase[] {
    const { page } = this;
    const needles = this.isSpaced && key.length < KEY_WIDTH ? [`|${key} `, `|${key}|`] : [`|${key}`];
    const phrases: Phrase[] = [];
    for (const needle of needles) {
      for (let at = page.indexOf(needle); at >= 0; at = page.indexOf(needle, at + 1)) {
        const phrase = page.slice(at + 1, page.indexOf('|', at + 1));
        const name = page.indexOf('#', at) + 1;
        const cue = this.cues[page.slice(name, page.indexOf('\n', name))] as Cue;
        const isStem = phrase.endsWith('*');
        phrases.push({ cue, text: isStem ? phrase.slice(0, -1) : phrase, isStem });
      }
    }
    return phrases;
  }
}

const books = new Map<string, PhraseBook>();

export function phraseBook(language: string): PhraseBook {
  const book = books.get(language) ?? new PhraseBook(language);
  books.set(language, book);
  return book;
}
