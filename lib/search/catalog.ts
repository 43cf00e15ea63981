// Which entries of the daily logs hold which terms: from the index where it is current, else by scanning the files.
import { LOCAL } from '../store/layout.ts';
import type { Memory } from '../store/memory.ts';
import { hash32 } from '../text/hash.ts';
import { dayText, dayVersion } from './day-files.ts';
import { entriesOf, isSearched, shapeOf } from './entries.ts';
import { Findings, type ListedDay, type Listing } from './findings.ts';
import { type IndexReader, withIndex } from './index-file.ts';
import type { Query } from './query.ts';
import { beginningOf } from './terms.ts';

/** In a hurry, older days are taken to be as they were indexed, and only this much text is scanned, newest first. */
const HURRIED = { daysChecked: 30, scanned: 16_000_000 };
/** Scanning less than this is about as quick as reading an index. */
const WORTH_INDEXING = 200_000;
const REQUEST = `${LOCAL.cache}/index-requested`;
const REQUEST_GAP_MS = 60_000;

interface Part {
  days: ListedDay[];
  frequencies: number[];
  total: number;
}

export class Catalog {
  private readonly store: Memory;
  private readonly isHurried: boolean;
  private readonly versions = new Map<string, number>();
  private readonly indexedVersions = new Map<string, number>();
  private loadedDates?: string[];
  private unindexedText = 0;

  constructor(store: Memory, { isHurried = false } = {}) {
    this.store = store;
    this.isHurried = isHurried;
  }

  /** A term that more than `most` entries hold is counted, but not listed. Days before `since` may be left out. */
  find(query: Query, { most = Infinity, since = '' } = {}): Findings {
    const indexed = withIndex(this.store.folder, (index) => this.lookUp(index, query, most));
    if (!indexed) this.indexedVersions.clear();
    const covered = new Set(indexed?.days.map(({ date }) => date));
    const scanned = this.scan(this.dates.filter((date) => date >= since && !covered.has(date)).reverse(), query);
    const frequencies = scanned.frequencies.map((frequency, number) => frequency + (indexed?.frequencies[number] ?? 0));
    const days = [...(indexed?.days ?? []), ...scanned.days];
    for (const { holders } of new Set(days.map(({ listing }) => listing))) {
      for (const [number, frequency] of frequencies.entries()) if (frequency > most) holders[number] = [];
    }
    return new Findings(days, frequencies, scanned.total + (indexed?.total ?? 0));
  }

  /** Whether the day's lines stand where `find` said. */
  isExact(date: string): boolean {
    return !this.isHurried || (this.indexedVersions.get(date) ?? this.versionOn(date)) === this.versionOn(date);
  }

  /** Whether the caller should refresh the index. It says so once a minute at most, and never where it cannot write. */
  claimRefresh(): boolean {
    if (this.unindexedText < WORTH_INDEXING) return false;
    const { folder } = this.store;
    try {
      if (Math.abs(Date.now() - (folder.stat(REQUEST)?.mtimeMs ?? 0)) < REQUEST_GAP_MS) return false;
      folder.write(REQUEST, '');
      return true;
    } catch {
      return false;
    }
  }

  private get dates(): string[] {
    this.loadedDates ??= this.store.tolerate(() => this.store.dates()) ?? [];
    return this.loadedDates;
  }

  /** Answers for the days that are current. For a loose query, it only rules out those that cannot match. */
  private lookUp(index: IndexReader, { terms, isLoose }: Query, most: number): Part {
    const found = terms.map(({ stem, word }) => index.lookUp(hash32(isLoose ? beginningOf(word) : stem), most));
    const holders = found.map((each) => each.holders ?? []);
    const listing: Listing = { shapes: found.some(({ count }) => count > 0) ? index.shapes() : [], holders };
    const frequencies = found.map(({ count }) => count);
    const present = new Set(this.dates);
    const checkedFrom = (this.isHurried && this.dates.at(-HURRIED.daysChecked)) || '';
    const days: ListedDay[] = [];
    const isStale = new Uint8Array(listing.shapes.length);
    let end = 0;
    for (const { date, version, entries } of index.days) {
      const first = end;
      end += entries;
      if (present.has(date) && (date < checkedFrom || version === this.versionOn(date))) {
        this.indexedVersions.set(date, version);
        days.push({ date, listing, first, end });
      } else isStale.fill(1, first, end);
    }
    if (isLoose) {
      const mayMatch = new Uint8Array(end);
      for (const list of holders) for (const entry of list) mayMatch[entry] = 1;
      listing.holders = [];
      const ruledOut = days.filter((day) => !mayMatch.subarray(day.first, day.end).includes(1));
      return partOf(ruledOut, []);
    }
    for (let number = 0; number < holders.length && days.length < index.days.length; number++) {
      frequencies[number] = (frequencies[number] ?? 0) - countMarked(holders[number] ?? [], isStale);
    }
    return partOf(days, frequencies);
  }

  private scan(dates: readonly string[], query: Query): Part {
    const listing = { shapes: [] as number[], holders: query.terms.map((): number[] => []) };
    const days: ListedDay[] = [];
    let [total, length] = [0, 0];
    for (const date of dates) {
      if (this.isHurried && length > HURRIED.scanned) break;
      const text = dayText(this.store, date) ?? '';
      const first = listing.shapes.length;
      total += scanDay(text, query, listing);
      days.push({ date, listing, first, end: listing.shapes.length });
      length += text.length;
      // The latest day is still growing, and would soon be out of date again.
      if (!this.indexedVersions.has(date) && date !== this.dates.at(-1)) this.unindexedText += text.length;
    }
    return { days, total, frequencies: listing.holders.map((list) => list.length) };
  }

  private versionOn(date: string): number {
    const version = this.versions.get(date) ?? dayVersion(this.store, date);
    this.versions.set(date, version);
    return version;
  }
}

const partOf = (days: ListedDay[], frequencies: number[]): Part => ({
  days,
  frequencies,
  total: days.reduce((sum, { first, end }) => sum + end - first, 0),
});

function countMarked(entries: ArrayLike<number>, marks: Uint8Array): number {
  let count = 0;
  for (let at = 0; at < entries.length; at++) count += marks[entries[at] as number] as number;
  return count;
}

/** Lists the entries that match, and returns how many the day has in all. */
function scanDay(text: string, query: Query, { shapes, holders }: { shapes: number[]; holders: number[][] }): number {
  const entries = entriesOf(text);
  let current = 0;
  let listed = -1;
  query.eachMatch(text, (termNumbers, at) => {
    while ((entries[current]?.end ?? Infinity) <= at) current++;
    const entry = entries[current];
    if (!entry || !isSearched(text, entry, at)) return;
    if (listed !== current) shapes.push(shapeOf(text, entry));
    listed = current;
    for (const number of termNumbers) {
      const list = holders[number] as number[];
      if (list[list.length - 1] !== shapes.length - 1) list.push(shapes.length - 1);
    }
  });
  return entries.length;
}
