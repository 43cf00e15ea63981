// The inverted index on disk, as 32-bit words: header, days, shapes, a hash table of terms, postings.
// Every part carries a checksum, so a reader can trust the few parts that it reads without reading the rest.
// The days are written twice instead, because comparing is far quicker than summing.
import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import type { Folder } from '../../core/store/folder.ts';
import { LOCAL } from '../../core/store/layout.ts';
import { DayTable, type IndexedDay } from './day-table.ts';

export const INDEX_FILE = `${LOCAL.cache}/search-index`;

const FORMAT = 0xca770004;
const HEADER_WORDS = 5;
/** A term's hash; the number, place and checksum of its postings; the slot's own checksum. */
const SLOT_WORDS = 5;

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

/** Postings vouch for the shapes of their entries too, so that nobody has to check all shapes to use a few. */
function postingsChecksum(holders: ArrayLike<number>, shapes: ArrayLike<number>): number {
  let sum = 1;
  for (let at = 0; at < holders.length; at++) {
    const entry = holders[at] as number;
    sum = Math.imul(Math.imul(sum ^ entry, 0x01000193) ^ (shapes[entry] as number), 0x01000193);
    sum ^= sum >>> 15;
  }
  return sum >>> 0;
}

export function encodeIndex({ days, shapes, postings }: IndexContent): Uint8Array {
  const dayTable = DayTable.encode(days);
  const slots = Math.ceil(postings.size * 1.5) + 1;
  const shapesAt = HEADER_WORDS + 2 * dayTable.length;
  const slotsAt = shapesAt + shapes.length;
  let end = slotsAt + slots * SLOT_WORDS;
  const words = new Uint32Array([...postings.values()].reduce((sum, { length }) => sum + length, end));
  const sumOf = (from: number, length: number, seed = 0): number => checksum(words.subarray(from, from + length), seed);
  words.set(dayTable, HEADER_WORDS);
  words.set(dayTable, HEADER_WORDS + dayTable.length);
  words.set(shapes, shapesAt);
  for (const [hash, holders] of postings) {
    let slot = hash % slots;
    while (words[slotsAt + slot * SLOT_WORDS + 1] !== 0) slot = (slot + 1) % slots;
    words.set(holders, end);
    words.set([hash, holders.length, end, postingsChecksum(holders, shapes)], slotsAt + slot * SLOT_WORDS);
    end += holders.length;
  }
  for (let slot = 0, at = slotsAt; slot < slots; slot++, at += SLOT_WORDS) words[at + 4] = sumOf(at, 4, slot);
  words.set([FORMAT, days.length, shapes.length, slots]);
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

export class IndexReader {
  readonly days: DayTable;
  private readonly descriptor: number;
  private readonly size: number;
  private readonly shapeList: { at: number; length: number };
  private loadedShapes?: Uint32Array;
  private readonly table: { at: number; slots: number };

  constructor(descriptor: number) {
    this.descriptor = descriptor;
    this.size = fstatSync(descriptor).size / 4;
    const header = this.read(0, HEADER_WORDS);
    const [format, days = 0, entries = 0, slots = 0, sum] = header;
    check(format === FORMAT && sum === checksum(header.subarray(0, -1)));
    const dayWords = DayTable.wordsFor(days);
    const [dayTable, again] = [this.read(HEADER_WORDS, dayWords), this.read(HEADER_WORDS + dayWords, dayWords)];
    check(Buffer.from(dayTable.buffer).equals(Buffer.from(again.buffer)));
    this.days = new DayTable(dayTable, days);
    check(this.days.firstEntryOf(days) === entries);
    this.shapeList = { at: HEADER_WORDS + 2 * dayWords, length: entries };
    this.table = { at: this.shapeList.at + entries, slots };
  }

  /** Only those of entries that `lookUp` has listed are known to be sound. */
  shapes(): Uint32Array {
    this.loadedShapes ??= this.read(this.shapeList.at, this.shapeList.length);
    return this.loadedShapes;
  }

  /** How many entries hold a term, and which, unless they are more than `most`. */
  lookUp(hash: number, most: number): { count: number; holders?: Uint32Array } {
    const { at, slots } = this.table;
    for (let tries = 0; tries < slots; tries++) {
      const slot = (hash + tries) % slots;
      const [stored, count = 0, from = 0, sum] = checkedSlot(this.read(at + slot * SLOT_WORDS, SLOT_WORDS), slot);
      if (count === 0) break;
      if (stored === hash)
        return { count, holders: count > most ? undefined : this.checked(this.read(from, count), sum) };
    }
    return { count: 0 };
  }

  content(): IndexContent {
    const words = this.read(0, this.size);
    const postings: IndexContent['postings'] = new Map();
    for (let slot = 0, at = this.table.at; slot < this.table.slots; slot++, at += SLOT_WORDS) {
      const [hash = 0, count = 0, from = 0, sum] = checkedSlot(words.subarray(at, at + SLOT_WORDS), slot);
      if (count > 0) postings.set(hash, this.checked(words.subarray(from, from + count), sum));
    }
    return { days: this.days.toList(), shapes: this.shapes(), postings };
  }

  private read(from: number, length: number): Uint32Array {
    check(from + length <= this.size);
    const words = new Uint32Array(length);
    readSync(this.descriptor, words, 0, words.byteLength, from * 4);
    return words;
  }

  private checked(holders: Uint32Array, sum: number | undefined): Uint32Array {
    check(postingsChecksum(holders, this.shapes()) === sum);
    return holders;
  }
}

function checkedSlot(words: Uint32Array, slot: number): Uint32Array {
  check(checksum(words.subarray(0, 4), slot) === words[4]);
  return words;
}
