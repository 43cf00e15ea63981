// Git can take the memory away: `git clean -fdx` an ignored one, and a reset or a pull parts of a tracked one.
// So a backup is kept inside git's own folder. This file writes it, restores a memory that is gone, and finds what a
// tracked one has lost. Merging those losses back is features/sync/restore.ts.
import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Ledger } from '../format/ledger.ts';
import { readField } from '../format/sheet.ts';
import { Problem } from '../text/problem.ts';
import { FILE_LIMIT, Folder, isOpenToOthers, OWNER_ONLY, TEMPORARY_SUFFIX } from './folder.ts';
import { askGit, mainCheckout, readHead } from './git.ts';
import { reportProblem } from './health.ts';
import { CRITERIA, dayFile, HANDOFFS, IGNORE_FILE, LEDGER, LOCAL, LOCAL_FOLDER, MEMORY_FOLDER } from './layout.ts';
import { type Project, personId, writeMarker } from './project.ts';
import { Store } from './store.ts';
import { statOf } from './system.ts';
import { isTrackedByGit } from './tracking.ts';
import { transact } from './transaction.ts';

/** Present while a restore is under way, so that one which was interrupted is taken up again. */
const RESTORING = 'restoring';
/** The commit that was checked out when the backup was last refreshed. */
export const BACKUP_BASE = 'copy-base';
/** While one of these is in git's folder, git may have put changes aside that it is going to bring back. */
const GIT_OPERATIONS = ['rebase-merge', 'rebase-apply', 'MERGE_AUTOSTASH'];

/** The owner's alone, since the memory may be closed to others at any time after it was copied. */
export const backupOf = ({ gitFolder }: Project): Folder | undefined =>
  gitFolder && new Folder(join(gitFolder.root, 'copy'), OWNER_ONLY);

function filesWorthKeeping(folder: Folder): string[] {
  const shared = folder.list('').filter((name) => name !== LOCAL_FOLDER);
  return [...shared, LOCAL.work, LOCAL.key, LOCAL.fingerprints, LOCAL.curator]
    .flatMap((name) => folder.walk(name))
    .filter((name) => !name.endsWith(TEMPORARY_SUFFIX));
}

/** Call it under the lock, so that it cannot bring back what is being forgotten. */
export function refreshBackup(project: Project, only?: readonly string[]): void {
  const backup = backupOf(project);
  if (!backup) return;
  // The first release left it readable by all.
  if (isOpenToOthers(backup.stat(''))) chmodSync(backup.root, OWNER_ONLY);
  const names = new Set(only ?? filesWorthKeeping(project.memory));
  for (const name of names) {
    const [original, copy] = [project.memory.stat(name), backup.stat(name)];
    if (!original?.isFile() || original.size > FILE_LIMIT) continue;
    if (copy?.size === original.size && copy.mtimeMs > original.ctimeMs) continue;
    backup.write(name, readFileSync(project.memory.path(name)));
  }
  for (const name of only ? [] : backup.walk()) if (!names.has(name)) backup.remove(name);
  const { commit = '' } = readHead(project.checkout && mainCheckout(project.checkout));
  if (project.gitFolder?.read(BACKUP_BASE)?.text !== commit) project.gitFolder?.write(BACKUP_BASE, commit);
}

/** Puts back what `init` made, if it has vanished. Returns whether the memory itself was restored. */
export function restoreIfVanished(project: Project): boolean {
  const { marker, gitFolder } = project;
  if (marker && !gitFolder && !project.memory.stat(LOCAL.marker)) writeMarker(project, marker);
  if (!marker || !gitFolder) return false;
  // Who was allowed to read it is not known any more.
  const memory = new Folder(project.memory.root, OWNER_ONLY);
  // Git removes all but .local/ when it moves to a commit that no longer tracks the memory.
  const isGone = (!memory.stat(IGNORE_FILE) && !memory.stat(CRITERIA)) || gitFolder.stat(RESTORING) !== undefined;
  if (!isGone && memory.stat(LOCAL.marker)) return false;
  const backup = backupOf(project);
  const names = isGone && backup ? filesWorthKeeping(backup) : [];
  const wasUntracked = isGone && !!memory.stat('') && !gitFolder.stat(RESTORING);
  if (names.length > 0) gitFolder.write(RESTORING, '');
  transact(memory, () => {
    if (isGone && backup && !memory.stat(CRITERIA)) restoreFromStash(project, backup);
    if (wasUntracked) memory.write(IGNORE_FILE, '*\n');
    for (const name of names) if (backup && !memory.stat(name)) memory.write(name, readFileSync(backup.path(name)));
    if (!memory.stat(IGNORE_FILE)) memory.write(IGNORE_FILE, '*\n');
    writeMarker({ ...project, memory }, marker);
    gitFolder.remove(RESTORING);
  });
  if (names.length === 0) return false;
  const cause = '.memory/ had vanished, and was restored as it was when a session last ended or a command changed it.';
  const fix =
    '`carryover import` adds any later turns. To remove the memory for good, run `carryover uninstall` first.';
  reportProblem(project, 'restored', new Problem(cause, fix));
  return true;
}

/** `git stash --all` takes the memory too, with the turns since the last backup. An older stash may hold forgotten text. */
function restoreFromStash({ base }: Project, backup: Folder): void {
  const untracked = 'refs/stash^3';
  const second = Number(askGit(base, ['log', '-1', '--format=%ct', untracked, '--']));
  const isNewer = !!second && backup.walk().every((name) => (backup.stat(name)?.mtimeMs ?? 0) < (second + 1) * 1000);
  if (isNewer) askGit(base, ['restore', `--source=${untracked}`, '--', MEMORY_FOLDER]);
}

export const isTracking = ({ memory, checkout }: Project): boolean => checkout !== undefined && isTrackedByGit(memory);

/** What only the backup still has. What a commit or a stash holds is not lost: putting it back would dirty the tree. */
export interface Overwritten {
  /** The memory was private until git brought a tracked one. */
  wasPrivate: boolean;
  /** The days that lost turns, each with those of its missing turns that git still holds. */
  days: Map<string, string[]>;
  handoffs: string[];
}

export function findOverwritten(project: Project): Overwritten | undefined {
  const { checkout, marker, memory } = project;
  const backup = marker && isTracking(project) ? backupOf(project) : undefined;
  if (!checkout || !backup?.stat(IGNORE_FILE)) return undefined;
  if (GIT_OPERATIONS.some((name) => statOf(join(mainCheckout(checkout).gitDir, name)))) return undefined;
  const wasPrivate = !isTrackedByGit(backup);
  const { ledger } = new Store(memory);
  const days = lostDays(project, backup, ledger, wasPrivate);
  const handoffs = lostHandoffs(project, backup);
  const isLost = wasPrivate || days.size + handoffs.length > 0 || wasPrivacyUndone(project, backup, ledger);
  return isLost ? { wasPrivate, days, handoffs } : undefined;
}

function lostHandoffs(project: Project, backup: Folder): string[] {
  const { memory } = project;
  const filesIn = (folder: Folder): string[] =>
    folder.list(HANDOFFS).flatMap((name) => (name.endsWith('.md') ? `${HANDOFFS}/${name}` : []));
  const present = filesIn(memory);
  const wasRenamed = (name: string): boolean =>
    present.some((other) => memory.read(other)?.text === backup.read(name)?.text);
  return filesIn(backup).filter(
    (name) => !present.includes(name) && !wasRenamed(name) && everyVersion(project, name) === '',
  );
}

const isUnedited = ({ root }: Project, name: string): boolean =>
  askGit(root, ['ls-files', '--modified', '--others', '--', `${MEMORY_FOLDER}/${name}`]) === '';

/** Without parsing the day, since every hook asks. */
function turnsOf(day: string): string[] {
  const listed = readField(day, 'turns')?.match(/\w+/g) ?? [];
  return listed.length > 0 ? listed : (day.match(/(?<= id=)\w+/g) ?? []);
}

function lostDays(project: Project, backup: Folder, ledger: Ledger, wasPrivate: boolean): Overwritten['days'] {
  const days: Overwritten['days'] = new Map();
  for (const date of new Store(backup).dates().reverse()) {
    const name = dayFile(date);
    const text = project.memory.read(name)?.text ?? '';
    const missing = turnsOf(backup.read(name)?.text ?? '').filter(
      (turn) => !text.includes(turn) && !ledger.isSealed(turn),
    );
    const wasLostByGit =
      missing.length > 0 && date >= ledger.prunedBefore && (wasPrivate || !text || isUnedited(project, name));
    const inGit = wasLostByGit ? everyVersion(project, name) : '';
    const safe = missing.filter((turn) => inGit.includes(turn));
    if (wasLostByGit && safe.length < missing.length) days.set(date, safe);
    // Uncommitted turns are the newest, so earlier days need no look.
    else if (!wasPrivate) break;
  }
  return days;
}

/** Whether git undid a pause or a tombstone. A stash is no excuse here: forgotten text must not be back meanwhile. */
function wasPrivacyUndone(project: Project, backup: Folder, ledger: Ledger): boolean {
  const saved = new Ledger(backup.read(LEDGER)?.text ?? '');
  const isPaused = (each: Ledger): boolean => each.wasPaused(personId(project), Infinity);
  const pausesIn = (each: Ledger): number => each.entries('paused').length + each.entries('resumed').length;
  if (isPaused(saved) !== isPaused(ledger) && pausesIn(saved) > pausesIn(ledger)) return true;
  const missing = (['forgotten', 'skipped'] as const).flatMap((op) =>
    [...saved.idsOf(op)].flatMap((id) => (ledger.has(op, id) ? [] : `"${op}","id":"${id}"`)),
  );
  const committed = missing.length > 0 ? changesTo(project, LEDGER, []) : '';
  return missing.some((entry) => !committed.includes(entry));
}

const everyVersion = (project: Project, name: string): string =>
  changesTo(project, name, askGit(project.root, ['rev-list', '-g', 'refs/stash', '--'])?.split('\n') ?? []);

/** Every line that the file has had, on any branch and in these commits. */
function changesTo({ root }: Project, name: string, commits: readonly string[]): string {
  const asLines = ['--full-history', '-m', '-U0', '--format=', '--no-ext-diff', '--no-textconv', '--no-color'];
  const places = ['HEAD', '--branches', '--remotes', '--tags', ...commits];
  return askGit(root, ['--literal-pathspecs', 'log', ...asLines, ...places, '--', `${MEMORY_FOLDER}/${name}`]) ?? '';
}
