// The daily files as the index and the scan see them.
import { closeSync, openSync, readSync } from 'node:fs';
import { FILE_LIMIT, versionOf } from '../store/folder.ts';
import { dayFile } from '../store/layout.ts';
import type { Memory } from '../store/memory.ts';
import { hash32 } from '../text/hash.ts';
import { searchableText } from './entries.ts';

/** One buffer serves all files: fresh memory for each would cost more than reading them. */
let buffer = Buffer.alloc(0);

export const dayVersion = (store: Memory, date: string): number =>
  hash32(versionOf(store.tolerate(() => store.folder.stat(dayFile(date)))));

/** Undefined, with a warning, if the file cannot be read. */
export function dayText(store: Memory, date: string): string | undefined {
  const name = dayFile(date);
  return store.tolerate(() => {
    const stats = store.folder.stat(name);
    // The folder knows how to refuse these.
    if (!stats?.isFile() || stats.size > FILE_LIMIT) return store.folder.read(name)?.text;
    if (buffer.length < stats.size) buffer = Buffer.allocUnsafe(2 * stats.size);
    const descriptor = openSync(store.folder.path(name), 'r');
    try {
      return searchableText(buffer.subarray(0, readSync(descriptor, buffer, 0, stats.size, 0)));
    } finally {
      closeSync(descriptor);
    }
  });
}
