// The index: the files that it covers, bringing it up to date, and answering a question from it.
import { closeSync, openSync } from 'node:fs';
import { FACT_FILES, type Fact, type FactFile, splitRecentWork } from '#facts';
import { type Item, proseItems } from '#format';
import { FACT_FILE_NAMES, type Project, readMemoryFile, Store } from '#store';
import { DAYS, datesAmong, dayFile, FACT_DETAILS, type Folder, LEDGER, LOCAL, versionOf } from '#system';
import { addDays, groupBy, hash32, ifPossible } from '#text';
import { type Document, Segment, startKey, type Table } from './segment.ts';

/** Its number rises with any change to the terms or the layout. */
const INDEX_FOLDER = `${LOCAL.cache}/search-1`;

const isFactFile = (source: string): source is FactFile => source === 'page' || source === 'rest';

/** The facts make one segment, and so does each quarter of the diary, so that a change rebuilds little. Newest first. */
function sourcesBySegment(store: Store): Map<string, string[]> {
  const dates = store.tolerate(() => datesAmong(store.folder.list(DAYS)).reverse()) ?? [];
  const quarterOf = (date: string): string => `${date.slice(0, 4)}-${Math.ceil(Number(date.slice(5, 7)) / 3)}`;
  return new Map([['facts', [...FACT_FILES]], ...groupBy(dates, quarterOf)]);
}

function measureSource(store: Store, source: string): { version: string; size: number } {
  const name = isFactFile(source) ? FACT_FILE_NAMES[source] : dayFile(source);
  const stats = store.tolerate(() => store.folder.stat(name));
  const size = stats?.size ?? 0;
  if (!isFactFile(source)) return { size, version: versionOf(stats) };
  // Recent work changes with every turn, and is not indexed.
  const pageHash = (): number => hash32(splitRecentWork(readMemoryFile(store.folder, name)?.text ?? '').page);
  const own = source === 'page' ? store.tolerate(pageHash) : versionOf(stats);
  return { size, version: `${own} ${versionOf(store.tolerate(() => store.folder.stat(FACT_DETAILS)))}` };
}

/** Its lines and the prose that a person typed among them, safe to show. Undefined if it cannot be read. */
export const itemsIn = (store: Store, source: string): Item[] | undefined =>
  store.tolerate(() => {
    const day = isFactFile(source) ? undefined : store.day(source);
    if (day) return store.shown([...day.items, ...proseItems(day.sheet, source, store.redact)]);
    const [facts, file] = [source === 'page' ? store.factsAtHand : store.facts, source as FactFile];
    const prose = proseItems(facts.sheet(file), '', store.redact).map((item) => ({ ...item, file }));
    // A fact's raw line is not redacted.
    return store.shown([...facts.in(file).map((fact) => ({ ...fact, raw: '' })), ...prose]);
  });

/** An index that turns out to be damaged is deleted, and `use` runs again without it. */
export function withSegments<Result>(folder: Folder, use: (open: (name: string) => Segment) => Result): Result {
  const files: (number | undefined)[] = [];
  try {
    return use((name) => {
      files.push(ifPossible(() => openSync(folder.path(`${INDEX_FOLDER}/${name}`), 'r')));
      return new Segment(files.at(-1));
    });
  } catch {
    ifPossible(() => folder.remove(INDEX_FOLDER));
    return use(() => new Segment());
  } finally {
    for (const file of files) if (file) closeSync(file);
  }
}

/** Search works without an index, so one that cannot be written is no failure. */
export function refreshIndex({ memory: folder }: Project): void {
  // A project that has been removed meanwhile must not be made again.
  const locked = <Result>(work: () => Result) => ifPossible(() => folder.stat('') && folder.transact(work));
  // Forgetting writes the ledger under the lock, so its words cannot come back through an index that was begun before.
  const ledgerVersion = (): string => (folder.stat(LOCAL.forgetting) ? '' : `at ${versionOf(folder.stat(LEDGER))}`);
  for (const [name, sources] of sourcesBySegment(new Store(folder))) {
    const [store, segment] = [new Store(folder), new Segment()];
    const versions = sources.reverse().map((source) => measureSource(store, source).version);
    const stored = withSegments(folder, (open) => Object.values(open(name).sources).map(({ version }) => version));
    const before = stored.join() !== versions.join() && locked(ledgerVersion);
    if (!before) continue;
    for (const [index, source] of sources.entries()) {
      const items = itemsIn(store, source);
      if (items) segment.add(source, items, versions[index]);
    }
    const bytes = segment.encode();
    locked(() => before === ledgerVersion() && folder.write(`${INDEX_FOLDER}/${name}`, bytes));
  }
}

/** What the turns or the session around a match add to its score. */
const CONTEXT_SHARE = 0.25;
/** A hook checks only this many days for changes, and reads only this many changed bytes. The worker does the rest. */
const HURRIED = { days: 7, bytes: 32_000 };

/** `hasDate` says which days of the diary count. `extra` is ranked among the facts. */
type Question = { terms: string[]; isHurried?: boolean; hasDate?(date: string): boolean; extra?: Item[] };
/** A score of 1 is about what one word earns that nothing else has. */
export type Match = Document & { score: number };

export const byScore = (a: Match, b: Match): number => b.score - a.score || (a.date < b.date ? 1 : -1);

/** Files that have changed since they were indexed are read in the index's place. */
export class Ranking {
  /** The files that the index does not have as they are now. What a hook had no time to read matches by its old words. */
  readonly outdated = new Map<string, { size: number; isRead: boolean }>();
  /** What was just read, then the facts, then the diary from the latest quarter back. */
  private readonly segments: Segment[];

  constructor(
    private readonly store: Store,
    private readonly question: Question,
    open: (name: string) => Segment,
  ) {
    const { terms, isHurried, hasDate, extra = [] } = question;
    const fresh = new Segment(undefined, terms);
    const checkedFrom = isHurried ? addDays(store.today, -HURRIED.days) : '';
    let room = isHurried ? HURRIED.bytes : Infinity;
    const stored = Array.from(sourcesBySegment(store), ([name, sources]) => {
      const segment = open(name);
      for (const source of sources) {
        const indexed = segment.sources[source]?.version;
        const isWanted = isFactFile(source) || hasDate?.(source) !== false;
        const found = isWanted && (!indexed || source >= checkedFrom) ? measureSource(store, source) : undefined;
        const isOutdated = found && found.version !== indexed;
        const isRead = !!isOutdated && found.size <= room;
        if (isOutdated) this.outdated.set(source, { size: found.size, isRead });
        if (isRead) room -= found.size;
        if (isRead || !isWanted) segment.masked.push(source);
      }
      return segment;
    });
    for (const [name, { isRead }] of [...this.outdated].reverse())
      if (isRead) fresh.add(name, itemsIn(store, name) ?? []);
    fresh.add('extra', extra);
    this.segments = [fresh, ...stored];
  }

  /** By BM25. The scores of two tables compare if one table judges how rare each word is. */
  best(table: Table, most: number, judge = table, among = this.segments): Match[] {
    const total = this.segments.reduce((sum, { sizes }) => sum + sizes[judge], 0);
    const rarity = (holders: number): number => Math.log(1 + (Math.max(0, total - holders) + 0.5) / (holders + 0.5));
    const holdersOf = (term: string): number =>
      this.segments.reduce((sum, each) => sum + each.postingsOf(judge, term).length, 0);
    const weights = new Map(this.question.terms.map((term) => [term, rarity(holdersOf(term) || 1) / rarity(1)]));
    const found = among.flatMap((segment) => segment.best(table, weights, most)).sort((a, b) => b.score - a.score);
    return found.slice(0, most).map(({ score, read }) => ({ ...read(), score }));
  }

  /** Those of these items that match, the best first. Their ids must differ. */
  order(items: readonly Item[], judge: Table): Item[] {
    const segment = new Segment(undefined, this.question.terms);
    segment.add('items', items);
    const matches = this.best('facts', items.length, judge, [segment]);
    return matches.map(({ id }) => segment.get(`item ${id}`) as Item);
  }

  /** With a share of the score of their source turns, which is enough for a fact to match. */
  facts(most: number, judge: Table = 'facts'): Match[] {
    const matches = new Map(this.best('facts', most, judge).map((match) => [match.id, match]));
    for (const turns of this.best('turns', most))
      matches.set(turns.id, { ...turns, score: (matches.get(turns.id)?.score ?? 0) + CONTEXT_SHARE * turns.score });
    return [...matches.values()].sort(byScore);
  }

  /** With a share of their session's score: people describe a problem in words that the line which settled it lacks. */
  lines(most: number): Match[] {
    const sessions = new Map(this.best('sessions', most).map(({ id, date, score }) => [date + id, score]));
    const shareOf = ({ date, session }: Match): number => CONTEXT_SHARE * (sessions.get(date + session) ?? 0);
    return this.best('lines', most).map((line) => ({ ...line, score: line.score + shareOf(line) }));
  }

  /** A fact, a paragraph among the facts or one of the extras, if it is still there. Safe to show. */
  itemOf(id: string): (Item & Partial<Fact>) | undefined {
    const [fresh, stored] = this.segments.slice(0, 2).map((segment) => segment.get<Fact>(`item ${id}`));
    const isOutdated = stored && this.outdated.has(stored.file);
    const item = fresh ?? (isOutdated ? this.store.tolerate(() => this.store.facts.get(id)) : stored);
    return item && this.store.shown([item])[0];
  }

  /** Asks instead for the terms in memory that begin with the question's: `authentication` for `auth`. */
  completeTerms(): void {
    const startingLike = (term: string) => this.segments.flatMap((it) => it.get<string[]>(startKey(term)) ?? []);
    this.question.terms = this.question.terms.flatMap((term) => startingLike(term).filter((it) => it.startsWith(term)));
  }
}
