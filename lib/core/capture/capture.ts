// The main path, which hooks, import and workers share: read and redact the new turns, append them, condense.

import type { Turn } from '../diary/turn.ts';
import { hostNamed } from '../hosts/index.ts';
import { locatorFor, TranscriptReader, transcriptSize, validPosition } from '../hosts/transcript.ts';
import { type Cursor, readCursor, START, writeCursor } from '../store/cursors.ts';
import { reportProblem, resolveProblem } from '../store/health.ts';
import type { Project } from '../store/project.ts';
import { redactorFor } from '../store/redactor.ts';
import type { Settings } from '../store/settings.ts';
import { COMMAND_WAIT_MS, type Transaction, transact } from '../store/transaction.ts';
import { noteRun } from './kept-out.ts';
import { Recorder, type Recording } from './recorder.ts';

/** More than this is left to a worker, so that the session does not wait. */
const BACKLOG_BYTES = 2 * 1024 * 1024;
const HOOK_WAIT_MS = 4000;
/** A long transcript is saved in batches, so that the lock is never held for long. */
const BATCH_TURNS = 1000;

export type Transcript = Pick<Cursor, 'host' | 'path' | 'session' | 'worktree' | 'isOff'>;

export interface CaptureOptions extends Recording {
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
