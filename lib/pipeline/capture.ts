// The one capture transaction that hooks, import and workers share: transcript → log → long memory → cursor.
import { advanceWork } from '../capture/advance-work.ts';
import type { Turn } from '../capture/turn.ts';
import { hostNamed } from '../hosts/index.ts';
import { TranscriptReader, transcriptSize, validPosition } from '../hosts/transcript.ts';
import { newWork, type Work } from '../memory/work.ts';
import { type Head, readHead } from '../store/checkout.ts';
import { type Cursor, readCursor, START, writeCursor } from '../store/cursors.ts';
import { reportProblem, resolveProblem } from '../store/health.ts';
import { type Project, personId } from '../store/project.ts';
import { enqueue, type QueuedTurn } from '../store/queue.ts';
import type { Settings } from '../store/settings.ts';
import { COMMAND_WAIT_MS, type Transaction, transact } from '../store/transaction.ts';
import { readWork, writeWork } from '../store/work-state.ts';
import { DAY_MS } from '../text/time.ts';
import { locatorFor } from './locate.ts';
import { type Recorded, TurnRecorder } from './record-turn.ts';

/** More than this is left to a worker, so that the session does not wait. */
const BACKLOG_BYTES = 2 * 1024 * 1024;
const HOOK_WAIT_MS = 4000;
/** A long transcript is saved in parts, letting go of the lock and of what was parsed in between. */
const PART_MS = 1500;

export type Transcript = Pick<Cursor, 'host' | 'path' | 'session' | 'worktree' | 'isOff'>;

export interface CaptureOptions {
  /** `hook`: the turn has only just happened. `late`: it is being caught up. `import`: it is history. */
  mode: 'hook' | 'late' | 'import';
  /** Someone is waiting: a backlog is left alone, and the lock is not waited for long. */
  isHurried?: boolean;
  lastReply?: string;
  isInProgress?: boolean;
  hasEnded?: boolean;
  /** Queue the turns for the curator even though they are history. */
  shouldCurate?: boolean;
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
  const size = transcriptSize(transcript.path);
  if (size === undefined) return { turns: 0, items: 0, hasBacklog: false };
  const stored = readCursor(project.memory, transcript.path);
  // An import reads it all again, since a daily file may have been lost.
  const position = stored && options.mode !== 'import' ? validPosition(transcript.path, stored.position) : START;
  const cursor = { skippedLines: 0, ...(position.end > 0 && stored), ...transcript, position };
  if (options.isHurried && size - position.end > BACKLOG_BYTES) {
    writeCursor(project.memory, cursor);
    return { turns: 0, items: 0, hasBacklog: true };
  }
  const run = new CaptureRun(project, settings, cursor, options);
  const waitMs = options.isHurried ? HOOK_WAIT_MS : COMMAND_WAIT_MS;
  while (!transact(project.memory, (store) => run.savePart(store), waitMs)) options.onProgress?.(run.bytesRead);
  resolveProblem(project, 'capture');
  return run.result;
}

class CaptureRun {
  readonly result: Captured = { turns: 0, items: 0, hasBacklog: false };
  private readonly project: Project;
  private readonly settings: Settings;
  private readonly cursor: Cursor;
  private readonly options: CaptureOptions;
  private readonly head: Head;
  private reading?: { reader: TranscriptReader; turns: Generator<Turn> };

  constructor(project: Project, settings: Settings, cursor: Cursor, options: CaptureOptions) {
    this.project = project;
    this.settings = settings;
    this.cursor = cursor;
    this.options = options;
    this.head = cursor.worktree === project.worktree ? readHead(project.checkout) : {};
  }

  get bytesRead(): number {
    return this.reading?.reader.position.end ?? 0;
  }

  /** Returns true when the transcript has been read to its end. */
  savePart(store: Transaction): boolean {
    store.foldsLongDays = this.options.isHurried === true;
    const reading = this.reading ?? this.startReading(store);
    // If this part fails, the next attempt reads from the cursor again.
    this.reading = undefined;
    const recorder = new TurnRecorder(store, this.cursor.worktree, this.project.marker?.author);
    const works = new Map<string | undefined, Work>();
    const queued: QueuedTurn[] = [];
    const deadline = Date.now() + PART_MS;
    let isFinished = false;
    let turnsRead = 0;
    while (!isFinished && (turnsRead === 0 || Date.now() < deadline)) {
      const { value: turn, done } = reading.turns.next();
      isFinished = done === true;
      if (!turn) continue;
      turnsRead++;
      const recorded = this.isExcluded(store, turn) ? undefined : recorder.record(this.withDefaults(turn));
      const date = recorded?.date ?? (this.options.shouldCurate && recorder.dayOf(turn));
      if (date)
        queued.push({ turn: turn.id, date, host: this.cursor.host, path: this.cursor.path, offset: turn.offset });
      if (!recorded) continue;
      this.result.turns++;
      this.result.items += recorded.added;
      this.advance(works, turn, recorded);
    }
    store.saveLog();
    for (const work of works.values()) writeWork(store.folder, work);
    if (this.options.mode !== 'import' || this.options.shouldCurate) enqueue(store.folder, queued);
    if (turnsRead > 0 && store.hasLoadedDays) store.save(this.settings.longMemoryBytes);
    if (store.warnings[0]) reportProblem(this.project, 'files', store.warnings[0]);
    if (isFinished) this.moveCursor(reading.reader);
    this.reading = reading;
    return isFinished;
  }

  private startReading({ redact }: Transaction): { reader: TranscriptReader; turns: Generator<Turn> } {
    const { host, path, worktree, position } = this.cursor;
    const { lastReply, isInProgress } = this.options;
    const locate = locatorFor(worktree, this.project.root);
    const reader = new TranscriptReader(
      { host: hostNamed(host), path, redact, locate, lastReply, isInProgress },
      position,
    );
    this.result.reader = reader;
    return { reader, turns: reader.turns() };
  }

  /** Turns made while paused get a tombstone, so that no later import takes them in either. */
  private isExcluded(store: Transaction, turn: Turn): boolean {
    const person = personId(this.project);
    const isPausedNow = this.options.mode === 'hook' && store.ledger.wasPaused(person, Infinity);
    const isExcluded = this.cursor.isOff || isPausedNow || store.ledger.wasPaused(person, turn.at);
    if (isExcluded) store.record('skipped', turn.id);
    return isExcluded;
  }

  private withDefaults(turn: Turn): Turn {
    turn.session ??= this.cursor.session || undefined;
    if (this.options.mode !== 'import') turn.branch ??= this.head.branch;
    return turn;
  }

  private advance(works: Map<string | undefined, Work>, turn: Turn, { activity, date }: Recorded): void {
    const { worktree } = this.cursor;
    const before =
      works.get(turn.branch) ?? readWork(this.project.memory, turn.branch, worktree) ?? newWork(turn.branch, worktree);
    const at = turn.at < Date.now() + DAY_MS ? turn.at : Date.now();
    // A script does not displace a person's state, nor history the present.
    if ((turn.isScripted && !before.isScripted) || (this.options.mode !== 'hook' && at < before.at)) return;
    const head = this.options.mode === 'hook' && this.head.branch === turn.branch ? this.head.commit : undefined;
    works.set(turn.branch, { ...advanceWork(before, { ...turn, at }, activity, date, head), worktree });
  }

  private moveCursor(reader: TranscriptReader): void {
    const { cursor } = this;
    const moved = { ...cursor, position: reader.position, skippedLines: cursor.skippedLines + reader.skippedLines };
    writeCursor(this.project.memory, moved, { ended: this.options.hasEnded });
  }
}
