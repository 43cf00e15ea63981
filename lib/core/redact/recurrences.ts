// A value that was recognised once is masked wherever it comes up again, with nothing around it to say what it is.
// It is known by a keyed digest. A cheap hash of its longest word says where in a text a digest is worth taking.
import { hash32 } from '../text/hash.ts';
import { isLiteral, isTechnicalTerm, looksChosen } from './values.ts';

const WORD = /[A-Za-z0-9\u00c0-\u1fff]+|[\u3040-\ud7ff]/g;
const LINE = /^(\d+)-(\w+) (\d+) (\d+) (\w+) ([\w-]+)$/;
const LONGEST_VALUE = 300;
const MOST_PARTS = 20;
const MOST_REMEMBERED = 5000;

/** Default passwords, placeholders, and the words that memory files are made of. Masking them would hide no secret. */
const EVERYDAY =
  /^(?:pass(?:word|wd|phrase)?|(?:my|top|super)?secrets?|private|tokens?|admin(?:istrator)?|root|users?|guest|default|change-?(?:me|it)|example|test(?:ing)?|demo|dummy|local(?:host)?|develop(?:ment)?|production|staging|postgres(?:ql)?|mysql|mariadb|mongo(?:db)?|redis|rabbitmq|minio(?:admin)?|elastic|docker|text|value|content|this|main|master|agent|model|done|decided|encountered|pending|planned|resolved|status|1234(?:5|56|5678)?|(?:19|20)\d\d)$/i;
/** Digits after these belong to an id, a hash, a date or a decimal. */
const INSIDE_NUMBER = /(?:\w[.#-]|\d:| h=)$/;

interface Fingerprint {
  /** Where its longest word starts. */
  offset: number;
  length: number;
  digest: string;
  kind: string;
}

export interface Recurrence {
  start: number;
  end: number;
  kind: string;
}

/** The keyed hashes, and where new fingerprints go. Nothing here is called until there is a value to look for. */
export interface Keeper {
  seed(): number;
  digest(value: string): string;
  save(line: string): void;
}

export class KnownValues {
  /** By the length of the longest word, then by its hash: most words are passed over for their length. */
  private readonly byWord = new Map<number, Map<string, Fingerprint[]>>();
  private readonly keeper: Keeper;
  private loaded = '';

  constructor(keeper: Keeper) {
    this.keeper = keeper;
  }

  /** Takes in the lines that `save` was given. Damaged ones are passed over. */
  load(lines: string): void {
    const fresh = lines.startsWith(this.loaded) ? lines.slice(this.loaded.length) : lines;
    this.loaded = lines;
    for (const line of fresh.split('\n').slice(-MOST_REMEMBERED)) {
      const [, wordLength, hash = '', offset, length, digest = '', kind] = LINE.exec(line) ?? [];
      if (kind) this.add(Number(wordLength), hash, { offset: Number(offset), length: Number(length), digest, kind });
    }
  }

  remember(whole: string, kind: string): void {
    for (const value of valuesIn(whole)) {
      const [word] = [...value.matchAll(WORD)].sort((a, b) => b[0].length - a[0].length);
      if (!word) continue;
      const [hash, digest] = [this.hashOf(word[0]), this.digestOf(value)];
      if (this.add(word[0].length, hash, { offset: word.index, length: value.length, digest, kind })) {
        this.keeper.save(`${word[0].length}-${hash} ${word.index} ${value.length} ${digest} ${kind}\n`);
      }
    }
  }

  /** By where they start, the longest first. They may overlap. */
  findIn(text: string): Recurrence[] {
    const found: Recurrence[] = [];
    for (const { 0: word, index } of this.byWord.size > 0 ? text.matchAll(WORD) : []) {
      for (const { offset, length, digest, kind } of this.byWord.get(word.length)?.get(this.hashOf(word)) ?? []) {
        const [start, end] = [index - offset, index - offset + length];
        if (start < 0 || this.digestOf(text.slice(start, end)) !== digest) continue;
        const isPartOfNumber = /^\d/.test(word) && length < 6 && INSIDE_NUMBER.test(text.slice(0, start).slice(-3));
        if (!isPartOfNumber) found.push({ start, end, kind });
      }
    }
    return found.sort((a, b) => a.start - b.start || b.end - a.end);
  }

  /** Returns whether it is new. */
  private add(wordLength: number, hash: string, fingerprint: Fingerprint): boolean {
    const byHash = this.byWord.get(wordLength) ?? new Map<string, Fingerprint[]>();
    const known = byHash.get(hash) ?? [];
    if (known.some(({ digest }) => digest === fingerprint.digest)) return false;
    this.byWord.set(wordLength, byHash.set(hash, [...known, fingerprint]));
    return true;
  }

  /** 20 bits: few words share one by chance, and it says little about the word. */
  private hashOf(word: string): string {
    return (hash32(word.toLowerCase(), this.keeper.seed()) >>> 12).toString(16);
  }

  private digestOf(value: string): string {
    return this.keeper.digest(value.toLowerCase().replace(/\s/g, ' ')).slice(0, 16);
  }
}

/** The whole, and those of its words that could be repeated alone: a code, a number, an address, a cookie's value. */
function valuesIn(whole: string): string[] {
  const value = whole.trim();
  const parts = value
    .slice(0, 10 * LONGEST_VALUE)
    .split(/[\s;=]+/)
    .map((part) => part.replace(/^[("'`*]{1,3}|[.,:!?)"'`*]{1,4}$/g, ''))
    .filter((part) => (looksChosen(part) || /^\+?\d[\d,-]{4,}$/.test(part)) && isLiteral(part))
    .filter((part) => !/^20\d\d-\d\d-\d\d/.test(part));
  const isLongEnough = (text: string): boolean => text.length >= (/[\u3040-\ud7ff]/.test(text) ? 2 : 4);
  return [...new Set([value, ...parts.slice(0, MOST_PARTS)])].filter(
    (text) => isLongEnough(text) && text.length <= LONGEST_VALUE && !EVERYDAY.test(text) && !isTechnicalTerm(text),
  );
}
