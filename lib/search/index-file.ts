// The inverted index on disk, as 32-bit words: header, days, shapes, a hash table of terms, postings.
// Every part carries a checksum, so a reader can trust the few parts that it reads without reading the rest.
import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import type { Folder } from '../store/folder.ts';
import { LOCAL } from '../store/layout.ts';

export const INDEX_FILE = `${LOCAL.cache}/search-index`;

const FORMAT = 0xca770002;
const HEADER_WORDS = 7;
/** A term's hash; the number, place and checksum of its postings; the slot's own checksum. */
const SLOT_WORDS = 5;

/** Entries are numbered through all days, in this order. */
export interface IndexedDay {
  date: string;
  version: string;
  entries: number;
}

export interface IndexContent {
  days: IndexedDay[];
  shapes: ArrayLike<number>;
  /** The entries that hold each term, by the term's hash. */
  postings: Map<number, ArrayLike<number>>;
}

function checksum(words: Uint32Array, seed = 0): number {
  let sum = seed + 1;
  for (let at = 0; at < words.length; at++) {
    sum = Math.imul(sum ^ (words[at] as number), 0x01000193);
    sum ^= sum >>> 15;
  }
  return sum >>> 0;
}

export function encodeIndex({ days, shapes, postings }: IndexContent): Uint8Array {
  const dayList = JSON.stringify(days);
  const dayWords = Math.ceil(dayList.length / 4);
  const slots = Math.ceil(postings.size * 1.5) + 1;
  const shapesAt = HEADER_WORDS + dayWords;
  const slotsAt = shapesAt + shapes.length;
  let end = slotsAt + slots * SLOT_WORDS;
  const words = new Uint32Array([...postings.values()].reduce((sum, { length }) => sum + length, end));
  const sumOf = (from: number, length: number, seed = 0): number => checksum(words.subarray(from, from + length), seed);
  Buffer.from(words.buffer).write(dayList.padEnd(dayWords * 4), HEADER_WORDS * 4, 'latin1');
  words.set(shapes, shapesAt);
  for (const [hash, holders] of postings) {
    let slot = hash % slots;
    while (words[slotsAt + slot * SLOT_WORDS + 1] !== 0) slot = (slot + 1) % slots;
    words.set(holders, end);
    words.set([hash, holders.length, end, sumOf(end, holders.length)], slotsAt + slot * SLOT_WORDS);
    end += holders.length;
  }
  for (let slot = 0, at = slotsAt; slot < slots; slot++, at += SLOT_WORDS) words[at + 4] = sumOf(at, 4, slot);
  words.set([FORMAT, dayWords, sumOf(HEADER_WORDS, dayWords), shapes.length, sumOf(shapesAt, shapes.length), slots]);
  words[HEADER_WORDS - 1] = sumOf(0, HEADER_WORDS - 1);
  return new Uint8Array(words.buffer);
}

/** Runs `use` on the index. Undefined if there is none, or if any part that was read is damaged. */
export function withIndex<Result>(folder: Folder, use: (index: IndexReader) => Result): Result | undefined {
  let descriptor: number | undefined;
  try {
    if (!folder.stat(INDEX_FILE)?.isFile()) return undefined;
    descriptor = openSync(folder.path(INDEX_FILE), 'r');
    return use(new IndexReader(descriptor));
  } catch {
    return undefined;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

function check(isSound: boolean): void {
  if (!isSound) throw new Error('The search index is damaged');
}

/** One search asks the index several times, and this is the one large part that each time needs. */
let lastShapes: { sum: number; words: Uint32Array } | undefined;

export class IndexReader {
  readonly days: IndexedDay[];
  private readonly descriptor: number;
  private readonly size: number;
  private readonly shapeList: { at: number; length: number; sum: number };
  private readonly table: { at: number; slots: number };

  constructor(descriptor: number) {
    this.descriptor = descriptor;
    this.size = fstatSync(descriptor).size / 4;
    const header = this.read(0, HEADER_WORDS);
    const [format, dayWords = 0, daySum, entries = 0, shapeSum = 0, slots = 0, sum] = header;
    check(format === FORMAT && sum === checksum(header.subarray(0, -1)));
    this.days = JSON.parse(Buffer.from(this.readChecked(HEADER_WORDS, dayWords, daySum).buffer).toString('latin1'));
    this.shapeList = { at: HEADER_WORDS + dayWords, length: entries, sum: shapeSum };
    this.table = { at: this.shapeList.at + entries, slots };
  }

  shapes(): Uint32Array {
    const { at, length, sum } = this.shapeList;
    if (lastShapes?.sum !== sum) lastShapes = { sum, words: this.readChecked(at, length, sum) };
    return lastShapes.words;
  }

  /** How many entries hold a term, and which, unless they are more than `most`. */
  lookUp(hash: number, most: number): { count: number; holders?: Uint32Array } {
    const { at, slots } = this.table;
    for (let tries = 0; tries < slots; tries++) {
      const slot = (hash + tries) % slots;
      const [stored, count = 0, from = 0, sum] = checkedSlot(this.read(at + slot * SLOT_WORDS, SLOT_WORDS), slot);
      if (count === 0) break;
      if (stored === hash) return { count, holders: count > most ? undefined : this.readChecked(from, count, sum) };
    }
    return { count: 0 };
  }

  content(): IndexContent {
    const words = this.read(0, this.size);
    const postings: IndexContent['postings'] = new Map();
    for (let slot = 0, at = this.table.at; slot < this.table.slots; slot++, at += SLOT_WORDS) {
      const [hash = 0, count = 0, from = 0, sum] = checkedSlot(words.subarray(at, at + SLOT_WORDS), slot);
      if (count === 0) continue;
      const holders = words.subarray(from, from + count);
      check(checksum(holders) === sum);
      postings.set(hash, holders);
    }
    return {
      days: this.days,
      shapes: this.readChecked(this.shapeList.at, this.shapeList.length, this.shapeList.sum),
      postings,
    };
  }

  private read(from: number, length: number): Uint32Array {
    check(from + length <= this.size);
    const words = new Uint32Array(length);
    readSync(this.descriptor, words, 0, words.byteLength, from * 4);
    return words;
  }

  private readChecked(from: number, length: number, sum: number | undefined): Uint32Array {
    const words = this.read(from, length);
    check(checksum(words) === sum);
    return words;
  }
}

function checkedSlot(words: Uint32Array, slot: number): Uint32Array {
  check(checksum(words.subarray(0, 4), slot) === words[4]);
  return words;
}
