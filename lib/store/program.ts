import { dirname, join, relative } from 'node:path';
import { PROGRAM_FOLDER } from './layout.ts';
import type { Project } from './project.ts';
import { realPath, statOf } from './system.ts';
import { ownScript } from './worker.ts';

export const shellQuote = (word: string): string =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`;

/** How an agent in the folder `from` can run Carryover, which may not be on its PATH. */
export function programOf({ root, worktree }: Project, from = worktree): string {
  const installed = `${PROGRAM_FOLDER}/cli.cjs`;
  const own = join(worktree, installed);
  if (statOf(own)) return `node ${shellQuote(relative(realPath(from), own).replaceAll('\\', '/'))}`;
  const path = [join(root, installed), join(dirname(ownScript()), 'cli.cjs')].find(statOf);
  return path ? `node ${shellQuote(path)}` : 'carryover';
}
