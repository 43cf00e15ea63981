// Changing a store: under its lock, the ledger first, then the diary and the facts. Each step is safe to repeat.
import { condense } from '../facts/condense.ts';
import { Facts, type FactTexts, type NewFact } from '../facts/facts.ts';
import { withTurn } from '../facts/recent-work.ts';
import { type Item, isHandEdited, isLive } from '../format/item.ts';
import { formatEntries, type LedgerEntry, ledgerEntry, type Operation } from '../format/ledger.ts';
import { isDate, Problem, stampOf } from '../text/index.ts';
import { ChangedMeanwhile, type Folder } from './folder.ts';
import { recordChanges } from './journal.ts';
import { dayFile, LEDGER, LOCAL, LONG_MEMORY } from './layout.ts';
import { acquireLock, type Lock } from './lock.ts';
import { Store } from './store.ts';

const ATTEMPTS = 4;
export const COMMAND_WAIT_MS = 40_000;

/** How an item ends: done, corrected or dropped, or merely over. */
export type Ending = { ticked: true } | { replacedBy: string } | { lapsed: true };

export class Transaction extends Store {
  hasNewFacts = false;
  private unsavedEntries: LedgerEntry[] = [];
  private newEntries: Item[] = [];

  constructor(
    folder: Folder,
    readonly lock: Lock,
  ) {
    super(folder);
  }

  record(op: Operation, id: string, to?: string): void {
    if (op === 'paused' || op === 'resumed' || !this.ledger.has(op, id)) this.adopt([ledgerEntry(op, id, to)]);
  }

  /** Takes in entries that another clone wrote. */
  adopt(entries: readonly LedgerEntry[]): void {
    this.ledger.add(entries);
    this.unsavedEntries = this.unsavedEntries.concat(entries);
  }

  /** Adds it to the facts, and logs it on its day. */
  addFact(fact: NewFact): void {
    if (!this.facts.get(fact.id)) this.facts.add({ ...fact, added: Date.now() });
    this.hasNewFacts = true;
    this.day(fact.date).put({ ...fact, isFact: true });
  }

  /** Ends a fact or a line of the diary. A fact leaves its file, and the diary keeps its last wording. */
  end(item: Item, ending: Ending): void {
    const fact = this.facts.get(item.id);
    if (!fact) {
      this.day(item.date).mark(item.id, ending);
      return;
    }
    const [shown = fact] = this.shown([fact]);
    const stamp = isDate(fact.date) && fact.date >= this.ledger.prunedBefore ? {} : stampOf(Date.now());
    const line: Item = { ...shown, by: isHandEdited(fact) ? 'hand' : fact.by, ...stamp, ...ending };
    const day = this.day(line.date);
    const logged = day.find(line.id);
    if (logged?.hash && isHandEdited(logged)) day.mark(line.id, ending);
    else day.put(line);
    // For a clone that has the fact, and no common version to show that it was removed here.
    this.record('deleted', fact.id, line.replacedBy ?? (line.ticked ? 'closed' : 'lapsed'));
    this.facts.remove(fact.id);
  }

  /** Takes the place of all the facts, as after a merge. */
  setFacts(texts: FactTexts): void {
    const { files } = this.openFacts();
    this.loadedFacts = { files, facts: new Facts((name) => texts[name]) };
    this.facts.isChanged = true;
  }

  /** Brings its session's line under Recent work up to date. */
  noteRecentWork(entry: Item): void {
    this.newEntries.push(entry);
  }

  /** Makes Recent work again from these entries, oldest first. */
  setRecentWork(entries: readonly Item[]): void {
    this.openFacts().files.recent = [];
    this.newEntries = [...entries];
  }

  /** Writes the ledger and the days that have changed. */
  saveLog(): void {
    this.saveLedger();
    for (const [date, loaded] of this.loadedDays) {
      const { day, found } = loaded;
      if (day.changes.length === 0) continue;
      recordChanges(this.folder, day);
      loaded.found = this.folder.rewrite(dayFile(date), day.toString(), found, this.lock.assertHeld);
      day.changes = [];
    }
  }

  /** Writes everything. The facts are condensed only if they or the cap have changed, unless `always` is set. */
  save(cap: number, { always = false } = {}): void {
    const { facts, files } = this.openFacts();
    const isDue = always || facts.isChanged || !files.isUntouched || files.latest?.cap !== cap;
    if (isDue) this.removeEndedFacts();
    files.recent = this.newEntries.reduce(withTurn, files.recent);
    this.newEntries = [];
    // A turn that the diary has is not read again, so a new fact must be safe before its turn is.
    if (this.hasNewFacts) this.saveLedger();
    else this.saveLog();
    if (isDue) this.saveFacts(cap);
    else files.writeRecentWork(cap, this.lock.assertHeld);
    this.saveLog();
  }

  private saveLedger(): void {
    if (this.unsavedEntries.length === 0) return;
    this.lock.assertHeld();
    this.folder.appendLines(LEDGER, formatEntries(this.unsavedEntries), { durable: true });
    this.unsavedEntries = [];
  }

  private saveFacts(cap: number): void {
    const { facts, files } = this.openFacts();
    if (!condense(facts, cap)) {
      const cause = `Your own lines in ${LONG_MEMORY} exceed its cap of ${cap} bytes; they were all kept.`;
      this.warnings.push(new Problem(cause, 'Shorten them, or raise `carryover config longMemoryBytes`.'));
    }
    files.write(facts.texts(), facts.excerpt(), cap, this.lock.assertHeld);
    this.loadedFacts = undefined;
    this.hasNewFacts = false;
  }

  private removeEndedFacts(): void {
    for (const fact of this.facts.all()) {
      if (this.ledger.has('forgotten', fact.id)) this.facts.remove(fact.id);
      else if (!isLive(fact, this.today))
        this.tolerate(() => this.end(fact, fact.ticked ? { ticked: true } : { lapsed: true }));
    }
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
