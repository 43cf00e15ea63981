// Whether git tracks a store, and so may change its files.
import type { Folder } from './folder.ts';
import { askGit } from './git.ts';
import { IGNORE_FILE } from './layout.ts';

export const IGNORE_ALL = /^\*[ \t\r]*(?:\n|$)/m;

export function isTrackedByGit(folder: Folder): boolean {
  const rules = folder.read(IGNORE_FILE)?.text;
  return rules !== undefined && !IGNORE_ALL.test(rules);
}

/** Then an older text comes from a checkout or a stash, and not from an editor's old buffer. */
export const isAsGitLeftIt = (folder: Folder, name: string): boolean =>
  isTrackedByGit(folder) && askGit(folder.root, ['ls-files', '--modified', '--others', '--', name]) === '';
