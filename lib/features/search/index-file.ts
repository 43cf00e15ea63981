// A map on disk, of which a reader parses only what it asks for: a count of buckets, their offsets, and then the
// buckets, each a JSON list of keys and values.
import { closeSync, openSync, readSync } from 'node:fs';
import type { Folder } from '../../core/store/folder.ts';
import { LOCAL } from '../../core/store/layout.ts';
import { hash32 } from '../../core/text/hash.ts';

/** Its number rises with any change to the terms or the layout. */
export const INDEX_FOLDER = `${LOCAL.cache}/search-1`;
const KEYS_PER_BUCKET = 4;

export class DamagedIndex extends Error {}

export function encodeMap(map: ReadonlyMap<string, unknown>): Buffer {
  const buckets = Array.from({ length: Math.ceil(map.size / KEYS_PER_BUCKET) }, (): unknown[] => []);
  for (const [key, value] of map) buckets[hash32(key) % buckets.length]?.push(key, value);
  const encoded = buckets.map((bucket) => Buffer.from(JSON.stringify(bucket)));
  const offsets = [4 * (buckets.length + 2)];
  for (const bucket of encoded) offsets.push((offsets.at(-1) ?? 0) + bucket.length);
  return Buffer.concat([Buffer.from(Uint32Array.from([buckets.length, ...offsets]).buffer), ...encoded]);
}

export class MapFile {
  private readonly descriptor: number;
  private offsets?: Uint32Array;

  constructor(folder: Folder, name: string) {
    this.descriptor = openSync(folder.path(`${INDEX_FOLDER}/${name}`), 'r');
  }

  get(key: string): unknown {
    try {
      this.offsets ??= this.numbersAt(4, (this.numbersAt(0, 1)[0] ?? 0) + 1);
      const number = hash32(key) % (this.offsets.length - 1);
      const start = this.offsets[number] ?? 0;
      const bytes = Buffer.allocUnsafe((this.offsets[number + 1] ?? 0) - start);
      const length = readSync(this.descriptor, bytes, 0, bytes.length, start);
      const bucket: unknown[] = JSON.parse(bytes.toString('utf8', 0, length));
      return bucket.includes(key) ? bucket[bucket.indexOf(key) + 1] : undefined;
    } catch {
      throw new DamagedIndex();
    }
  }

  close(): void {
    closeSync(this.descriptor);
  }

  private numbersAt(position: number, count: number): Uint32Array {
    const numbers = new Uint32Array(count);
    readSync(this.descriptor, numbers, 0, numbers.byteLength, position);
    return numbers;
  }
}
