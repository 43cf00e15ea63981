// Changing a store: under its lock, the ledger first, then the diary and the facts. Each step is safe to repeat.
import { condense, type Fact, Facts, type FactTexts, type NewFact, SESSIONS_SHOWN, withTurn } from '#facts';
import { type Item, isHandEdited, isLive, type LedgerEntry, ledgerEntry, type Operation } from '#format';
import { dayFile, type Folder, LEDGER, LONG_MEMORY } from '#system';
import { formatJsonLines, isDate, Problem, stampOf } from '#text';
import { recordChanges } from './journal.ts';
import { recentSessions } from './sessions.ts';
import { Store } from './store.ts';

export type Ending = { ticked: true } | { replacedBy: string } | { lapsed: true };

export class OverCap extends Problem {}

export class Transaction extends Store {
  private hasNewFacts = false;
  private unsavedEntries: LedgerEntry[] = [];
  /** The entries that Recent work has yet to take in, oldest first. */
  newEntries: Item[] = [];

  constructor(
    folder: Folder,
    warnings: Problem[],
    readonly assertHeld: () => void,
    readonly cap: () => number,
  ) {
    super(folder, warnings);
  }

  record(op: Operation, id: string, to?: string): void {
    if (op === 'paused' || op === 'resumed' || !this.ledger.has(op, id)) this.adopt(ledgerEntry(op, id, to));
  }

  /** Writes tombstones at once. */
  seal(op: 'skipped' | 'forgotten', ids: readonly string[]): void {
    for (const id of ids) this.record(op, id);
    this.saveLedger();
  }

  adopt(entry: LedgerEntry): void {
    this.ledger.add(entry);
    this.unsavedEntries.push(entry);
  }

  addFact(fact: NewFact): void {
    if (!this.facts.get(fact.id)) this.facts.add({ ...fact, added: Date.now() });
    this.hasNewFacts = true;
    this.day(fact.date).put({ ...fact, isFact: true });
  }

  /** Ends a fact or a line of the diary. A fact leaves its file, and the diary keeps its last wording. */
  end(item: Item, ending: Ending): void {
    const fact = this.facts.get(item.id);
    if (fact) this.endFact(fact, ending);
    else this.day(item.date).mark(item.id, ending);
  }

  private endFact(fact: Fact, ending: Ending): void {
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

  setFacts(texts: FactTexts): void {
    const { files } = this.openFacts();
    this.loadedFacts = { files, facts: new Facts((name) => texts[name]) };
    files.isUntouched = false;
  }

  renewRecentWork(): void {
    const entries = recentSessions(this, SESSIONS_SHOWN).flatMap(({ opening, last }) => [last, opening]);
    this.openFacts().files.recent = [];
    this.newEntries = this.shown(entries.reverse()).filter(({ replacedBy }) => !replacedBy);
  }

  saveLog(): void {
    this.saveLedger();
    for (const [date, loaded] of this.loadedDays) {
      const { day, found } = loaded;
      if (day.changes.length === 0) continue;
      recordChanges(this.folder, day);
      loaded.found = this.folder.rewrite(dayFile(date), day.toString(), found, this.assertHeld);
      day.changes = [];
    }
  }

  /** Writes everything. All facts are looked at if `always` is set, or the cap or a file was changed from outside. */
  save({ always = false } = {}): void {
    const { facts, files } = this.openFacts();
    const cap = this.cap();
    const isThorough = always || !files.isUntouched || files.latest?.cap !== cap;
    const weighed = (): Fact[] => (isThorough ? facts.all() : facts.latest());
    const isDue = isThorough || facts.isChanged;
    if (isDue) this.removeEnded(weighed());
    files.recent = this.newEntries.reduce(withTurn, files.recent);
    this.newEntries = [];
    // A turn that the diary has is not read again, so a new fact must be safe before its turn is.
    if (this.hasNewFacts) this.saveLedger();
    else this.saveLog();
    if (isDue) this.saveFacts(cap, weighed());
    else files.writeRecentWork(cap, this.assertHeld);
    this.saveLog();
  }

  /** After turns. A file of facts that cannot be written does not hold the diary up, unless a turn has a fact for it. */
  condense(): void {
    if (this.hasNewFacts) this.save();
    else if (this.newEntries.length > 0) this.tolerate(() => this.save());
    this.saveLog();
  }

  private saveLedger(): void {
    if (this.unsavedEntries.length === 0) return;
    this.assertHeld();
    this.folder.appendLines(LEDGER, formatJsonLines(this.unsavedEntries), { flush: true });
    this.unsavedEntries = [];
  }

  private saveFacts(cap: number, weighed: Fact[]): void {
    const { facts, files } = this.openFacts();
    const cause = `Your own lines in ${LONG_MEMORY} exceed its cap of ${cap} bytes; they were all kept.`;
    const fix = 'Shorten them, or raise `carryover config longMemoryBytes`.';
    if (!condense(facts, cap, weighed)) this.warn(new OverCap(cause, fix));
    files.write(facts.texts(), facts.excerpt(), cap, this.assertHeld);
    this.loadedFacts = undefined;
    this.hasNewFacts = false;
  }

  private removeEnded(facts: readonly Fact[]): void {
    for (const fact of facts) {
      if (this.ledger.has('forgotten', fact.id)) this.facts.remove(fact.id);
      else if (!isLive(fact, this.today))
        this.tolerate(() => this.end(fact, fact.ticked ? { ticked: true } : { lapsed: true }));
    }
  }
}
