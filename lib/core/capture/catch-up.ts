// The turns that got no Stop: after Esc, an API error, a crash or a closed terminal.
import { statSync } from 'node:fs';
import type { Transcript } from '#hosts';
import { activeCursors, type Project, readActiveCursor, readCursor, START, writeCursor } from '#store';
import { LockBusy } from '#system';
import { DAY_MS } from '#text';
import { Capture, HOOK_WAIT_MS } from './capture.ts';
import { noteRun } from './kept-out.ts';

/** The prompt hook watches any other again as soon as it is used. */
const SESSIONS_WATCHED = 24;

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
  const latestFirst = activeCursors(project.memory)
    .map((cursor) => ({ cursor, stats: statSync(cursor.path, { throwIfNoEntry: false }) }))
    .sort((a, b) => (b.stats?.mtimeMs ?? b.cursor.watchedAt ?? 0) - (a.stats?.mtimeMs ?? a.cursor.watchedAt ?? 0));
  for (const [rank, { cursor, stats }] of [...latestFirst.entries()].reverse()) {
    const hasEnded = rank >= SESSIONS_WATCHED || (!!stats && Date.now() - stats.mtimeMs > 7 * DAY_MS);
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
