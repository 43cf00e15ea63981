// Changing a store: under its lock, the ledger first, then the log, then long memory. Each step is safe to repeat.

import { formatEntries, type LedgerEntry, ledgerEntry, type Operation } from '../../core/format/ledger.ts';
import { ChangedMeanwhile, type Folder } from '../../core/store/folder.ts';
import { dayFile, LEDGER, LOCAL, LONG_MEMORY } from '../../core/store/layout.ts';
import { acquireLock, type Lock } from '../../core/store/lock.ts';
import { Problem } from '../../core/text/problem.ts';
import { isDate, localToday } from '../../core/text/time.ts';
import type { Change } from '../memory/change.ts';
import { condense } from '../memory/condense.ts';
import type { Item } from '../memory/item.ts';
import { FIELDS, tickLine } from '../memory/line.ts';
import { deletedIds } from '../memory/long-memory.ts';
import { writeLastingCache } from './lasting-cache.ts';
import { Memory } from './memory.ts';

const ATTEMPTS = 4;
export const COMMAND_WAIT_MS = 40_000;

export class Transaction extends Memory {
  readonly lock: Lock;
  private unsavedEntries: LedgerEntry[] = [];
  private isLongMemoryEdited = false;

  constructor(folder: Folder, lock: Lock) {
    super(folder);
    this.lock = lock;
  }

  record(op: Operation, id: string, to?: string): void {
    if (op === 'paused' || op === 'resumed' || !this.ledger.has(op, id)) this.adopt([ledgerEntry(op, id, to)]);
  }

  /** Takes in entries that another clone wrote. */
  adopt(entries: readonly LedgerEntry[]): void {
    this.ledger.add(entries);
    this.unsavedEntries = this.unsavedEntries.concat(entries);
  }

  /** Like `adopt`, for entries that may be here already. Returns whether any was new. */
  adoptMissing(entries: readonly LedgerEntry[]): boolean {
    const known = new Set(this.folder.read(LEDGER)?.text.split(/(?<=\n)/));
    const missing = entries.filter((entry) => !known.has(formatEntries([entry])));
    this.adopt(missing);
    return missing.length > 0;
  }

  /** Call it after writing the ledger's file anew. */
  rereadLedger(): void {
    this.loadedLedger = undefined;
  }

  /** Changes what this transaction holds. `save` writes it. */
  apply(changes: readonly Change[]): void {
    for (const change of changes) {
      const { item } = change;
      if (change.op === 'put') this.day(item.date).put(item);
      else if (change.op === 'replace') this.replace(item, change.by);
      // An old day that cannot be edited must not cost the new turn.
      else if (change.op === 'close') this.tolerate(() => this.close(item));
      else if (change.op === 'annotate') this.tolerate(() => this.day(item.date).annotate(item.id, change.fields));
      else this.tolerate(() => this.day(item.date).remove(item.id));
    }
  }

  /** Marked in the ledger too, so that deleting the replacement does not revive the old item. */
  replace(old: Item, replacementId: string): void {
    this.record('replaced', old.id, replacementId);
    if (isDate(old.date)) this.day(old.date).annotate(old.id, { replacedBy: replacementId });
  }

  close(item: Item): void {
    if (isDate(item.date) && this.day(item.date).find(item.id)) this.day(item.date).tick(item.id);
    else {
      this.isLongMemoryEdited = true;
      for (const block of this.longMemory().blocks) {
        if (block.item?.id === item.id)
          Object.assign(block, { raw: tickLine(block.raw), item: { ...block.item, ticked: true } });
      }
    }
  }

  saveLog(): void {
    if (this.unsavedEntries.length > 0) {
      this.lock.assertHeld();
      this.folder.appendLines(LEDGER, formatEntries(this.unsavedEntries), { durable: true });
      this.unsavedEntries = [];
    }
    const forgotten = this.ledger.idsOf('forgotten');
    // Oldest first: a crash must not leave a later item written and the one that it closes still open.
    for (const day of [...this.loadedDays.values()].sort((a, b) => (a.date < b.date ? -1 : 1))) {
      if (forgotten.size > 0) for (const { id } of day.items) if (forgotten.has(id)) day.remove(id);
      if (!day.changed) continue;
      this.saveFile(dayFile(day.date), day.toString());
      day.changed = false;
    }
  }

  /** `rebuild` reads every day again. Otherwise only those are read that are in hand, or that long memory draws on. */
  save(cap: number, { rebuild = false } = {}): void {
    this.saveLog();
    if (this.adoptLongMemoryEdits()) this.saveLog();
    const isFresh = this.files.get(LONG_MEMORY) === undefined;
    // Sync must not take the lines that a fresh file lacks for deleted.
    if (isFresh) this.folder.remove(LOCAL.merged);
    if (rebuild || isFresh) this.loadedCache = {};
    const days = this.lastingOn(this.cache ? this.watchedDates() : this.dates());
    // A rebuild also erases forgotten lines from the days that it has read.
    if (rebuild) this.saveLog();
    const sources = { current: this.longMemory(), days, ledger: this.ledger, cap, today: localToday() };
    const { text, dates, isOverCap } = condense({ ...sources, checked: this.checked });
    this.saveFile(LONG_MEMORY, text);
    this.loadedLongMemory = undefined;
    this.saveCache(cap, days, new Set([...dates, ...this.latestDates()]));
    if (isOverCap) {
      const cause = `Your own lines in ${LONG_MEMORY} exceed its cap of ${cap} bytes; they were all kept.`;
      this.warnings.push(new Problem(cause, 'Shorten them, or raise `carryover config longMemoryBytes`.'));
    }
  }

  /** For capture, after `saveLog`: most turns change nothing that lasts. */
  condense(cap: number): void {
    const { cache } = this;
    const linesOf = (items: readonly Item[] = []): string => JSON.stringify(items, FIELDS);
    const isUnchanged = ([date, items]: [string, Item[]]): boolean => {
      const cached = cache?.days.find((day) => day.date === date)?.items;
      return cached === items || linesOf(cached) === linesOf(items);
    };
    const isCurrent = !this.isLongMemoryEdited && cache?.inputs === this.inputsOf(cap);
    if (!isCurrent || ![...this.lastingOn(this.watchedDates())].every(isUnchanged)) this.save(cap);
  }

  get hasLoadedDays(): boolean {
    return this.loadedDays.size > 0;
  }

  /** A line deleted from long memory stays out, and a box ticked there is ticked in the log. Returns whether there is news to save. */
  adoptLongMemoryEdits(): boolean {
    const page = this.longMemory();
    for (const id of deletedIds(page)) this.record('deleted', id);
    for (const { item } of page.blocks) {
      if (item?.ticked && isDate(item.date)) this.tolerate(() => this.day(item.date).tick(item.id));
    }
    return this.unsavedEntries.length > 0 || [...this.loadedDays.values()].some(({ changed }) => changed);
  }

  /** Today and the day of work before it, which a person is likeliest to edit. */
  private latestDates(): string[] {
    const [earlier] = this.datesBefore(localToday());
    return earlier ? [earlier, localToday()] : [localToday()];
  }

  /** The days that long memory draws on, and those in hand. */
  watchedDates(): string[] {
    const cached = this.cache?.days.map(({ date }) => date) ?? [];
    return [...new Set([...cached, ...this.quotedDates(), ...this.latestDates(), ...this.loadedDays.keys()])].sort();
  }

  private inputsOf(cap: number): string {
    return [localToday(), cap, this.versionOf(LONG_MEMORY), this.versionOf(LEDGER)].join(' ');
  }

  private saveCache(cap: number, read: ReadonlyMap<string, Item[]>, dates: ReadonlySet<string>): void {
    const days = [...read]
      .filter(([date]) => dates.has(date))
      .map(([date, items]) => ({ date, version: this.versionOf(dayFile(date)), items: items.map(this.checked) }));
    const cache = { inputs: this.inputsOf(cap), days };
    writeLastingCache(this.folder, cache);
    this.loadedCache = { cache };
  }

  private saveFile(name: string, text: string): void {
    const found = this.files.get(name);
    if (found?.text !== text) this.files.set(name, this.folder.rewrite(name, text, found, this.lock.assertHeld));
  }
}

/** Runs `work` under the lock, and again from the start if a person saved a file in the middle of it. */
export function transact<Result>(
  folder: Folder,
  work: (store: Transaction) => Result,
  waitMs = COMMAND_WAIT_MS,
): Result {
  const lock = acquireLock(folder, LOCAL.lock, waitMs);
  try {
    for (let attempt = 1; ; attempt++) {
      try {
        return work(new Transaction(folder, lock));
      } catch (error) {
        if (!(error instanceof ChangedMeanwhile) || attempt === ATTEMPTS) throw error;
      }
    }
  } finally {
    lock.release();
  }
}
