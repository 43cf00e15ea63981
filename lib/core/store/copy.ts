// `git clean -fdx` removes ignored files, so a copy of the memory is kept inside git's own folder.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Problem } from '../text/problem.ts';
import { FILE_LIMIT, Folder, TEMPORARY_SUFFIX } from './folder.ts';
import { mainCheckout, readHead } from './git.ts';
import { reportProblem } from './health.ts';
import { CRITERIA, IGNORE_FILE, LOCAL, LOCAL_FOLDER } from './layout.ts';
import { type Project, writeMarker } from './project.ts';
import { statOf } from './system.ts';
import { transact } from './transaction.ts';

const RESTORING = 'restoring';
/** The commit that was checked out when the copy was last refreshed. */
export const COPY_BASE = 'copy-base';

export const copyOf = ({ gitFolder }: Project): Folder | undefined =>
  gitFolder && new Folder(join(gitFolder.root, 'copy'));

function filesWorthKeeping(folder: Folder): string[] {
  const shared = folder.list('').filter((name) => name !== LOCAL_FOLDER);
  return [...shared, LOCAL.work, LOCAL.key, LOCAL.curator]
    .flatMap((name) => folder.walk(name))
    .filter((name) => !name.endsWith(TEMPORARY_SUFFIX));
}

/** Call it under the lock, so that it cannot bring back what is being forgotten. */
export function refreshCopy(project: Project, only?: readonly string[]): void {
  const copy = copyOf(project);
  if (!copy) return;
  const names = new Set(only ?? filesWorthKeeping(project.memory));
  for (const name of names) {
    const [original, copied] = [project.memory.stat(name), copy.stat(name)];
    if (!original?.isFile() || original.size > FILE_LIMIT) continue;
    if (copied?.size === original.size && copied.mtimeMs > original.ctimeMs) continue;
    copy.write(name, readFileSync(project.memory.path(name)));
  }
  for (const name of only ? [] : copy.walk()) if (!names.has(name)) copy.remove(name);
  const { commit = '' } = readHead(project.checkout && mainCheckout(project.checkout));
  if (project.gitFolder?.read(COPY_BASE)?.text !== commit) project.gitFolder?.write(COPY_BASE, commit);
}

/** Puts back what `init` made, if it has vanished. Returns whether the memory itself was restored. */
export function restoreIfVanished(project: Project): boolean {
  const { memory, marker, gitFolder } = project;
  if (marker && !gitFolder && !memory.stat(LOCAL.marker)) writeMarker(project, marker);
  if (!marker || !gitFolder) return false;
  const isGone = !statOf(memory.root);
  // Git removes all but .local/ when it moves to a commit that no longer tracks the memory.
  const isUntracked = !isGone && !memory.stat(IGNORE_FILE) && !memory.stat(CRITERIA);
  const needsCopy = isGone || isUntracked || gitFolder.stat(RESTORING) !== undefined;
  if (!needsCopy && memory.stat(LOCAL.marker)) return false;
  const copy = copyOf(project);
  const names = needsCopy && copy ? filesWorthKeeping(copy) : [];
  if (names.length > 0) gitFolder.write(RESTORING, '');
  transact(memory, () => {
    if (isUntracked) memory.write(IGNORE_FILE, '*\n');
    for (const name of names) if (copy && !memory.stat(name)) memory.write(name, readFileSync(copy.path(name)));
    if (!memory.stat(IGNORE_FILE)) memory.write(IGNORE_FILE, '*\n');
    writeMarker(project, marker);
    gitFolder.remove(RESTORING);
  });
  if (names.length === 0) return false;
  const cause = '.memory/ had vanished, and was restored as it was when a session last ended or a command changed it.';
  const fix =
    '`carryover import` adds any later turns. To remove the memory for good, run `carryover uninstall` first.';
  reportProblem(project, 'restored', new Problem(cause, fix));
  return true;
}
