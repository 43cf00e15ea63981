// Git can take the memory away: `git clean -fdx` an ignored one, and a reset or a pull parts of a tracked one.
// So a backup is kept inside git's own folder. Merging parts of it back is features/sync/track.ts.
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as v from 'valibot';
import { askGit, FILE_LIMIT, Folder, findCheckout, OWNER_ONLY, TEMPORARY_SUFFIX, versionOf } from '#system';
import { addDays, ifPossible, Problem } from '#text';
import { CRITERIA, dateOfFile, IGNORE_FILE, LOCAL, LOCAL_FOLDER, MEMORY_FOLDER } from '../system/layout.ts';
import { activeCursors, writeCursor } from './cursors.ts';
import { hasMemory, type Project } from './project.ts';
import { isSettingKey, readSettings } from './settings.ts';

/** Present while a restore is under way, so that one which was interrupted is taken up again. */
const RESTORING = 'restoring';
const VERSIONS = `${LOCAL_FOLDER}/versions.json`;
/** The host gives a session's last hook about a second and a half. If the lock is busy, the worker makes the backup. */
const HOOK_WAIT_MS = 300;

/** The owner's alone, since the memory may be closed to others at any time after it was copied. */
export const backupOf = ({ gitFolder }: Project): Folder | undefined =>
  gitFolder && new Folder(join(gitFolder.root, 'copy'), OWNER_ONLY);

function versionsIn(backup: Folder): Map<string, string> {
  const listed = backup.readState(VERSIONS, v.array(v.tuple([v.string(), v.string()])));
  return new Map(listed ?? backup.walk().map((name) => [name, 'unknown']));
}

function filesWorthKeeping(folder: Folder): string[] {
  const shared = folder.list('').filter((name) => name !== LOCAL_FOLDER);
  const places = [...shared, LOCAL.work, LOCAL.key, LOCAL.fingerprints, LOCAL.curator];
  return places.flatMap((place) => folder.walk(place)).filter((name) => !name.endsWith(TEMPORARY_SUFFIX));
}

/** Call it under the lock, so that it cannot bring back what is being forgotten. */
export function refreshBackup(project: Project, sinceDate = ''): void {
  const { memory } = project;
  const backup = backupOf(project);
  if (!backup) return;
  const copied = versionsIn(backup);
  const versions = new Map<string, string>();
  for (const name of filesWorthKeeping(memory)) {
    const isPassedOver = (dateOfFile(name) ?? sinceDate) < sinceDate && copied.has(name);
    const stats = isPassedOver ? undefined : memory.stat(name);
    versions.set(name, isPassedOver ? `${copied.get(name)}` : versionOf(stats));
    const isNew = stats?.isFile() && stats.size <= FILE_LIMIT && copied.get(name) !== versionOf(stats);
    // After a kill, the list must not lack a copy, which would then never be removed.
    if (isNew && !copied.has(name)) backup.remove(VERSIONS);
    if (isNew) backup.write(name, readFileSync(memory.path(name)));
  }
  for (const name of copied.keys()) if (!versions.has(name)) backup.remove(name);
  backup.writeState(VERSIONS, [...versions]);
}

/** It passes over the older days, which may be thousands. The worker looks at them all. */
export const backUpInHook = (project: Project): void =>
  ifPossible(() => project.memory.transact(({ today }) => refreshBackup(project, addDays(today, -7)), HOOK_WAIT_MS));

/** In a tracked memory: the files that are not as they were copied, by a person's doing or by git's. */
export function changedSinceBackup(project: Project): string[] {
  const backup = project.marker && project.isTracking ? backupOf(project) : undefined;
  const copied = backup ? [...versionsIn(backup)].filter(([name]) => !name.startsWith(LOCAL_FOLDER)) : [];
  return copied.flatMap(([name, version]) => (version === versionOf(project.memory.stat(name)) ? [] : name));
}

/** Puts back what `init` made, if it has vanished. Returns whether the memory itself was restored. */
export function restoreIfVanished(project: Project): boolean {
  const { marker, gitFolder } = project;
  if (marker && !gitFolder && !project.memory.stat(LOCAL.marker)) project.setMarker(marker);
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
  mkdirSync(memory.root, { recursive: true, mode: OWNER_ONLY });
  project.memory.transact(() => {
    if (isGone && backup && !memory.stat(CRITERIA)) restoreFromStash(project, backup);
    if (wasUntracked || !(memory.stat(IGNORE_FILE) || names.includes(IGNORE_FILE))) memory.write(IGNORE_FILE, '*\n');
    for (const name of names) if (backup && !memory.stat(name)) memory.write(name, readFileSync(backup.path(name)));
    memory.writeState(LOCAL.marker, marker);
    gitFolder.remove(RESTORING);
  });
  const cause = '.memory/ had vanished, and was restored as it was when a session last ended or a command changed it.';
  const fix = '`carryover import` adds any later turns. To remove it for good, run `carryover uninstall` first.';
  if (names.length > 0) project.health.report('restored', new Problem(cause, fix));
  return names.length > 0;
}

/** `git stash --all` takes the memory too, with the turns since the last backup. An older stash may hold forgotten text. */
function restoreFromStash({ base }: Project, backup: Folder): void {
  const second = Number(askGit(base, ['log', '-1', '--format=%ct', 'refs/stash^3', '--']));
  const isNewer = !!second && backup.walk().every((name) => (backup.stat(name)?.mtimeMs ?? 0) < (second + 1) * 1000);
  if (isNewer) askGit(base, ['restore', '--source=refs/stash^3', '--', MEMORY_FOLDER]);
}

/** A project's folder can be renamed or copied. The marker still names the old place, which is how that shows. */
export function followMove(project: Project): void {
  const { marker, base, memory, checkout } = project;
  if (!marker || marker.root === base) return;
  const isStillThere = hasMemory(marker.root);
  // Another worktree with a memory of its own, which git tracks or `init` has yet to join.
  if (isStillThere && checkout && findCheckout(marker.root)?.commonDir === checkout.commonDir) return;
  const before = readSettings({ memory, base: marker.root }).settings;
  for (const key of Object.keys(before).filter(isSettingKey))
    if (before[key] !== project.settings[key]) project.set(key, before[key]);
  // This is a copy, and the sessions that are running belong to the original.
  if (isStillThere) for (const cursor of activeCursors(memory)) writeCursor(memory, cursor, true);
  project.setMarker({ ...marker, root: base });
}
