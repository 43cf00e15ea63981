// One part of the index, on disk or in memory. It maps `<table> <term>` to postings, `<table> #<number>` to a document,
// `item <id>` to a fact, and `start <four letters>` to terms. Of the diary it holds words, and no sentences.
import type { Fact } from '../../core/facts/facts.ts';
import { type Item, turnOf, wordsOf } from '../../core/format/item.ts';
import type { MapFile } from './index-file.ts';
import { termCounter } from './terms.ts';

/** The tables, each with the usual length of its documents. `turns` has the source turns of each fact. */
const USUAL_LENGTH = { facts: 400, lines: 400, turns: 2000, sessions: 10_000 };
const TABLES = Object.keys(USUAL_LENGTH) as Table[];
const BM25 = { saturation: 1.2, lengthEffect: 0.75 };
/** Above every document's number, so that a score and a number sort as one value. */
const SCORE_UNIT = 2 ** 24;

export type Table = keyof typeof USUAL_LENGTH;
/** Named by the id of a fact, a line or a session. */
export type Document = Pick<Item, 'id' | 'date' | 'session'> & { isCurated?: boolean };
/** All that a segment needs to answer one question. */
export type Wanted = { terms: string[]; tables?: readonly Table[] };
type Draft = Document & { table: Table; words: string; item?: Item };
/** What a file was when it was read, and the range of its documents in each table. */
type Source = { version: string } & Partial<Record<Table, [start: number, end: number]>>;

function draftOf(table: Table, item: Item & Pick<Fact, 'when'>): Draft {
  const words = [wordsOf(item), ...(item.when ?? item.files ?? [])].join('\n');
  return { table, id: item.id, date: item.date, session: item.session, words, item };
}

function draftsOfDay(date: string, items: readonly Item[]): Draft[] {
  const turns: Record<string, string> = Object.create(null);
  const sessions = new Map<string, Draft>();
  const lines = items.map((item) => {
    const line = draftOf('lines', item);
    const { session: id = '', isFact, by } = item;
    const session = sessions.get(id) ?? { table: 'sessions', id, date, words: '' };
    const isCurated = session.isCurated || by === 'model';
    if (id) sessions.set(id, { ...session, words: `${session.words}${line.words}\n`, isCurated });
    if (!isFact) turns[turnOf(item.id)] = `${turns[turnOf(item.id)] ?? ''}${line.words}\n`;
    return line;
  });
  const sourced = items.flatMap(({ id, isFact, sources = [] }): Draft[] =>
    isFact ? [{ table: 'turns', id, date, words: sources.map((source) => turns[turnOf(source)]).join('') }] : [],
  );
  return [...lines, ...sourced, ...sessions.values()];
}

export class Segment {
  readonly contents: Record<string, Source>;
  /** How many documents of each table are in use. */
  readonly sizes = { facts: 0, lines: 0, turns: 0, sessions: 0 };
  /** All that was added, or has been read from the file. */
  readonly map = new Map<string, unknown>();
  private readonly used: Source[] = [];
  private readonly file?: MapFile;

  constructor(file?: MapFile) {
    this.file = file;
    this.contents = this.get('sources') ?? {};
    this.map.set('sources', this.contents);
  }

  get<Value>(key: string): Value | undefined {
    if (this.file && !this.map.has(key)) this.map.set(key, this.file.get(key));
    return this.map.get(key) as Value | undefined;
  }

  /** What is not a day of the diary is kept whole, among the facts. */
  add(name: string, version: string, items: readonly Item[], only?: Wanted): void {
    const drafts = /^\d/.test(name) ? draftsOfDay(name, items) : items.map((item) => draftOf('facts', item));
    const countTerms = termCounter(only?.terms);
    const source: Source = { version };
    for (const { table, words, item, ...document } of drafts) {
      if (only?.tables?.includes(table) === false) continue;
      const number = this.sizes[table]++;
      source[table] = [source[table]?.[0] ?? number, number + 1];
      this.map.set(`${table} #${number}`, document);
      if (table === 'facts') this.map.set(`item ${document.id}`, item);
      const norm = BM25.saturation * (1 - BM25.lengthEffect + (BM25.lengthEffect * words.length) / USUAL_LENGTH[table]);
      for (const [term, count] of countTerms(words)) {
        const weight = Math.ceil((100 * count * (BM25.saturation + 1)) / (count + norm));
        const isNew = this.listAt(`${table} ${term}`).push(number * 256 + weight) === 1;
        if (isNew && term.length > 4) this.listAt(`start ${term.slice(0, 4)}`).push(term);
      }
    }
    this.contents[name] = source;
    this.used.push(source);
  }

  /** Lets the documents of a stored file count. */
  use(name: string): void {
    const source = this.contents[name] ?? { version: '' };
    this.used.push(source);
    for (const table of TABLES) this.sizes[table] += (source[table]?.[1] ?? 0) - (source[table]?.[0] ?? 0);
  }

  /** For each document that has the term: its number times 256, plus the term's weight there in hundredths. */
  postingsOf(table: Table, term: string): number[] {
    return (this.sizes[table] > 0 && this.get<number[]>(`${table} ${term}`)) || [];
  }

  /** The best first, and among equals the one that was added last. */
  best(table: Table, weights: ReadonlyMap<string, number>, most: number): { score: number; read(): Document }[] {
    const ranges = this.used.map((source) => source[table]).filter((range) => range !== undefined);
    const scores = new Float64Array(Math.max(0, ...ranges.map((range) => range[1])));
    for (const [term, weight] of weights) addPostings(scores, this.postingsOf(table, term), weight);
    const values: number[] = [];
    for (const range of ranges) collectScored(scores, range[0], range[1], values);
    return Array.from(new Float64Array(values).sort().slice(-most).reverse(), (value) => ({
      score: Math.floor(value / SCORE_UNIT) / 100,
      read: () => this.get(`${table} #${value % SCORE_UNIT}`) as Document,
    }));
  }

  private listAt(key: string): unknown[] {
    if (!this.map.has(key)) this.map.set(key, []);
    return this.map.get(key) as unknown[];
  }
}

// These two loops stand alone, so that the engine can compile them quickly.
function addPostings(scores: Float64Array, postings: readonly number[], weight: number): void {
  for (let at = 0; at < postings.length; at++)
    (scores[(postings[at] as number) >> 8] as number) += weight * ((postings[at] as number) & 255);
}

function collectScored(scores: Float64Array, start: number, end: number, values: number[]): void {
  for (let at = start; at < end; at++) if (scores[at]) values.push(Math.ceil(scores[at] as number) * SCORE_UNIT + at);
}
