// The main path, which hooks, import and workers share: read and redact the new turns, append them, condense.

import { statSync } from 'node:fs';
import type { Turn } from '../diary/turn.ts';
import type { HookEvent, Host } from '../hosts/host.ts';
import { hostNamed } from '../hosts/index.ts';
import { locatorFor, TranscriptReader, transcriptSize, validPosition } from '../hosts/transcript.ts';
import { activeCursors, type Cursor, readActiveCursor, readCursor, START, writeCursor } from '../store/cursors.ts';
import { reportProblem, resolveProblem } from '../store/health.ts';
import { LockBusy } from '../store/lock.ts';
import type { Job } from '../store/program.ts';
import type { Project } from '../store/project.ts';
import { redactorFor } from '../store/redactor.ts';
import type { Settings } from '../store/settings.ts';
import { COMMAND_WAIT_MS, type Transaction, transact } from '../store/transaction.ts';
import { DAY_MS } from '../text/index.ts';
import { noteRun } from './kept-out.ts';
import { Recorder, type Recording } from './recorder.ts';

/** More than this is left to a worker, so that the session does not wait. */
const BACKLOG_BYTES = 2 * 1024 * 1024;
const HOOK_WAIT_MS = 4000;
/** A long transcript is saved in batches, so that the lock is never held for long. */
const BATCH_TURNS = 1000;

export type Transcript = Pick<Cursor, 'host' | 'path' | 'session' | 'worktree' | 'isOff'>;

interface CaptureOptions extends Recording {
  /** The session waits for this call, so a backlog is left to a worker and the wait for the lock is short. */
  isBlocking?: boolean;
  lastReply?: string;
  isInProgress?: boolean;
  onProgress?: (bytesRead: number) => void;
}

export interface Captured {
  turns: number;
  items: number;
  hasBacklog: boolean;
  reader?: TranscriptReader;
}

export function capture(
  project: Project,
  settings: Settings,
  transcript: Transcript,
  options: CaptureOptions,
): Captured {
  const { mode, isBlocking, lastReply, isInProgress, hasEnded } = options;
  const { path, host, worktree } = transcript;
  const captured: Captured = { turns: 0, items: 0, hasBacklog: false };
  const size = transcriptSize(path);
  if (size === undefined) return captured;
  const stored = readCursor(project.memory, path);
  if (mode === 'hook') noteRun(project, transcript, stored, true);
  // An import reads it all again, since a daily file may have been lost.
  const position = stored && mode !== 'import' ? validPosition(path, stored.position) : START;
  let cursor: Cursor = { skippedLines: 0, ...(position.end > 0 && stored), ...transcript, position };
  if (isBlocking && size - position.end > BACKLOG_BYTES) {
    writeCursor(project.memory, cursor);
    return { ...captured, hasBacklog: true };
  }

  const [redact, locate] = [redactorFor(project.memory), locatorFor(worktree, project.root)];
  const source = { host: hostNamed(host), path, redact, locate, lastReply, isInProgress };
  const reader = new TranscriptReader(source, position);
  for (const { turns, isLast } of batchesOf(reader.turns())) {
    const save = (store: Transaction): Recorder => {
      const recorder = new Recorder(project, store, cursor, options);
      for (const turn of turns) recorder.append(turn, isLast && turn === turns.at(-1));
      condense(store, settings, turns.length > 0);
      recorder.saveState(isLast);
      if (store.warnings[0]) reportProblem(project, 'files', store.warnings[0]);
      return recorder;
    };
    const recorder = transact(project.memory, save, isBlocking ? HOOK_WAIT_MS : COMMAND_WAIT_MS);
    cursor = recorder.cursor;
    captured.turns += recorder.turns;
    captured.items += recorder.items;
    options.onProgress?.(reader.position.end);
  }
  // The cursor moves last, so that a crash before it only repeats work.
  const skippedLines = cursor.skippedLines + reader.skippedLines;
  writeCursor(project.memory, { ...cursor, position: reader.position, skippedLines }, { ended: hasEnded });
  resolveProblem(project, 'capture');
  return { ...captured, reader };
}

function* batchesOf(all: Iterable<Turn>): Generator<{ turns: Turn[]; isLast: boolean }> {
  let turns: Turn[] = [];
  for (const turn of all) {
    if (turns.length === BATCH_TURNS) {
      yield { turns, isLast: false };
      turns = [];
    }
    turns.push(turn);
  }
  yield { turns, isLast: true };
}

/** A file of facts that cannot be written does not hold the diary up, unless a turn has brought a fact for it. */
function condense(store: Transaction, { longMemoryBytes }: Settings, hasTurns: boolean): void {
  if (store.hasNewFacts) store.save(longMemoryBytes);
  else if (hasTurns) store.tolerate(() => store.save(longMemoryBytes));
  store.saveLog();
}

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

/**
 * Captures the turns that got no Stop: after Esc, an API error, a crash or a closed terminal. Returns whether a backlog
 * is left for a worker. `running` is a transcript whose last turn is still under way.
 */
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

/** What each step of a running hook is given. */
export interface Hook {
  host: Host;
  event: HookEvent;
  project: Project;
  settings: Settings;
  transcript?: Transcript;
  /** Started in one detached worker as the hook ends. */
  jobs: Job[];
}
