// The daily files as the index and the scan see them.
import { closeSync, openSync, readSync } from 'node:fs';
import { FILE_LIMIT, versionOf } from '../../core/store/folder.ts';
import { DAYS, datesAmong, dayFile } from '../../core/store/layout.ts';
import type { Memory } from '../../core/store/memory.ts';
import { hash32 } from '../../core/text/hash.ts';
import { searchableText } from './entries.ts';

/** One buffer serves all files: fresh memory for each would cost more than reading them. */
let buffer = Buffer.alloc(0);

export const listedDates = (store: Memory): string[] =>
  datesAmong(store.tolerate(() => store.folder.names(DAYS)) ?? []);

export const dayVersion = (store: Memory, date: string): number =>
  hash32(versionOf(store.tolerate(() => store.folder.stat(dayFile(date)))));

/** The bytes are valid only during `use`. Undefined, with a warning, if the file cannot be read. */
export function withDayBytes<Result>(store: Memory, date: string, use: (bytes: Buffer) => Result): Result | undefined {
  const name = dayFile(date);
  return store.tolerate(() => {
    const stats = store.folder.stat(name);
    if (!stats?.isFile() || stats.size > FILE_LIMIT) {
      // The folder words the refusal.
      store.folder.read(name);
      return undefined;
    }
    if (buffer.length < stats.size) buffer = Buffer.allocUnsafe(2 * stats.size);
    const descriptor = openSync(store.folder.path(name), 'r');
    try {
      return use(buffer.subarray(0, readSync(descriptor, buffer, 0, stats.size, 0)));
    } finally {
      closeSync(descriptor);
    }
  });
}

export const dayText = (store: Memory, date: string): string | undefined => withDayBytes(store, date, searchableText);
