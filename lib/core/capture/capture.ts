import type { Turn } from '#diary';
import { type LastTurn, type Transcript, TranscriptReader, transcriptSize, validPosition } from '#hosts';
import { type Cursor, type Project, readCursor, START, type Transaction, writeCursor } from '#store';
import { noteRun } from './kept-out.ts';
import { Recorder, type Recording } from './recorder.ts';

/** More than this is left to a worker, so that the session does not wait. */
const BACKLOG_BYTES = 2 * 1024 * 1024;
export const HOOK_WAIT_MS = 4000;
/** A long transcript is saved in batches, so that the lock is never held for long. */
const BATCH_TURNS = 1000;

export type CaptureOptions = Recording & LastTurn;

/** One reading of a transcript that exists, from where the last one stopped. */
export class Capture {
  readonly reader: TranscriptReader;
  /** How many turns and lines it has added. */
  readonly added = { turns: 0, items: 0 };
  private cursor: Cursor;
  private recorder?: Recorder;

  constructor(
    private readonly project: Project,
    transcript: Transcript,
    private readonly options: CaptureOptions,
  ) {
    const { path, host, session, worktree, isOff } = transcript;
    const stored = readCursor(project.memory, path);
    if (options.mode === 'hook') noteRun(project, transcript, stored, true);
    // An import reads it all again, since a daily file may have been lost.
    const position = stored && options.mode !== 'import' ? validPosition(path, stored.position) : START;
    this.cursor = { ...(position.end > 0 && stored), path, host, session, worktree, isOff, position };
    this.reader = new TranscriptReader({ ...options, host, path, tops: [worktree, project.root] }, position);
  }

  /** If too much is unread for a session to wait, this notes the transcript for a worker and returns true. */
  leaveBacklog(): boolean {
    const isBacklog = (transcriptSize(this.cursor.path) ?? 0) - this.cursor.position.end > BACKLOG_BYTES;
    if (isBacklog) writeCursor(this.project.memory, this.cursor);
    return isBacklog;
  }

  append(store: Transaction, turns: readonly Turn[]): void {
    this.recorder = new Recorder(this.project, store, { ...this.cursor }, this.options);
    for (const turn of turns) this.recorder.append(turn, this.reader.isDone && turn === turns.at(-1));
  }

  /** Call it once the turns are saved. The cursor moves last, so that a crash before it only repeats work. */
  moveOn(): void {
    const { project, reader, recorder, added } = this;
    if (!recorder) return;
    this.cursor = recorder.saveState(added);
    if (project.memory.warnings[0]) project.health.report('files', project.memory.warnings[0]);
    if (!reader.isDone) return;
    const skippedLines = (this.cursor.skippedLines ?? 0) + reader.skippedLines;
    writeCursor(project.memory, { ...this.cursor, position: reader.position, skippedLines }, this.options.hasEnded);
    project.health.update('capture');
  }

  /** All the steps, for a transcript of any length. */
  run(waitMs?: number, afterBatch?: () => void): void {
    const { memory } = this.project;
    const waiting: Turn[] = [];
    const save = (turns: readonly Turn[]): void =>
      memory.transact((store) => {
        this.append(store, turns);
        store.condense();
        this.moveOn();
        afterBatch?.();
      }, waitMs);
    for (const turn of this.reader.turns(memory.redact))
      if (waiting.push(turn) > BATCH_TURNS) save(waiting.splice(0, BATCH_TURNS));
    save(waiting);
  }
}
