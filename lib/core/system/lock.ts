// A lock is a folder that holds one file, named for its owner. It is taken by renaming a prepared folder into place,
// which fails while an owner is inside. A dead owner is removed by name, so two rescuers cannot evict a live one.
import * as fs from 'node:fs';
import { join } from 'node:path';
import { errorCode, ifPossible, Problem, shortHash } from '#text';
import { readText, sleep, statOf, uniqueName } from './files.ts';
import { type Folder, TEMPORARY_SUFFIX } from './folder.ts';

/** An owner that shows no sign of life for this long has stalled. It finds out before its next write. */
const STALLED_MS = 30_000;
const LONGEST_PAUSE_MS = 15;
/** After holding the lock this long, a process lets those who wait go first. */
const LONG_HOLD_MS = 1000;
const RETRY = 'Try again shortly; nothing was lost.';

let shouldGiveWay = false;

export class LockBusy extends Problem {}

/** Linux tells when a process began, which exposes a reused pid. Empty elsewhere; undefined for a zombie. */
function startOf(pid: number): string | undefined {
  const fields = readText(`/proc/${pid}/stat`).split(') ').at(-1)?.split(' ') ?? [];
  return fields[0] === 'Z' ? undefined : (fields[19] ?? '');
}

/** A pid means nothing in another container. */
const pidSpace = (): string => ifPossible(() => shortHash(fs.readlinkSync('/proc/self/ns/pid'), 6)) ?? process.platform;

function isDead(owner: string): boolean {
  const [pid, , start, space] = owner.split('-');
  if (!space || !(Number(pid) > 0)) return true;
  if (space !== pidSpace()) return false;
  try {
    process.kill(Number(pid), 0);
  } catch (error) {
    if (errorCode(error) === 'ESRCH') return true;
  }
  const startNow = startOf(Number(pid));
  return startNow === undefined || (startNow !== '' && startNow !== start);
}

/** An owner may have stalled between its last look at the lock and a rename. Without its file, that rename fails. */
function removeUnfinishedWrites(folder: Folder, owner: string): void {
  const mark = `.${owner.split('-')[0]}-`;
  for (const name of folder.walk()) if (name.endsWith(TEMPORARY_SUFFIX) && name.includes(mark)) folder.remove(name);
}

function evictAbsentOwners(folder: Folder, path: string, stalledMs: number): void {
  if (statOf(path)?.isDirectory() === false) fs.unlinkSync(path);
  for (const owner of fs.readdirSync(path)) {
    const renewed = statOf(join(path, owner))?.mtimeMs ?? Date.now();
    const hasDied = isDead(owner);
    if (!hasDied && Math.abs(Date.now() - renewed) <= stalledMs) continue;
    if (!hasDied) ifPossible(() => removeUnfinishedWrites(folder, owner));
    fs.rmSync(join(path, owner), { recursive: true });
  }
  // Windows will not rename onto a folder, even an empty one.
  fs.rmdirSync(path);
}

export function acquireLock(folder: Folder, name: string, waitMs: number, stalledMs = STALLED_MS) {
  const path = folder.path(name);
  const owner = `${uniqueName()}-${startOf(process.pid)}-${pidSpace()}`;
  if (shouldGiveWay) sleep(2 * LONGEST_PAUSE_MS);
  // Counting sleeps instead of reading the clock keeps a clock that jumps from ending or extending the wait.
  for (let waited = 0, tries = 0; !tryToTake(path, owner, folder.permissions); tries++) {
    if (tries > 1 && waited >= waitMs) throw new LockBusy('Another Carryover process is holding the memory.', RETRY);
    // Another process may get there first.
    ifPossible(() => evictAbsentOwners(folder, path, stalledMs));
    const pause = tries === 0 ? 0 : LONGEST_PAUSE_MS * (0.2 + 0.8 * Math.random());
    sleep(pause);
    waited += pause;
  }
  const [ownerFile, takenAt] = [join(path, owner), process.uptime()];
  return {
    /** Throws if the lock was taken over, and otherwise renews it. */
    assertHeld(): void {
      if (!statOf(ownerFile)) throw new LockBusy('This process stalled, and another took the memory over.', RETRY);
      fs.utimesSync(ownerFile, Date.now() / 1000, Date.now() / 1000);
    },
    release(): void {
      shouldGiveWay = (process.uptime() - takenAt) * 1000 > LONG_HOLD_MS;
      ifPossible(() => fs.unlinkSync(ownerFile));
      // This fails if the next owner is already inside.
      ifPossible(() => fs.rmdirSync(path));
    },
  };
}

/** The folder is prepared anew for each try, so that a process which is killed while it waits leaves nothing. */
function tryToTake(path: string, owner: string, mode: number): boolean {
  const prepared = `${path}.${owner}`;
  fs.mkdirSync(prepared, { recursive: true, mode });
  try {
    fs.closeSync(fs.openSync(join(prepared, owner), 'w'));
    fs.renameSync(prepared, path);
    return true;
  } catch (error) {
    fs.rmSync(prepared, { recursive: true, force: true });
    if (['ENOTEMPTY', 'EEXIST', 'EPERM', 'EBUSY', 'ENOTDIR'].includes(errorCode(error))) return false;
    throw error;
  }
}
