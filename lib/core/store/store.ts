// The diary, the facts and the ledger of one store, read on demand. Writing happens in `transaction.ts`.
import { Day } from '#diary';
import { type Fact, Facts, type FactTexts } from '#facts';
import { DROPPED, type Item, isHandEdited, isLive, Ledger, withoutForgotten } from '#format';
import { DAYS, datesAmong, dayFile, type Folder, LEDGER, type TextFile } from '#system';
import { addDays, asProblem, compareText, isDate, localToday, type Problem, unique } from '#text';
import type { Redactor } from '../redact/redact.ts';
import { FactFiles, readMemoryFile } from './fact-files.ts';
import { replayMissedChanges } from './journal.ts';
import { redactorFor } from './redactor.ts';

/** Looking at the last few days by name is cheaper than listing years of them. */
const DAYS_PROBED = 7;

export class Store {
  readonly redact: Redactor;
  readonly today = localToday();
  protected readonly loadedDays = new Map<string, { day: Day; found: TextFile | undefined }>();
  protected loadedLedger?: Ledger;
  protected loadedFacts?: { facts: Facts; files: FactFiles };

  constructor(
    readonly folder: Folder,
    readonly warnings: Problem[] = [],
  ) {
    this.redact = redactorFor(folder);
  }

  get ledger(): Ledger {
    this.loadedLedger ??= new Ledger(this.folder.read(LEDGER)?.text ?? '');
    return this.loadedLedger;
  }

  /** As their files have them: unredacted, and some perhaps ticked or expired. Throws if a file cannot be read. */
  get facts(): Facts {
    return this.openFacts().facts;
  }

  /** Only the page and the open work, for reading. It takes as long with thousands of facts as with few. */
  get factsAtHand(): Facts {
    const { facts, files } = this.openFacts();
    const excerpt = files.excerpt();
    return excerpt ? new Facts((name) => (name === 'page' ? files.text(name) : excerpt[name])) : facts;
  }

  liveFacts(which: 'all' | 'latest' = 'all'): Fact[] {
    return this.shown(this.tolerate(() => this.facts[which]()) ?? []).filter((fact) => isLive(fact, this.today));
  }

  /** Oldest first. */
  dates(): string[] {
    const unsaved = [...this.loadedDays].flatMap(([date, { day }]) => (day.changes.length > 0 ? date : []));
    return unique([...datesAmong(this.folder.list(DAYS)), ...unsaved]).sort();
  }

  /** All that can be read, oldest first. */
  days(): Day[] {
    return this.dates().flatMap((date) => this.dayIfReadable(date) ?? []);
  }

  /** The days that have a file, newest first. A teammate to the east may be in tomorrow. */
  *latestDates(): Generator<string> {
    for (let back = -1; back <= DAYS_PROBED; back++) {
      const date = addDays(this.today, -back);
      if (this.hasDay(date)) yield date;
    }
    const probedFrom = addDays(this.today, -DAYS_PROBED);
    for (const date of this.dates().reverse()) if (date < probedFrom) yield date;
  }

  private hasDay(date: string): boolean {
    return !!this.loadedDays.get(date)?.day.changes.length || !!this.tolerate(() => this.folder.stat(dayFile(date)));
  }

  /** As its file has it, or empty. Throws if the file cannot be read. */
  day(date: string): Day {
    const loaded = this.loadedDays.get(date);
    if (loaded) return loaded.day;
    const found = readMemoryFile(this.folder, dayFile(date));
    const day = new Day(date, found?.text);
    replayMissedChanges(this.folder, day);
    this.loadedDays.set(date, { day, found });
    return day;
  }

  /** Undefined if it is missing, or unreadable, which is a warning. */
  dayIfReadable(date: string): Day | undefined {
    return isDate(date) && this.hasDay(date) ? this.tolerate(() => this.day(date)) : undefined;
  }

  /**
   * The items of these days, oldest day first, safe to show. A line with a fact's id is that fact, and a fact of one of
   * these days is there even if its line is not, as in a clone that shares only facts.
   */
  itemsOn(dates: readonly string[], facts = this.tolerate(() => this.facts.on(dates))): Item[] {
    const unlogged = new Map(facts?.map((fact) => [fact.id, fact]));
    const lines = dates.flatMap((date) => this.dayIfReadable(date)?.items ?? []);
    const items = lines.map((line) => {
      // A person may have changed the date on a fact's own line.
      const mayStand = facts && line.isFact && isLive(line, this.today);
      const fact = unlogged.get(line.id) ?? (mayStand ? this.facts.get(line.id) : undefined);
      unlogged.delete(line.id);
      return withFact(line, fact);
    });
    return this.shown([...items, ...unlogged.values()].sort((a, b) => compareText(a.date, b.date)));
  }

  /** Every fact, and the items of these days, which are all read. Facts that were typed without a date come first. */
  allItems(latestDays = Infinity): Item[] {
    const facts = this.tolerate(() => this.facts.all());
    return this.itemsOn(this.dates().slice(-latestDays), facts);
  }

  /** Without what was forgotten, and with any secret masked that a person typed. */
  shown<Line extends Item>(items: readonly Line[]): Line[] {
    const forgotten = this.ledger.byId('forgotten');
    return items.flatMap((item) => {
      if (forgotten.has(item.id)) return [];
      if (!isHandEdited(item)) return item;
      // Together, since a private passage or a name and its value may span lines.
      const [text = '', ...body] = this.redact([item.text, item.body ?? []].flat().join('\n')).split('\n');
      return { ...item, text, body: body.join('\n') || undefined };
    });
  }

  tolerate<Result>(read: () => Result): Result | undefined {
    try {
      return read();
    } catch (error) {
      this.warn(asProblem(error));
      return undefined;
    }
  }

  warn(problem: Problem): void {
    if (!this.warnings.some(({ message }) => message === problem.message)) this.warnings.push(problem);
  }

  protected openFacts(): { facts: Facts; files: FactFiles } {
    if (this.loadedFacts) return this.loadedFacts;
    const files = new FactFiles(this.folder);
    // An editor may have saved an old buffer, with prose that was forgotten since.
    const isClean = (name: string): boolean => files.isUntouched || name === 'details';
    const read = (name: keyof FactTexts): string => files.text(name);
    const facts = new Facts((name) => (isClean(name) ? read(name) : withoutForgotten(read(name), this.ledger)));
    if (files.isLost) this.recoverFacts(facts);
    this.loadedFacts = { facts, files };
    return this.loadedFacts;
  }

  /** With a file and its copies gone, the diary still has each fact as it was first worded. */
  private recoverFacts(facts: Facts): void {
    const present = new Set(facts.all().map(({ id }) => id));
    const logged = this.days().flatMap((day) => day.matching(/ fact=1 /g));
    for (const line of logged) if (isLive(line, this.today) && !present.has(line.id)) facts.restore(line);
  }
}

/** A fact that is in neither file has ended. If its line does not say how, a person deleted it. */
export function withFact(line: Item, fact: Fact | undefined): Item {
  if (fact) return { ...line, ...fact, date: line.date, time: line.time };
  const saysHow = line.ticked || line.replacedBy || line.lapsed;
  return line.isFact && !saysHow ? { ...line, replacedBy: DROPPED } : line;
}
