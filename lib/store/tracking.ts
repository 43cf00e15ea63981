// A memory that is committed with the code is also git's to overwrite: by a reset, a clean, or a teammate's first commit.
import { Ledger } from '../memory/ledger.ts';
import { copyOf } from './copy.ts';
import type { Folder } from './folder.ts';
import { askGit } from './git.ts';
import { dayFile, IGNORE_FILE, LEDGER, MEMORY_FOLDER } from './layout.ts';
import { Memory } from './memory.ts';
import type { Project } from './project.ts';

export const IGNORE_ALL = /^\*[ \t\r]*(?:\n|$)/m;

function isLeftToGit(folder: Folder): boolean {
  const rules = folder.read(IGNORE_FILE)?.text;
  return rules !== undefined && !IGNORE_ALL.test(rules);
}

export const isTracking = ({ memory, checkout }: Project): boolean => checkout !== undefined && isLeftToGit(memory);

/** What the copy in git's folder has, and the memory no longer does. */
export interface Overwritten {
  /** The memory was private until git brought a tracked one. */
  wasPrivate: boolean;
  dates: string[];
}

export function findOverwritten(project: Project): Overwritten | undefined {
  const copy = project.marker && isTracking(project) ? copyOf(project) : undefined;
  if (!copy?.stat(IGNORE_FILE)) return undefined;
  const wasPrivate = !isLeftToGit(copy);
  const { ledger } = new Memory(project.memory);
  const dates: string[] = [];
  for (const date of new Memory(copy).dates().reverse()) {
    if (date >= ledger.prunedBefore && hasLostTurns(project, copy, date, ledger)) dates.push(date);
    // What was never committed is the newest.
    else if (!wasPrivate) break;
  }
  const forgotten = new Ledger(copy.read(LEDGER)?.text ?? '').idsOf('forgotten');
  const wasForgetUndone = [...forgotten].some((id) => !ledger.has('forgotten', id));
  return wasPrivate || dates.length > 0 || wasForgetUndone ? { wasPrivate, dates } : undefined;
}

/** A person who deletes lines leaves their turn on the day's list. What another branch or a stash holds is not lost. */
function hasLostTurns({ root, memory }: Project, copy: Folder, date: string, ledger: Ledger): boolean {
  const name = dayFile(date);
  const listed = /<!-- turns[\s\w]*/.exec(copy.read(name)?.text ?? '')?.[0].match(/[0-9a-f]{10}/g) ?? [];
  const text = memory.read(name)?.text ?? '';
  const missing = listed.filter((turn) => !text.includes(turn) && !ledger.isSealed(turn));
  if (missing.length === 0) return false;
  const everyVersion = ['log', '--all', '--full-history', '-m', '-U0', '--format=', '--no-ext-diff', '--no-textconv'];
  const committed = askGit(root, [...everyVersion, '--', `${MEMORY_FOLDER}/${name}`]) ?? '';
  return missing.some((turn) => !committed.includes(turn));
}
