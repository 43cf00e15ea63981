// The turns that got no Stop: after Esc, an API error, a crash or a closed terminal.
import { statSync } from 'node:fs';
import type { Transcript } from '#hosts';
import { activeCursors, type Project, readActiveCursor, readCursor, START, writeCursor } from '#store';
import { LockBusy } from '#system';
import { DAY_MS } from '#text';
import { Capture, HOOK_WAIT_MS } from './capture.ts';
import { noteRun } from './kept-out.ts';

const SESSIONS_WATCHED = 24;
/** How long a session with no transcript yet is watched. The prompt hook watches it again as soon as it is used. */
const UNUSED_MS = 60 * 60_000;

/** Notes a transcript before its first Stop, so that a first turn which never gets one is found. */
export function watchTranscript(project: Project, transcript: Transcript): void {
  if (readActiveCursor(project.memory, transcript.path)?.isOff === transcript.isOff) return;
  const known = readCursor(project.memory, transcript.path);
  noteRun(project, transcript, known, false);
  writeCursor(project.memory, { position: START, watchedAt: Date.now(), ...known, ...transcript });
}

/** Returns whether a backlog is left for a worker. `running` is a transcript whose last turn is still under way. */
export function catchUp(project: Project, { isInHook = false, running = '' } = {}): boolean {
  let hasBacklog = false;
  const watched = activeCursors(project.memory).map((cursor) => {
    const stats = statSync(cursor.path, { throwIfNoEntry: false });
    return { cursor, stats, idle: Date.now() - (stats?.mtimeMs ?? cursor.watchedAt ?? 0) };
  });
  for (const [at, { cursor, stats, idle }] of watched.sort((a, b) => b.idle - a.idle).entries()) {
    const hasEnded = watched.length - at > SESSIONS_WATCHED || idle > (stats ? 7 * DAY_MS : UNUSED_MS);
    try {
      if (stats?.isFile() && stats.size !== cursor.position.end) {
        const capture = new Capture(project, cursor, { mode: 'late', hasEnded, isInProgress: cursor.path === running });
        if (isInHook && capture.leaveBacklog()) hasBacklog = true;
        else capture.run(isInHook ? HOOK_WAIT_MS : undefined);
      } else if (hasEnded) writeCursor(project.memory, cursor, true);
    } catch (error) {
      project.health.report('capture', error);
      if (error instanceof LockBusy) return true;
    }
  }
  return hasBacklog;
}
