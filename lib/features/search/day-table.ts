// The index's days, oldest first. A hook reads it without a step for each day, so that years cost it no more than weeks.

const DATE_LENGTH = 'YYYY-MM-DD'.length;

/** Entries are numbered through all days. */
export interface IndexedDay {
  date: string;
  /** A hash of the file's size, time and inode. */
  version: number;
  entries: number;
}

/** As 32-bit words: each day's version, each day's first entry and the end of the last, then the dates. */
export class DayTable {
  readonly length: number;
  private readonly words: Uint32Array;
  private readonly dates: string;

  constructor(words: Uint32Array, length: number) {
    this.words = words;
    this.length = length;
    this.dates = datesIn(words, length).toString('latin1');
  }

  static wordsFor(length: number): number {
    return 2 * length + 1 + Math.ceil((length * DATE_LENGTH) / 4);
  }

  static encode(days: readonly IndexedDay[]): Uint32Array {
    const words = new Uint32Array(DayTable.wordsFor(days.length));
    let end = 0;
    for (const [day, { version, entries }] of days.entries()) {
      end += entries;
      words[day] = version;
      words[days.length + day + 1] = end;
    }
    datesIn(words, days.length).write(days.map(({ date }) => date).join(''), 'latin1');
    return words;
  }

  dateOf(day: number): string {
    return this.dates.slice(day * DATE_LENGTH, (day + 1) * DATE_LENGTH);
  }

  versionOf(day: number): number {
    return this.words[day] as number;
  }

  firstEntryOf(day: number): number {
    return this.words[this.length + day] as number;
  }

  entriesOf(day: number): number {
    return this.firstEntryOf(day + 1) - this.firstEntryOf(day);
  }

  dayWith(entry: number): number {
    let low = 0;
    for (let high = this.length - 1; low < high; ) {
      const middle = (low + high + 1) >> 1;
      if (this.firstEntryOf(middle) <= entry) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  /** How many of these dates, from the first on, are the table's own. */
  sharedWith(dates: readonly string[]): number {
    if (dates.join('').startsWith(this.dates)) return this.length;
    const differing = dates.findIndex((date, day) => date !== this.dateOf(day));
    return differing < 0 ? dates.length : differing;
  }

  toList(): IndexedDay[] {
    return Array.from({ length: this.length }, (_, day) => ({
      date: this.dateOf(day),
      version: this.versionOf(day),
      entries: this.entriesOf(day),
    }));
  }
}

const datesIn = (words: Uint32Array, length: number): Buffer =>
  Buffer.from(words.buffer, words.byteOffset + 4 * (2 * length + 1), length * DATE_LENGTH);
