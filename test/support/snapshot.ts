// Setting a project up takes `init` and seven processes. Most tests get a copy of one that was set up earlier.
import { randomBytes } from 'node:crypto';
import { lstatSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { LOCAL } from '../../lib/core/system/layout.ts';
import { shortHash } from '../../lib/core/text/hash.ts';
import type { Scratch } from '../../sandbox/scratch.ts';

interface Entry {
  path: string;
  mode: number;
  /** A folder has none. */
  bytes?: Buffer;
}

/** Each folder comes before what it holds. Links are left out, since every scratch project has its own. */
function entriesIn(folder: string): Entry[] {
  return readdirSync(folder).flatMap((name) => {
    const path = join(folder, name);
    const stats = lstatSync(path);
    if (stats.isDirectory()) return [{ path, mode: stats.mode }, ...entriesIn(path)];
    return stats.isFile() ? { path, mode: stats.mode, bytes: readFileSync(path) } : [];
  });
}

/** `text`, with the ways in which `init` names one project replaced by those for another. */
export const relocated = (text: string, from: Scratch, to: Scratch): string =>
  text.replaceAll(from.base, to.base).replaceAll(shortHash(from.root, 16), shortHash(to.root, 16));

export class Snapshot {
  private readonly entries: Entry[];

  constructor(private readonly original: Scratch) {
    this.entries = entriesIn(original.base);
  }

  copyTo(copy: Scratch): void {
    for (const { path, mode, bytes } of this.entries) {
      const target = relocated(path, this.original, copy);
      if (bytes) writeFileSync(target, this.contentFor(copy, path, bytes), { mode });
      else mkdirSync(target, { recursive: true, mode });
    }
  }

  private contentFor(copy: Scratch, path: string, bytes: Buffer): Buffer | string {
    // No two projects have the same key.
    if (path.endsWith(LOCAL.key)) return randomBytes(bytes.length / 2).toString('hex');
    return bytes.includes(this.original.base) ? relocated(bytes.toString(), this.original, copy) : bytes;
  }
}
