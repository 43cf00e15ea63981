import { dirname, join } from 'node:path';
import { PROGRAM_FOLDER } from './layout.ts';
import type { Project } from './project.ts';
import { statOf } from './system.ts';
import { ownScript } from './worker.ts';

export const shellQuote = (word: string): string =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`;

/** How an agent at the top of this worktree can run Carryover, which may not be on its PATH. */
export function programOf({ root, worktree }: Project): string {
  const installed = `${PROGRAM_FOLDER}/cli.cjs`;
  if (statOf(join(worktree, installed))) return `node ${installed}`;
  const path = [join(root, installed), join(dirname(ownScript()), 'cli.cjs')].find(statOf);
  return path ? `node ${shellQuote(path)}` : 'carryover';
}
