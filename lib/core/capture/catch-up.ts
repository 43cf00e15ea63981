// Turns that got no Stop: after Esc, an API error, a crash or a closed terminal.
import { statSync } from 'node:fs';
import { activeCursors, readActiveCursor, readCursor, START, writeCursor } from '../store/cursors.ts';
import { reportProblem } from '../store/health.ts';
import { LockBusy } from '../store/lock.ts';
import type { Project } from '../store/project.ts';
import type { Settings } from '../store/settings.ts';
import { DAY_MS } from '../text/time.ts';
import { capture, type Transcript } from './capture.ts';
import { noteRun } from './kept-out.ts';

const SESSIONS_WATCHED = 24;
/** Sessions with no transcript yet. The prompt hook watches one again as soon as it is used. */
const UNUSED_SESSIONS_WATCHED = 6;

/** Notes a transcript before its first Stop, so that a first turn which never gets one is found. */
export function watchTranscript(project: Project, transcript: Transcript): void {
  if (readActiveCursor(project.memory, transcript.path)?.isOff === transcript.isOff) return;
  const known = readCursor(project.memory, transcript.path);
  noteRun(project, transcript, known, false);
  writeCursor(project.memory, { skippedLines: 0, position: START, watchedAt: Date.now(), ...known, ...transcript });
}

/** Returns whether a backlog is left for a worker. `running` is a transcript whose last turn is still under way. */
export function catchUp(project: Project, settings: Settings, { isBlocking = false, running = '' } = {}): boolean {
  let hasBacklog = false;
  const cursors = activeCursors(project.memory)
    .map((cursor) => ({ cursor, stats: statSync(cursor.path, { throwIfNoEntry: false }) }))
    .sort((a, b) => (b.stats?.mtimeMs ?? b.cursor.watchedAt ?? 0) - (a.stats?.mtimeMs ?? a.cursor.watchedAt ?? 0));
  const unused = cursors.filter(({ stats }) => !stats).slice(UNUSED_SESSIONS_WATCHED);
  for (const [rank, watched] of [...cursors.entries()].reverse()) {
    const { cursor, stats } = watched;
    const hasEnded = rank >= SESSIONS_WATCHED || (stats !== undefined && Date.now() - stats.mtimeMs > 7 * DAY_MS);
    const { host, path, session, worktree, isOff } = cursor;
    try {
      if (stats && stats.size !== cursor.position.end) {
        const options = { mode: 'late', isBlocking, hasEnded, isInProgress: path === running } as const;
        if (capture(project, settings, { host, path, session, worktree, isOff }, options).hasBacklog) hasBacklog = true;
      } else if (hasEnded || unused.includes(watched)) writeCursor(project.memory, cursor, { ended: true });
    } catch (error) {
      reportProblem(project, 'capture', error);
      if (error instanceof LockBusy) return true;
    }
  }
  return hasBacklog;
}
