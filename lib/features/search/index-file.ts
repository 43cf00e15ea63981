// A map on disk, of which a reader parses only what it asks for: a count of buckets, their offsets, and then the
// buckets, each a JSON list of keys and values.
import { closeSync, openSync, readSync } from 'node:fs';
import type { Folder } from '../../core/store/folder.ts';
import { LOCAL } from '../../core/store/layout.ts';
import { ifPossible } from '../../core/store/system.ts';
import { hash32 } from '../../core/text/hash.ts';

/** Its number rises with any change to the terms or the layout. */
export const INDEX_FOLDER = `${LOCAL.cache}/search-1`;
const KEYS_PER_BUCKET = 4;

export type MapFile = { get(key: string): unknown; close(): void };

export function encodeMap(map: ReadonlyMap<string, unknown>): Buffer {
  const buckets = Array.from({ length: Math.ceil(map.size / KEYS_PER_BUCKET) }, (): unknown[] => []);
  for (const [key, value] of map) buckets[hash32(key) % buckets.length]?.push(key, value);
  const encoded = buckets.map((bucket) => Buffer.from(JSON.stringify(bucket)));
  const offsets = [4 * (buckets.length + 2)];
  for (const bucket of encoded) offsets.push((offsets.at(-1) ?? 0) + bucket.length);
  return Buffer.concat([Buffer.from(Uint32Array.from([buckets.length, ...offsets]).buffer), ...encoded]);
}

/** Undefined if the file is missing. `get` throws if it is damaged. */
export function openMap(folder: Folder, name: string): MapFile | undefined {
  const descriptor = ifPossible(() => openSync(folder.path(`${INDEX_FOLDER}/${name}`), 'r'));
  if (descriptor === undefined) return undefined;
  const read = <Bytes extends Buffer | Uint32Array>(bytes: Bytes, position: number): Bytes => {
    if (readSync(descriptor, bytes, 0, bytes.byteLength, position) < bytes.byteLength)
      throw new Error('It ends early.');
    return bytes;
  };
  let count = 0;
  const get = (key: string): unknown => {
    count ||= read(new Uint32Array(1), 0)[0] ?? 0;
    const offsets = read(new Uint32Array(2), 4 * (1 + (hash32(key) % count)));
    const start = offsets[0] ?? 0;
    const bucket: unknown[] = JSON.parse(read(Buffer.allocUnsafe((offsets[1] ?? 0) - start), start).toString());
    return bucket.includes(key) ? bucket[bucket.indexOf(key) + 1] : undefined;
  };
  return { get, close: () => closeSync(descriptor) };
}
