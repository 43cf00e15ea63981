// The index on disk: a hash table of lists of 32-bit numbers. A reader takes only the lists that it needs, so each
// slot and each list has a checksum of its own.
import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import type { Folder } from '../../core/store/folder.ts';
import { LOCAL } from '../../core/store/layout.ts';

export const INDEX_FILE = `${LOCAL.cache}/search-index`;

/** An index with any other number here is rebuilt. */
const FORMAT = 0x0a770007;
/** The format, the number of slots, and a checksum. */
const HEADER = 3;
/** A key; the length, place and checksum of its list; and the slot's own checksum. */
const SLOT = 5;

export type Lists = Map<number, ArrayLike<number>>;

function checksum(numbers: ArrayLike<number>, seed = 0): number {
  let sum = seed + 1;
  for (let at = 0; at < numbers.length; at++) {
    sum = Math.imul(sum ^ (numbers[at] as number), 0x01000193);
    sum ^= sum >>> 15;
  }
  return sum;
}

export function encodeIndex(lists: Lists): Uint8Array {
  const slots = 2 * lists.size + 1;
  let end = HEADER + slots * SLOT;
  const file = new Int32Array([...lists.values()].reduce((sum, { length }) => sum + length, end));
  file.set([FORMAT, slots, checksum([slots])]);
  for (const [key, list] of lists) {
    if (list.length === 0) continue;
    let slot = key % slots;
    while (file[HEADER + slot * SLOT + 1] !== 0) slot = (slot + 1) % slots;
    file.set([key, list.length, end, checksum(list)], HEADER + slot * SLOT);
    file.set(list, end);
    end += list.length;
  }
  for (let slot = 0, at = HEADER; slot < slots; slot++, at += SLOT) {
    file[at + SLOT - 1] = checksum(file.subarray(at, at + SLOT - 1), slot);
  }
  return new Uint8Array(file.buffer);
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
  private readonly descriptor: number;
  private readonly size: number;
  private readonly slots: number;
  private wholeFile?: Int32Array;

  constructor(descriptor: number) {
    this.descriptor = descriptor;
    this.size = Math.floor(fstatSync(descriptor).size / 4);
    const [format, slots = 0, sum] = this.read(0, HEADER);
    check(format === FORMAT && sum === checksum([slots]));
    this.slots = slots;
  }

  lengthOf(key: number): number {
    return this.slotFor(key)[1] as number;
  }

  list(key: number): Int32Array {
    return this.listOf(this.slotFor(key));
  }

  allLists(): Lists {
    this.wholeFile = this.read(0, this.size);
    const lists: Lists = new Map();
    for (let number = 0; number < this.slots; number++) {
      const slot = this.slot(number);
      if (slot[1] !== 0) lists.set(slot[0] as number, this.listOf(slot));
    }
    return lists;
  }

  /** The key's slot, or an empty one. Half of all slots are empty. */
  private slotFor(key: number): Int32Array {
    for (let number = key % this.slots; ; number = (number + 1) % this.slots) {
      const slot = this.slot(number);
      if (slot[0] === key || slot[1] === 0) return slot;
    }
  }

  private slot(number: number): Int32Array {
    const slot = this.read(HEADER + number * SLOT, SLOT);
    check(checksum(slot.subarray(0, -1), number) === slot[SLOT - 1]);
    return slot;
  }

  private listOf(slot: Int32Array): Int32Array {
    const list = this.read(slot[2] as number, slot[1] as number);
    check(list.length === 0 || checksum(list) === slot[3]);
    return list;
  }

  private read(from: number, length: number): Int32Array {
    check(from + length <= this.size);
    if (this.wholeFile) return this.wholeFile.subarray(from, from + length);
    const numbers = new Int32Array(length);
    readSync(this.descriptor, numbers, 0, numbers.byteLength, from * 4);
    return numbers;
  }
}
