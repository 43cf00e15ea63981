// One store as search reads it: postings from the index where it is current, and from the daily files where it is not.
// The index only chooses lines. Every item that is returned was read from the Markdown.

import type { Folder } from '../../core/store/folder.ts';
import { LOCAL } from '../../core/store/layout.ts';
import { addDays, isDate, localToday } from '../../core/text/time.ts';
import { type Item, isReworded, turnOf } from '../../old/memory/item.ts';
import { parseLongMemory } from '../../old/memory/long-memory.ts';
import { itemsOf, type Page } from '../../old/memory/page.ts';
import { proseItems } from '../../old/memory/prose.ts';
import { type Resolved, resolve } from '../../old/memory/resolve.ts';
import { Memory } from '../../old/store/memory.ts';
import { DayText, dayVersion, listedDates } from './day-text.ts';
import { type IndexReader, withIndex } from './index-file.ts';
import {
  DAY_LISTS,
  dateToNumber,
  dayAt,
  idCode,
  idCodeAt,
  keyOf,
  numberToDate,
  searchedText,
  TAGS,
  tagsOf,
  withoutDays,
} from './postings.ts';
import { Query } from './query.ts';

/** What a hook does at most, so that years of memory cost it no more than months. */
const HOOK_LIMITS = { daysListed: 500, daysChecked: 30, daysScanned: 120, postings: 1000 };
/** Scanning fewer characters than this is about as quick as reading an index. */
const WORTH_INDEXING = 200_000;
const REFRESH_REQUEST = `${LOCAL.cache}/index-requested`;
const REQUEST_GAP_MS = 60_000;
/** How many statements of one fact are followed from one to the next. */
const LONGEST_CHAIN = 12;

/** Finds terms in a day that the index lacks. */
type Scan = (day: DayText) => { item: Item; terms: readonly string[] }[];

export interface Matches {
  /** By term. A hook leaves the commonest terms' lists out. */
  postings: Map<string, number[]>;
  /** How many items hold each term. */
  frequencies: Map<string, number>;
  /** How many items there are. */
  total: number;
  /** The days that places refer to, as numbers. */
  dates: number[];
}

export class Corpus {
  readonly store: Memory;
  private readonly isForHook: boolean;
  private readonly days = new Map<string, DayText>();
  private readonly versions = new Map<string, number>();
  private datesToCheck?: string[];
  private readonly scanned = new Set<string>();

  constructor(folder: Folder, { isForHook = false } = {}) {
    this.store = new Memory(folder);
    this.isForHook = isForHook;
  }

  day(date: string): DayText {
    const day = this.days.get(date) ?? new DayText(this.store, date);
    this.days.set(date, day);
    return day;
  }

  find(query: Query): Matches {
    const stems = query.terms.map(({ stem }) => stem);
    return this.lookUp(stems, (listed) => {
      const part = listed.size === stems.length ? query : new Query(query.terms.filter(({ stem }) => listed.has(stem)));
      const termsOf = (item: Item): string[] => part.termsHeldBy(searchedText(item)).map(({ stem }) => stem);
      return (day) => day.items((line) => part.mayMatch(line)).map((item) => ({ item, terms: termsOf(item) }));
    });
  }

  /** The items at these places, as their files have them. */
  itemsAt({ dates }: Matches, places: readonly number[]): Item[] {
    const wanted = new Map<number, Set<number>>();
    for (const place of places) wanted.set(dayAt(place), (wanted.get(dayAt(place)) ?? new Set()).add(idCodeAt(place)));
    return [...wanted].flatMap(([day, codes]) =>
      this.day(numberToDate(dates[day] as number))
        .items((_, id) => codes.has(idCode(id)))
        .filter(({ id }) => codes.has(idCode(id))),
    );
  }

  tagged(tags: readonly string[]): Item[] {
    if (tags.length === 0) return [];
    const names = tags.map((tag) => tag.slice(tag.indexOf(' ') + 1));
    const mayMatch = (text: string): boolean => names.some((name) => text.includes(name));
    const scan: Scan = (day) =>
      mayMatch(day.text) ? day.items(mayMatch).map((item) => ({ item, terms: tagsOf(item) })) : [];
    const matches = this.lookUp([...new Set(tags)], () => scan);
    const places = [...matches.postings.values()].flatMap((list) => list.filter((_, at) => at % 2 === 0));
    return this.itemsAt(matches, places).filter((item) => tagsOf(item).some((tag) => tags.includes(tag)));
  }

  /** What only long memory can lead to: lines that were typed or reworded there, or whose day is gone. */
  onlyInLongMemory(isWanted: (item: Item) => boolean = () => true): Item[] {
    const { store } = this;
    const page = this.longMemory();
    return [...itemsOf(page), ...proseItems(page, '', store.redact)].filter(isWanted).flatMap((line) => {
      if (!isDate(line.date) || !store.hasDay(line.date)) return store.checked(line);
      if (line.hash && !isReworded(line)) return [];
      const logged = this.day(line.date).items((_, id) => id === line.id);
      return logged.find(({ id }) => id === line.id) ?? store.checked(line);
    });
  }

  /** What holds now of these items. `logged` has them, and the items that replaced, closed or restated them. */
  resolve(items: readonly Item[]): Resolved {
    const met = new Map(items.map((item) => [item.id, item]));
    for (let step = 0, latest = items; latest.length > 0 && step < LONGEST_CHAIN; step++) {
      latest = this.linkedTo(latest).filter(({ id }) => !met.has(id));
      for (const item of latest) met.set(item.id, item);
    }
    return this.resolveAlone([...met.values()]);
  }

  /** With the edits made in long memory. Unlike `Memory.resolveItems`, it reads no day for long memory's other lines. */
  resolveAlone(logged: readonly Item[]): Resolved {
    const { store } = this;
    const resolved = resolve({
      logged,
      wholeDays: new Set(),
      long: this.longMemory(),
      ledger: store.ledger,
      today: localToday(),
    });
    const checked = new Set<string>(logged.map(({ text }) => text));
    for (const item of resolved.logged) if (!checked.has(item.text)) item.text = store.checked(item).text;
    return resolved;
  }

  /** Whether the caller should refresh the index. It says so once a minute at most, and never where it cannot write. */
  claimRefresh(): boolean {
    // The latest day is still growing, and would soon be out of date again.
    const settled = [...this.scanned].sort().slice(0, -1);
    if (settled.reduce((sum, date) => sum + this.day(date).text.length, 0) < WORTH_INDEXING) return false;
    const { folder } = this.store;
    try {
      if (Math.abs(Date.now() - (folder.stat(REFRESH_REQUEST)?.mtimeMs ?? 0)) < REQUEST_GAP_MS) return false;
      folder.write(REFRESH_REQUEST, '');
      return true;
    } catch {
      return false;
    }
  }

  private longMemory(): Page {
    return this.store.tolerate(() => this.store.longMemory()) ?? parseLongMemory();
  }

  /** Also what was replaced in the turn of a Done item, which may repeat it, and a session's other states. */
  private linkedTo(items: readonly Item[]): Item[] {
    const ids = new Set(items.map(({ id }) => id));
    const replacements = new Set(items.flatMap(({ replacedBy }) => replacedBy ?? []));
    const doneTurns = new Set(items.flatMap(({ id, section }) => (section === 'done' ? turnOf(id) : [])));
    const isLinked = ({ id, kind, replacedBy, restates = '', replaces = [], closes = [] }: Item): boolean =>
      kind === 'state' ||
      replacements.has(id) ||
      [restates, ...replaces, ...closes].some((old) => ids.has(old)) ||
      (replacedBy !== undefined && doneTurns.has(turnOf(id)));
    const states = items.flatMap(({ kind, session }) => (kind === 'state' && session ? TAGS.state(session) : []));
    return this.tagged([...[...ids].map(TAGS.link), ...[...replacements].map(TAGS.turn), ...states]).filter(isLinked);
  }

  private lookUp(terms: readonly string[], scanFor: (listed: Matches['postings']) => Scan): Matches {
    const { matches, outdated } =
      withIndex(this.store.folder, (index) => this.readIndex(terms, index)) ?? this.readIndex(terms);
    const scan = scanFor(matches.postings);
    for (const day of outdated) {
      const date = numberToDate(matches.dates[day] as number);
      const text = this.day(date);
      matches.total += text.count;
      this.scanned.add(date);
      for (const { item, terms: held } of scan(text)) {
        for (const term of new Set(held)) {
          matches.postings.get(term)?.push(...text.postingOf(item, day));
          matches.frequencies.set(term, (matches.frequencies.get(term) ?? 0) + 1);
        }
      }
    }
    return matches;
  }

  /** The matches of the days that are as they were indexed, and the days that are not. */
  private readIndex(terms: readonly string[], index?: IndexReader): { matches: Matches; outdated: Set<number> } {
    const dates = Array.from(index?.list(DAY_LISTS.dates) ?? []);
    const outdated = this.outdatedDays(dates, index?.list(DAY_LISTS.versions) ?? []);
    const counts = index?.list(DAY_LISTS.counts) ?? new Int32Array();
    for (const day of outdated) counts[day] = 0;
    const total = counts.reduce((sum, count) => sum + count, 0);

    const matches: Matches = { postings: new Map(), frequencies: new Map(), total, dates };
    const sized = terms.map((term) => ({ term, size: (index?.lengthOf(keyOf(term)) ?? 0) / 2 }));
    let room = this.isForHook ? HOOK_LIMITS.postings : Infinity;
    for (const { term, size } of sized.sort((a, b) => a.size - b.size)) {
      room -= size;
      const list = room < 0 ? undefined : withoutDays((size > 0 && index?.list(keyOf(term))) || [], outdated);
      if (list) matches.postings.set(term, list);
      matches.frequencies.set(term, list ? list.length / 2 : size);
    }
    return { matches, outdated };
  }

  /** Positions in `dates`, to which the days that the index lacks are added. */
  private outdatedDays(dates: number[], versions: ArrayLike<number>): Set<number> {
    this.datesToCheck ??= this.isForHook
      ? this.likeliestChanged(dates)
      : [...new Set([...dates.map(numberToDate), ...listedDates(this.store)])];
    const outdated = new Set<number>();
    for (const date of this.datesToCheck) {
      const version = this.versions.get(date) ?? dayVersion(this.store, date);
      this.versions.set(date, version);
      const day = dates.lastIndexOf(dateToNumber(date));
      if (version !== (versions[day] ?? 0)) outdated.add(day < 0 ? dates.push(dateToNumber(date)) - 1 : day);
    }
    return outdated;
  }

  /** The latest days, and those that the index lacks. A hook takes the rest to be as they were indexed. */
  private likeliestChanged(indexed: readonly number[]): string[] {
    const { daysListed, daysChecked, daysScanned } = HOOK_LIMITS;
    const today = localToday();
    if (indexed.length > daysListed) return Array.from({ length: daysChecked }, (_, back) => addDays(today, 1 - back));
    const known = new Set(indexed);
    const newestFirst = listedDates(this.store).reverse();
    return newestFirst.filter((date, at) => at < daysChecked || !known.has(dateToNumber(date))).slice(0, daysScanned);
  }
}
