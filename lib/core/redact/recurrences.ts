// A value that was recognised once is masked wherever it comes up again, with nothing around it to say what it is.
// It is known by a keyed digest. A cheap hash of its longest word says where in a text a digest is worth taking.
import { hash32 } from '#text';
import { isLiteral, isTechnicalTerm, looksChosen } from './values.ts';

const WORD = /[A-Za-z0-9\u00c0-\u1fff]+|[\u3040-\ud7ff]/g;
/** The longest word's length and hash, and where it starts; then the value's length, digest and kind. */
const FINGERPRINT = /^((\d+)-\w+) \d+ \d+ \w+ [\w-]+$/;
const DATE = /^20\d\d-\d\d-\d\d/;
const LONGEST_VALUE = 300;
const MOST_PARTS = 20;
const MOST_REMEMBERED = 5000;

/** Default passwords, placeholders, and the words that memory files are made of. Masking them would hide no secret. */
const EVERYDAY =
  /^(?:pass(?:word|wd|phrase)?|(?:my|top|super)?secrets?|private|tokens?|admin(?:istrator)?|root|users?|guest|default|change-?(?:me|it)|example|test(?:ing)?|demo|dummy|local(?:host)?|develop(?:ment)?|production|staging|postgres(?:ql)?|mysql|mariadb|mongo(?:db)?|redis|rabbitmq|minio(?:admin)?|elastic|docker|text|value|content|this|main|master|agent|model|done|decided|encountered|pending|planned|resolved|status|1234(?:5|56|5678)?|(?:19|20)\d\d)$/i;
/** Digits after these belong to an id, a hash, a date or a decimal. */
const INSIDE_NUMBER = /(?:\w[.#-]|\d:| h=)$/;

export type Recurrence = { start: number; end: number; kind: string };

/** The keyed hashes, and where new fingerprints go. Nothing here is called until there is a value to look for. */
type Keeper = { seed(): number; digest(value: string): string; save?(line: string): void };

export class KnownValues {
  /** Most words are passed over for their length. */
  private readonly lengths = new Set<number>();
  private readonly byWord = new Map<string, Set<string>>();

  /** Without a keeper they last as long as this object, and need no key. */
  constructor(private readonly keeper: Keeper = { seed: () => 0, digest: (value) => `${hash32(value)}` }) {}

  load(lines: string): void {
    for (const line of lines.split('\n').slice(-MOST_REMEMBERED)) this.add(line);
  }

  remember(whole: string, kind: string): void {
    for (const value of valuesIn(whole)) {
      const [word] = [...value.matchAll(WORD)].sort((a, b) => b[0].length - a[0].length);
      const line = word && `${this.hashOf(word[0])} ${word.index} ${value.length} ${this.digestOf(value)} ${kind}`;
      if (line && this.add(line)) this.keeper.save?.(`${line}\n`);
    }
  }

  /** They may overlap. Those that stand in `published` too are left out. */
  findIn(text: string, published = ''): Recurrence[] {
    const found: Recurrence[] = [];
    for (const { 0: word, index } of this.lengths.size > 0 ? text.matchAll(WORD) : []) {
      for (const line of (this.lengths.has(word.length) && this.byWord.get(this.hashOf(word))) || []) {
        const [, offset, length, digest, kind = ''] = line.split(' ');
        const [start, end] = [index - Number(offset), index - Number(offset) + Number(length)];
        const value = text.slice(start, end);
        if (start < 0 || this.digestOf(value) !== digest || published.includes(value)) continue;
        const isShortNumber = /^\d/.test(word) && end - start < 6;
        if (!isShortNumber || !INSIDE_NUMBER.test(text.slice(0, start).slice(-3))) found.push({ start, end, kind });
      }
    }
    return found;
  }

  /** Returns whether it is new. A damaged line is passed over. */
  private add(line: string): boolean {
    const [, word, length] = FINGERPRINT.exec(line) ?? [];
    if (!word || this.byWord.get(word)?.has(line)) return false;
    this.lengths.add(Number(length));
    this.byWord.set(word, (this.byWord.get(word) ?? new Set<string>()).add(line));
    return true;
  }

  /** 20 bits: few words share one by chance, and it says little about the word. */
  private hashOf(word: string): string {
    return `${word.length}-${(hash32(word.toLowerCase(), this.keeper.seed()) >>> 12).toString(16)}`;
  }

  private digestOf(value: string): string {
    return this.keeper.digest(value.toLowerCase().replace(/\s/g, ' ')).slice(0, 16);
  }
}

/** The whole, and those of its words that could be repeated alone: a code, a number, an address, a cookie's value. */
function valuesIn(whole: string): string[] {
  const value = whole.trim();
  const parts = (value.slice(0, 10 * LONGEST_VALUE).match(/[^\s;=]+/g) ?? [])
    .map((part) => part.replace(/^[("'`*]{1,3}|[.,:!?)"'`*]{1,4}$/g, ''))
    .filter((part) => (looksChosen(part) || /^\+?\d[\d,-]{4,}$/.test(part)) && isLiteral(part) && !DATE.test(part));
  return [value, ...parts.slice(0, MOST_PARTS)]
    .filter((text) => text.length >= (/[\u3040-\ud7ff]/.test(text) ? 2 : 4) && text.length <= LONGEST_VALUE)
    .filter((text) => !EVERYDAY.test(text) && !isTechnicalTerm(text));
}
