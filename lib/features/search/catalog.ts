// Which entries of the daily logs hold which terms: from the index where it is current, else by scanning the files.
import { LOCAL } from '../../core/store/layout.ts';
import type { Memory } from '../../core/store/memory.ts';
import { hash32 } from '../../core/text/hash.ts';
import { dayText, dayVersion, listedDates } from './day-files.ts';
import type { DayTable } from './day-table.ts';
import { entriesOf, isSearched, shapeOf } from './entries.ts';
import { Findings, type Listing } from './findings.ts';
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
  listing: Listing;
  frequencies: number[];
  total: number;
}

interface IndexedPart extends Part {
  /** The days that the index does not answer for. */
  outdated: string[];
  /** Those in which a loose query may match. */
  possible: string[];
}

export class Catalog {
  private readonly store: Memory;
  private readonly isHurried: boolean;
  private readonly versions = new Map<string, number>();
  /** Of the days that the index has led to. */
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
    const { outdated = this.dates, possible = [] } = indexed ?? {};
    const dates = [...outdated, ...possible].filter((date) => date >= since);
    const scanned = this.scan(dates.sort().reverse(), query, new Set(possible));
    const frequencies = scanned.frequencies.map((frequency, number) => frequency + (indexed?.frequencies[number] ?? 0));
    const listings = indexed ? [scanned.listing, indexed.listing] : [scanned.listing];
    for (const { holders } of listings) {
      for (const [number, frequency] of frequencies.entries()) if (frequency > most) holders[number] = [];
    }
    return new Findings(listings, frequencies, scanned.total + (indexed?.total ?? 0));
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
    this.loadedDates ??= listedDates(this.store);
    return this.loadedDates;
  }

  /** Answers for the days that are current. For a loose query, it only rules out those that cannot match. */
  private lookUp(index: IndexReader, { terms, isLoose }: Query, most: number): IndexedPart {
    const { days } = index;
    const found = terms.map(({ stem, word }) => index.lookUp(hash32(isLoose ? beginningOf(word) : stem), most));
    const holders = found.map((each) => each.holders ?? []);
    const shapes = found.some(({ count }) => count > 0) ? index.shapes() : [];
    const shared = days.sharedWith(this.dates);
    const changed = this.changedDays(days, shared);
    const possible = new Set(
      isLoose ? holders.flatMap((list) => Array.from(list, (entry) => days.dayWith(entry))) : [],
    );
    const isCurrent = (day: number): boolean => day < shared && !changed.has(day);
    const dateOf = (entry: number): string | undefined => {
      const day = days.dayWith(entry);
      if (!isCurrent(day)) return undefined;
      this.indexedVersions.set(days.dateOf(day), days.versionOf(day));
      return days.dateOf(day);
    };
    const isOutdated = new Uint8Array(shapes.length).fill(1, days.firstEntryOf(shared));
    for (const day of changed) isOutdated.fill(1, days.firstEntryOf(day), days.firstEntryOf(day + 1));
    const toScan = [...possible].filter(isCurrent);
    return {
      listing: { shapes, holders: isLoose ? [] : holders, dateOf },
      frequencies: isLoose ? [] : found.map(({ count, holders = [] }) => count - countMarked(holders, isOutdated)),
      total: [...changed, ...toScan].reduce((left, day) => left - days.entriesOf(day), days.firstEntryOf(shared)),
      outdated: [...[...changed].map((day) => days.dateOf(day)), ...this.dates.slice(shared)],
      possible: toScan.map((day) => days.dateOf(day)),
    };
  }

  /** Among the first `shared`. */
  private changedDays(days: DayTable, shared: number): Set<number> {
    const changed = new Set<number>();
    for (let day = this.isHurried ? Math.max(0, this.dates.length - HURRIED.daysChecked) : 0; day < shared; day++) {
      if (days.versionOf(day) !== this.versionOn(days.dateOf(day))) changed.add(day);
    }
    return changed;
  }

  private scan(dates: readonly string[], query: Query, indexed: ReadonlySet<string>): Part {
    const listed = { shapes: [] as number[], holders: query.terms.map((): number[] => []) };
    const dateByEntry: string[] = [];
    let [total, length] = [0, 0];
    for (const date of dates) {
      if (this.isHurried && length > HURRIED.scanned) break;
      const text = dayText(this.store, date) ?? '';
      total += scanDay(text, query, listed);
      while (dateByEntry.length < listed.shapes.length) dateByEntry.push(date);
      length += text.length;
      // The latest day is still growing, and would soon be out of date again.
      if (!indexed.has(date) && date !== this.dates.at(-1)) this.unindexedText += text.length;
    }
    const listing = { ...listed, dateOf: (entry: number) => dateByEntry[entry] };
    return { listing, total, frequencies: listed.holders.map((list) => list.length) };
  }

  private versionOn(date: string): number {
    const version = this.versions.get(date) ?? dayVersion(this.store, date);
    this.versions.set(date, version);
    return version;
  }
}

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
