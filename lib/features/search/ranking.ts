// Answers one question from the index. Files that have changed since they were indexed are read in its place.
import type { Fact } from '../../core/facts/facts.ts';
import type { Item } from '../../core/format/item.ts';
import type { Store } from '../../core/store/store.ts';
import { ifPossible } from '../../core/store/system.ts';
import { addDays } from '../../core/text/time.ts';
import { INDEX_FOLDER, type MapFile, openMap } from './index-file.ts';
import { isFactFile, itemsIn, measureSource, sourcesBySegment } from './refresh.ts';
import { type Document, Segment, type Table, type Wanted } from './segment.ts';

/** What the turns or the session around a match add to its score. */
const CONTEXT_SHARE = 0.25;
/** A hook checks only this many days for changes, and reads only this many changed bytes. The worker does the rest. */
const HURRIED = { days: 7, bytes: 32_000 };

interface Question extends Wanted {
  isHurried?: boolean;
  /** Which days of the diary count. */
  hasDate?(date: string): boolean;
  /** To be ranked among the facts. */
  extra?: Item[];
}

/** A score of 1 is about what one word earns that nothing else has. */
export type Match = Document & { table: Table; score: number };

/** Age only breaks ties. */
export const byScore = (a: Match, b: Match): number => b.score - a.score || (a.date < b.date ? 1 : -1);

/** An index that turns out to be damaged is deleted, and the question is answered without it. */
export function withRanking<Result>(store: Store, question: Question, use: (ranking: Ranking) => Result): Result {
  const files = new Map<string, MapFile | undefined>();
  const open = (name: string): MapFile | undefined => files.set(name, openMap(store.folder, name)).get(name);
  try {
    return use(new Ranking(store, question, open));
  } catch {
    ifPossible(() => store.folder.remove(INDEX_FOLDER));
    return use(new Ranking(store, question));
  } finally {
    for (const file of files.values()) file?.close();
  }
}

export class Ranking {
  terms: string[];
  /** The files that the index does not have as they are now. What a hook had no time to read matches by its old words. */
  readonly outdated = new Map<string, { size: number; isRead: boolean }>();
  private readonly store: Store;
  /** What was just read, then the facts, then the diary from the latest quarter back. */
  private readonly segments: Segment[];

  constructor(store: Store, question: Question, open?: (name: string) => MapFile | undefined) {
    const { terms, isHurried, hasDate, extra = [] } = question;
    const fresh = new Segment();
    this.store = store;
    this.terms = terms;
    this.segments = [fresh];
    const checkedFrom = isHurried ? addDays(store.today, -HURRIED.days) : '';
    let room = isHurried ? HURRIED.bytes : Infinity;
    for (const [name, sources] of sourcesBySegment(store)) {
      const segment = new Segment(open?.(name));
      this.segments.push(segment);
      for (const source of sources.filter((each) => isFactFile(each) || hasDate?.(each) !== false)) {
        const indexed = segment.contents[source]?.version;
        const found = indexed && source < checkedFrom ? undefined : measureSource(store, source);
        const isOutdated = found && found.version !== indexed;
        const isRead = !!isOutdated && found.size <= room;
        if (isOutdated) this.outdated.set(source, { size: found.size, isRead });
        if (isRead) room -= found.size;
        else segment.use(source);
      }
    }
    for (const [source, { isRead }] of [...this.outdated].reverse())
      if (isRead) fresh.add(source, '', itemsIn(store, source) ?? [], question);
    fresh.add('extra', '', extra, question);
  }

  /** By BM25. The scores of two tables compare if one table judges how rare each word is. */
  best(table: Table, most: number, judge = table, among = this.segments): Match[] {
    const total = this.segments.reduce((sum, segment) => sum + segment.sizes[judge], 0);
    const rarity = (holders: number): number => Math.log(1 + (Math.max(0, total - holders) + 0.5) / (holders + 0.5));
    const holdersOf = (term: string): number =>
      this.segments.reduce((sum, segment) => sum + segment.postingsOf(judge, term).length, 0);
    const weights = new Map(this.terms.map((term) => [term, rarity(holdersOf(term) || 1) / rarity(1)]));
    const found = among.flatMap((segment) => segment.best(table, weights, most)).sort((a, b) => b.score - a.score);
    return found.slice(0, most).map(({ score, read }) => ({ ...read(), table, score }));
  }

  /** Those of these items that match, the best first. */
  order<Each extends Item>(items: readonly Each[], judge: Table): Each[] {
    const segment = new Segment();
    const numbered = items.map((item, index) => ({ ...item, id: `${index}` }));
    segment.add('items', '', numbered, { terms: this.terms });
    return this.best('facts', items.length, judge, [segment]).map(({ id }) => items[Number(id)] as Each);
  }

  /** With a share of the score of their source turns, which is enough for a fact to match. */
  facts(most: number, judge: Table = 'facts'): Match[] {
    const matches = new Map(this.best('facts', most, judge).map((match) => [match.id, match]));
    for (const turns of this.best('turns', most))
      matches.set(turns.id, { ...turns, score: (matches.get(turns.id)?.score ?? 0) + CONTEXT_SHARE * turns.score });
    return [...matches.values()].sort(byScore);
  }

  /** With a share of the score of their session: people describe a problem in words that the line which settled it lacks. */
  lines(most: number): Match[] {
    const sessions = new Map(this.best('sessions', most).map(({ id, date, score }) => [date + id, score]));
    const shareOf = ({ date, session }: Match): number => CONTEXT_SHARE * (sessions.get(date + session) ?? 0);
    return this.best('lines', most).map((line) => ({ ...line, score: line.score + shareOf(line) }));
  }

  /** A fact, a paragraph among the facts or one of the extras, if it is still there. Safe to show. */
  itemOf(id: string): (Item & Partial<Fact>) | undefined {
    const { store } = this;
    const [fresh, stored] = this.segments.slice(0, 2).map((segment) => segment.get<Fact>(`item ${id}`));
    const isOutdated = stored && this.outdated.has(stored.file);
    const item = fresh ?? (isOutdated ? store.tolerate(() => store.facts.get(id)) : stored);
    return item && store.shown([item])[0];
  }

  /** The terms in memory that begin with the question's: `authentication` for `auth`. */
  longerTerms(): string[] {
    const starting = (term: string): string[] =>
      this.segments.flatMap((segment) => segment.get<string[]>(`start ${term.slice(0, 4)}`) ?? []);
    return this.terms.flatMap((term) => starting(term).filter((longer) => longer.startsWith(term)));
  }
}
