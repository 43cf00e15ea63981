// Changing a store: under its lock, the ledger first, then the log, then long memory. Each step is safe to repeat.

import * as z from 'zod/mini';
import type { Change } from '../memory/change.ts';
import { condense } from '../memory/condense.ts';
import type { Item } from '../memory/item.ts';
import { formatEntries, type LedgerEntry, ledgerEntry, type Operation } from '../memory/ledger.ts';
import { tickLine } from '../memory/line.ts';
import { deletedIds, isPersonsLine } from '../memory/long-memory.ts';
import { Problem } from '../text/problem.ts';
import { isDate, localToday } from '../text/time.ts';
import { ChangedMeanwhile, type Folder, versionOf } from './folder.ts';
import { dayFile, LEDGER, LOCAL, LONG_MEMORY } from './layout.ts';
import { acquireLock, type Lock } from './lock.ts';
import { Memory } from './memory.ts';

const ATTEMPTS = 4;
export const COMMAND_WAIT_MS = 40_000;

/** The version of each daily file when long memory last read it. */
const condensedSchema = z.object({ versions: z.array(z.object({ date: z.string(), version: z.string() })) });

export class Transaction extends Memory {
  readonly lock: Lock;
  private unsavedEntries: LedgerEntry[] = [];
  private readonly daysToCondense = new Set<string>();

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
      this.saveFile(dayFile(day.date), this.textOf(day));
      this.daysToCondense.add(day.date);
      day.changed = false;
    }
  }

  save(cap: number, options?: { rebuild?: boolean }): void {
    this.saveLog();
    this.condense(cap, options);
  }

  /** Brings long memory up to date: from the days that changed, or with `rebuild` from all. Save the log first. */
  condense(cap: number, { rebuild = false } = {}): void {
    if (this.adoptLongMemoryEdits()) this.saveLog();
    const today = localToday();
    const current = this.longMemory();
    const watched = new Set(current.blocks.flatMap(({ item }) => (item && isDate(item.date) ? item.date : [])));
    const [latestEarlier] = this.datesBefore(today);
    for (const date of [today, latestEarlier]) if (date) watched.add(date);
    const isFresh = this.files.get(LONG_MEMORY) === undefined;
    // Sync must not take the lines that a fresh file lacks for deleted.
    if (isFresh) this.folder.remove(LOCAL.merged);
    const stale = rebuild || isFresh ? this.dates() : this.changedSinceCondensing([...watched]);
    const days = this.readDays(new Set([...stale, ...this.daysToCondense]));
    if (rebuild) this.saveLog();
    const { text, isOverCap } = condense({ current, days, ledger: this.ledger, cap, today, checked: this.checked });
    this.saveFile(LONG_MEMORY, text);
    this.loadedLongMemory = undefined;
    if ([...days.keys()].some((date) => date !== today)) this.rememberVersions([...watched]);
    if (isOverCap) {
      const cause = `Your own lines in ${LONG_MEMORY} exceed its cap of ${cap} bytes; they were all kept.`;
      this.warnings.push(new Problem(cause, 'Shorten them, or raise `carryover config longMemoryBytes`.'));
    }
  }

  get hasLoadedDays(): boolean {
    return this.loadedDays.size > 0;
  }

  /** A line deleted from long memory stays out, and a box ticked there is ticked in the log. Returns whether there is news to save. */
  adoptLongMemoryEdits(): boolean {
    const page = this.longMemory();
    for (const id of deletedIds(page)) this.record('deleted', id);
    for (const block of page.blocks) {
      const { item } = block;
      if (!item || !isDate(item.date)) continue;
      if (item.ticked) this.tolerate(() => this.day(item.date).tick(item.id));
      // A reworded line leaves when its original is closed or replaced, so that day must be in hand.
      else if (item.hash && isPersonsLine(block)) this.daysToCondense.add(item.date);
    }
    return this.unsavedEntries.length > 0 || [...this.loadedDays.values()].some(({ changed }) => changed);
  }

  private changedSinceCondensing(dates: readonly string[]): string[] {
    const known = this.folder.readState(LOCAL.condensed, condensedSchema)?.versions ?? [];
    return dates.filter((date) => this.dayVersion(date) !== (known.find((day) => day.date === date)?.version ?? ''));
  }

  private rememberVersions(dates: readonly string[]): void {
    this.folder.writeState(LOCAL.condensed, {
      versions: dates.map((date) => ({ date, version: this.dayVersion(date) })),
    });
  }

  private dayVersion(date: string): string {
    return versionOf(this.tolerate(() => this.folder.stat(dayFile(date))));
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
