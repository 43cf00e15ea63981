import { FORMAT } from '../format/item.ts';
import { formatOf } from '../format/sheet.ts';
import { Problem } from '../text/problem.ts';
import type { Folder, TextFile } from './folder.ts';
import { LONG_MEMORY } from './layout.ts';

/** Twice the largest cap. Every hook reads this file, and would keep the session waiting. */
const LONG_MEMORY_LIMIT = 2_000_000;

/** Throws for a file that must be left as it is. */
export function readMemoryFile(folder: Folder, name: string): TextFile | undefined {
  if (name === LONG_MEMORY && (folder.stat(name)?.size ?? 0) > LONG_MEMORY_LIMIT) {
    throw new Problem(`${folder.path(name)} is over 2 MB, and was left untouched.`, 'Shorten it or move it away.');
  }
  const file = folder.read(name);
  if (file && formatOf(file.text) > FORMAT) {
    const cause = `${folder.path(name)} has a newer format, and was left untouched.`;
    throw new Problem(cause, 'Upgrade Carryover, then run `carryover init`.');
  }
  return file;
}
