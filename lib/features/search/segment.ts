// One part of the index: a map of `<table> <term>` to postings, `#<number>` to a document, `item <id>` to a fact, and
// `start <four letters>` to terms. Its file has a count of buckets, their offsets, and then the buckets, each a JSON
// list of keys and values, so that a reader parses only what it asks for.
import { readSync } from 'node:fs';
import type { Fact } from '#facts';
import { type Item, turnOf, wordsOf } from '#format';
import { countTerms, hash32 } from '#text';

/** The tables, each with the usual length of its documents. `turns` has the source turns of each fact. */
const USUAL_LENGTH = { facts: 400, lines: 400, turns: 2000, sessions: 10_000 };
const BM25 = { saturation: 1.2, lengthEffect: 0.75 };
/** Above every document's number, so that a score and a number sort as one value. */
const SCORE_UNIT = 2 ** 24;

export type Table = keyof typeof USUAL_LENGTH;
/** Named by the id of a fact, a line or a session. */
export type Document = Pick<Item, 'id' | 'date' | 'session'> & { table: Table; isCurated?: boolean };

export const startKey = (term: string): string => `start ${term.slice(0, 4)}`;
const searchedWords = (item: Item & Pick<Fact, 'when'>): string =>
  `${wordsOf(item)}\n${(item.when ?? item.files ?? []).join(' ')}\n`;

function readAt<Bytes extends Buffer | Uint32Array>(file: number, bytes: Bytes, position: number): Bytes {
  if (readSync(file, bytes, 0, bytes.byteLength, position) < bytes.byteLength) throw new Error('The index ends early.');
  return bytes;
}

export class Segment {
  private readonly map = new Map<string, unknown>();
  private readonly buckets: number;
  readonly sizes: Record<Table | 'all', number>;
  readonly sources: Record<string, { version: string; start: number; end: number }>;
  readonly masked: string[] = [];

  /** Reading a damaged file throws. With `wanted`, only those terms need be added. */
  constructor(
    private readonly file?: number,
    private readonly wanted?: readonly string[],
  ) {
    this.buckets = file ? (readAt(file, new Uint32Array(1), 0)[0] ?? 0) : 0;
    this.sizes = this.get('sizes') ?? { all: 0, facts: 0, lines: 0, turns: 0, sessions: 0 };
    this.sources = this.get('sources') ?? {};
  }

  get<Value>(key: string): Value | undefined {
    if (!this.file || this.map.has(key)) return this.map.get(key) as Value;
    const [start = 0, end = 0] = readAt(this.file, new Uint32Array(2), 4 * (1 + (hash32(key) % this.buckets)));
    const bucket: unknown[] = JSON.parse(readAt(this.file, Buffer.allocUnsafe(end - start), start).toString());
    return this.map.set(key, bucket.includes(key) ? bucket[bucket.indexOf(key) + 1] : undefined).get(key) as Value;
  }

  /** For each document that has the term: its number times 256, plus the term's weight there in hundredths. */
  postingsOf(table: Table, term: string): number[] {
    return (this.sizes[table] > 0 && this.get<number[]>(`${table} ${term}`)) || [];
  }

  /** The best first, and among equals the one that was added last. */
  best(table: Table, weights: ReadonlyMap<string, number>, most: number): { score: number; read(): Document }[] {
    const scores = new Float64Array(this.sizes.all);
    for (const { start, end } of this.masked.flatMap((name) => this.sources[name] ?? [])) scores.fill(-1, start, end);
    const met: number[] = [];
    for (const [term, weight] of weights) addPostings(scores, met, this.postingsOf(table, term), weight);
    const values = new Float64Array(met.map((number) => Math.ceil(scores[number] ?? 0) * SCORE_UNIT + number));
    return Array.from(values.sort().slice(-most).reverse(), (value) => ({
      score: Math.floor(value / SCORE_UNIT) / 100,
      read: () => this.get(`#${value % SCORE_UNIT}`) as Document,
    }));
  }

  /** What is not a day of the diary is kept whole, among the facts. */
  add(source: string, items: readonly Item[], version = ''): void {
    const start = this.sizes.all;
    if (/^\d/.test(source)) this.addDay(source, items);
    else
      for (const item of items) {
        this.map.set(`item ${item.id}`, item);
        this.addDocument({ table: 'facts', id: item.id, date: item.date }, searchedWords(item));
      }
    this.sources[source] = { version, start, end: this.sizes.all };
  }

  encode(): Buffer {
    this.map.set('sizes', this.sizes).set('sources', this.sources);
    const buckets = Array.from({ length: Math.ceil(this.map.size / 4) }, (): unknown[] => []);
    for (const [key, value] of this.map) buckets[hash32(key) % buckets.length]?.push(key, value);
    const encoded = buckets.map((bucket) => Buffer.from(JSON.stringify(bucket)));
    const offsets = [4 * (buckets.length + 2)];
    for (const bucket of encoded) offsets.push((offsets.at(-1) ?? 0) + bucket.length);
    return Buffer.concat([Buffer.from(Uint32Array.from([buckets.length, ...offsets]).buffer), ...encoded]);
  }

  private addDay(date: string, items: readonly Item[]): void {
    const [turns, sessions] = [new Map<string, string>(), new Map<string, string>()];
    for (const item of items) {
      const [{ id, session, isFact }, words] = [item, searchedWords(item)];
      this.addDocument({ table: 'lines', id, date, session }, words);
      if (!isFact) turns.set(turnOf(id), (turns.get(turnOf(id)) ?? '') + words);
      if (session) sessions.set(session, (sessions.get(session) ?? '') + words);
    }
    const wordsOfTurn = (source: string): string => turns.get(turnOf(source)) ?? '';
    for (const { id, isFact, sources = [] } of items)
      if (isFact) this.addDocument({ table: 'turns', id, date }, sources.map(wordsOfTurn).join(''));
    const curated = new Set(items.map(({ by, session }) => by === 'model' && session));
    for (const [id, words] of sessions)
      this.addDocument({ table: 'sessions', id, date, isCurated: curated.has(id) }, words);
  }

  private addDocument(document: Document, words: string): void {
    const { table } = document;
    const listAt = (key: string): unknown[] => (this.map.get(key) ?? this.map.set(key, []).get(key)) as unknown[];
    const norm = BM25.saturation * (1 - BM25.lengthEffect + (BM25.lengthEffect * words.length) / USUAL_LENGTH[table]);
    for (const [term, count] of countTerms(words, this.wanted)) {
      const weight = Math.ceil((100 * count * (BM25.saturation + 1)) / (count + norm));
      const isNew = listAt(`${table} ${term}`).push(this.sizes.all * 256 + weight) === 1;
      if (isNew && term.length > 4) listAt(startKey(term)).push(term);
    }
    this.map.set(`#${this.sizes.all++}`, document);
    this.sizes[table]++;
  }
}

/** It stands alone so that the engine can compile it quickly. A negative score is that of a masked document. */
function addPostings(scores: Float64Array, met: number[], postings: readonly number[], weight: number): void {
  for (let at = 0; at < postings.length; at++) {
    const posting = postings[at] as number;
    const score = scores[posting >> 8] as number;
    if (score === 0) met.push(posting >> 8);
    if (score >= 0) scores[posting >> 8] = score + weight * (posting & 255);
  }
}
