// The log and the ledger of one store, read on demand. Writing happens in `transaction.ts`.

import { Ledger } from '../../core/format/ledger.ts';
import type { Redactor } from '../../core/redact/redact.ts';
import { type Folder, type TextFile, versionOf } from '../../core/store/folder.ts';
import { DAYS, datesAmong, dayFile, LEDGER, LONG_MEMORY } from '../../core/store/layout.ts';
import { redactorFor } from '../../core/store/redactor.ts';
import { asProblem, Problem } from '../../core/text/problem.ts';
import { addDays, isDate, localToday } from '../../core/text/time.ts';
import { Day } from '../memory/day.ts';
import { type Item, isPersons } from '../memory/item.ts';
import { parseLongMemory } from '../memory/long-memory.ts';
import { resolvedLongMemory } from '../memory/merge.ts';
import { isNewerFormat, type Page } from '../memory/page.ts';
import { type Resolved, resolve } from '../memory/resolve.ts';
import { bearsOnLongMemory } from '../memory/value.ts';
import { type LastingCache, readLastingCache } from './lasting-cache.ts';

/** Looking at the last few days by name is cheaper than listing years of them. */
const DAYS_PROBED = 4;
/** Twice the largest cap. Every hook parses this file, and would keep the session waiting. */
const LONG_MEMORY_LIMIT = 2_000_000;
const RECENT_ITEMS = 250;

export class Memory {
  readonly folder: Folder;
  readonly redact: Redactor;
  /** Files that were passed over while reading. */
  readonly warnings: Problem[] = [];
  protected readonly loadedDays = new Map<string, Day>();
  protected readonly files = new Map<string, TextFile | undefined>();
  protected loadedLedger?: Ledger;
  protected loadedLongMemory?: Page;
  protected loadedCache?: { cache?: LastingCache };

  constructor(folder: Folder) {
    this.folder = folder;
    this.redact = redactorFor(folder);
  }

  get ledger(): Ledger {
    this.loadedLedger ??= new Ledger(this.folder.read(LEDGER)?.text ?? '');
    return this.loadedLedger;
  }

  /** Oldest first. */
  dates(): string[] {
    const stored = datesAmong(this.folder.list(DAYS));
    const unsaved = [...this.loadedDays.values()].flatMap((day) => (day.changed ? day.date : []));
    return unsaved.length === 0 ? stored : [...new Set([...stored, ...unsaved])].sort();
  }

  /** The days before `date` that have a file, newest first. */
  *datesBefore(date: string): Generator<string> {
    for (let back = 1; back <= DAYS_PROBED; back++) {
      const earlier = addDays(date, -back);
      if (this.hasDay(earlier)) yield earlier;
    }
    const probedFrom = addDays(date, -DAYS_PROBED);
    yield* this.dates()
      .filter((earlier) => earlier < probedFrom)
      .reverse();
  }

  hasDay(date: string): boolean {
    return this.loadedDays.get(date)?.changed || this.tolerate(() => this.folder.stat(dayFile(date))) !== undefined;
  }

  /** Throws if the file cannot be read; `readDays` warns instead. */
  day(date: string): Day {
    let day = this.loadedDays.get(date);
    if (!day) {
      day = new Day(date, this.readFile(dayFile(date))?.text);
      this.loadedDays.set(date, day);
    }
    return day;
  }

  /** What holds now, going by these days and long memory. */
  resolve(dates: readonly string[] = this.dates()): Resolved {
    const now = this.resolveUnchecked(dates);
    for (const item of now.all) item.text = this.checked(item).text;
    return now;
  }

  /** For hooks, which compare and rank hundreds of items. Pass one through `checked` before showing or writing it. */
  resolveUnchecked(dates: readonly string[]): Resolved {
    const days = this.readDays(dates);
    return this.resolveItems([...days.values()].flat(), new Set(days.keys()));
  }

  /** For items that were read apart from their days. Not checked either. */
  resolveItems(logged: readonly Item[], wholeDays: ReadonlySet<string> = new Set()): Resolved {
    const long = this.longPage();
    const days = this.lastingOn(this.quotedDates().filter((date) => !wholeDays.has(date)));
    const [quoted, read] = [[...days.values()].flat(), new Set([...wholeDays, ...days.keys()])];
    return resolve({ logged, quoted, wholeDays: read, long, ledger: this.ledger, today: localToday() });
  }

  protected quotedDates(): string[] {
    return [...new Set(this.longPage().blocks.map(({ item }) => (item?.hash ? item.date : '')))].filter(Boolean);
  }

  protected get cache(): LastingCache | undefined {
    this.loadedCache ??= { cache: readLastingCache(this.folder) };
    return this.loadedCache.cache;
  }

  /** Like `readDays`, with only what bears on long memory. A day that is unchanged comes from the cache. */
  protected lastingOn(dates: Iterable<string>): Map<string, Item[]> {
    const days = new Map<string, Item[]>();
    for (const date of dates) {
      const cached = this.loadedDays.has(date) ? undefined : this.cache?.days.find((day) => day.date === date);
      const isCurrent = cached !== undefined && cached.version === this.versionOf(dayFile(date));
      const items = isCurrent ? cached.items : this.readDays([date]).get(date)?.filter(bearsOnLongMemory);
      if (items) days.set(date, items);
    }
    return days;
  }

  /** Of the file as it was read or written here, or else as it is now. */
  protected versionOf(name: string): string {
    return this.files.get(name)?.version ?? versionOf(this.tolerate(() => this.folder.stat(name)));
  }

  /** The items as each file has them. A day that is missing or unreadable is left out. */
  readDays(dates: Iterable<string>): Map<string, Item[]> {
    const days = new Map<string, Item[]>();
    for (const date of dates) {
      const items = isDate(date) && this.hasDay(date) && this.tolerate(() => this.day(date).items);
      if (items) days.set(date, items);
    }
    return days;
  }

  /** The same item, unless a person's own words in it hold a secret. */
  readonly checked = (item: Item): Item => {
    const text = isPersons(item) || !item.hash ? this.redact(item.text) : item.text;
    return text === item.text ? item : { ...item, text };
  };

  itemsOn(date: string): Item[] {
    return this.resolve([date]).logged;
  }

  allItems(): Item[] {
    return this.resolve().logged;
  }

  longItems(): Item[] {
    return this.resolve([]).long;
  }

  /** What a new item of that day is compared with: long memory and the latest items. It does not grow with history. */
  knownAround(date: string): Item[] {
    const [previous = ''] = this.datesBefore(date);
    const { logged, long } = this.resolveUnchecked([previous, date]);
    return [
      ...long.filter((item) => !item.date || (item.date !== date && item.date !== previous)),
      ...logged.filter((item, index) => item.section !== 'done' || index > logged.length - RECENT_ITEMS),
    ];
  }

  longMemory(): Page {
    this.loadedLongMemory ??= parseLongMemory(resolvedLongMemory(this.readFile(LONG_MEMORY)?.text ?? ''));
    return this.loadedLongMemory;
  }

  private longPage(): Page {
    return this.tolerate(() => this.longMemory()) ?? parseLongMemory();
  }

  /** Runs a read, and turns its failure into a warning. */
  tolerate<Result>(read: () => Result): Result | undefined {
    try {
      return read();
    } catch (error) {
      const problem = asProblem(error);
      if (!this.warnings.some(({ message }) => message === problem.message)) this.warnings.push(problem);
      return undefined;
    }
  }

  private readFile(name: string): TextFile | undefined {
    if (name === LONG_MEMORY && (this.folder.stat(name)?.size ?? 0) > LONG_MEMORY_LIMIT) {
      throw new Problem(
        `${this.folder.path(name)} is over 2 MB, and was left untouched.`,
        'Shorten it or move it away.',
      );
    }
    const file = this.folder.read(name);
    if (file && isNewerFormat(file.text)) {
      const cause = `${this.folder.path(name)} has a newer format, and was left untouched.`;
      throw new Problem(cause, 'Upgrade Carryover, then run `carryover init`.');
    }
    this.files.set(name, file);
    return file;
  }
}
