// The one transaction that hooks, import and workers share: read, redact, append, condense.
import { statSync } from 'node:fs';
import type { Activity } from '../diary/activity.ts';
import { advanceWork } from '../diary/advance-work.ts';
import { entryOf } from '../diary/entry.ts';
import { newWork, type Work } from '../diary/work.ts';
import { hostNamed } from '../hosts/index.ts';
import { locatorFor } from '../hosts/locate.ts';
import { TranscriptReader, transcriptSize, validPosition } from '../hosts/transcript.ts';
import type { Turn } from '../hosts/turn.ts';
import { alreadyRedacted } from '../redact/redact.ts';
import { type Cursor, readCursor, START, writeCursor } from '../store/cursors.ts';
import { type Head, readHead } from '../store/git.ts';
import { reportProblem, resolveProblem } from '../store/health.ts';
import { type OpenLine, readOpenLines, writeOpenLines } from '../store/open-lines.ts';
import type { Project } from '../store/project.ts';
import { enqueue, type QueuedTurn } from '../store/queue.ts';
import type { Settings } from '../store/settings.ts';
import { COMMAND_WAIT_MS, type Transaction, transact } from '../store/transaction.ts';
import { filesChangedSince, readWork, writeWork } from '../store/work-state.ts';
import { shortHash } from '../text/hash.ts';
import { DAY_MS } from '../text/time.ts';
import { appendEntry, dropRewound } from './append.ts';
import { noteRun, TurnFilter } from './kept-out.ts';
import { type Placement, placeTurn } from './place-turn.ts';

/** More than this is left to a worker, so that the session does not wait. */
const BACKLOG_BYTES = 2 * 1024 * 1024;
const HOOK_WAIT_MS = 4000;
/** A long transcript is saved in parts, letting go of the lock and of what was parsed in between. */
const PART_MS = 1500;
/** A rewind further back than this goes unnoticed. */
const HISTORY_KEPT = 30;

export type Transcript = Pick<Cursor, 'host' | 'path' | 'session' | 'worktree' | 'isOff'>;

export interface CaptureOptions {
  /** `hook`: the turn has only just happened. `late`: it is being caught up. `import`: it is history. */
  mode: 'hook' | 'late' | 'import';
  /** The session waits for this call, so a backlog is left to a worker and the wait for the lock is short. */
  isBlocking?: boolean;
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
  if (options.mode === 'hook') noteRun(project, transcript, stored, true);
  // An import reads it all again, since a daily file may have been lost.
  const position = stored && options.mode !== 'import' ? validPosition(transcript.path, stored.position) : START;
  const cursor = { skippedLines: 0, ...(position.end > 0 && stored), ...transcript, position };
  if (options.isBlocking && size - position.end > BACKLOG_BYTES) {
    writeCursor(project.memory, cursor);
    return { turns: 0, items: 0, hasBacklog: true };
  }
  const run = new CaptureRun(project, settings, cursor, options);
  const waitMs = options.isBlocking ? HOOK_WAIT_MS : COMMAND_WAIT_MS;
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
  private reading?: Reading;
  /** What the part in hand has gathered, to be saved with it. */
  private part: Part = { works: new Map(), queued: [], open: [] };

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
    // The reader redacts each text as it comes in.
    const reading = this.reading ?? this.startReading(store);
    // If this part fails, the next attempt reads from the cursor again.
    this.reading = undefined;
    const wasOpen = readOpenLines(store.folder);
    this.part = { works: new Map(), queued: [], open: wasOpen, history: this.cursor.history };
    const deadline = Date.now() + PART_MS;
    let next = reading.turns.next();
    for (; !next.done; next = reading.turns.next()) {
      if (reading.filter.admits(store, next.value)) this.takeIn(store, next.value, reading.reader.isAtEnd);
      if (Date.now() > deadline) break;
    }

    // The memory goes first and the cursor last, so that a crash in between only repeats work.
    const condense = (): void => store.save(this.settings.longMemoryBytes);
    if (store.hasNewFacts) condense();
    else if (this.result.turns > 0) store.tolerate(condense);
    store.saveLog();
    if (next.done && this.options.hasEnded && this.options.mode === 'hook') this.noteEnd();
    for (const work of this.part.works.values()) writeWork(store.folder, work);
    enqueue(store.folder, this.part.queued);
    if (wasOpen.length + this.part.open.length > 0) writeOpenLines(store.folder, this.part.open);
    if (store.warnings[0]) reportProblem(this.project, 'files', store.warnings[0]);
    this.cursor.history = this.part.history;
    if (next.done) this.moveCursor(reading);
    this.reading = reading;
    return next.done === true;
  }

  private takeIn(store: Transaction, turn: Turn, isLast: boolean): void {
    const { mode, shouldCurate } = this.options;
    turn.session ??= this.cursor.session || undefined;
    if (mode !== 'import') turn.branch ??= this.head.branch;
    const placement = placeTurn(store, turn, mode === 'hook' && isLast);
    if (!placement) return;
    const { stamp, isNew } = placement;
    this.followRewind(store, turn, placement);
    if (isNew && !this.append(store, turn, placement, isLast)) return;
    if (shouldCurate || (isNew && mode !== 'import')) {
      const { host, path } = this.cursor;
      this.part.queued.push({
        turn: turn.id,
        date: stamp.date,
        host,
        path,
        offset: turn.offset,
        isHistory: mode === 'import',
      });
    }
  }

  private startReading({ redact }: Transaction): Reading {
    const { host, path, worktree, position } = this.cursor;
    const { lastReply, isInProgress } = this.options;
    const locate = locatorFor(worktree, this.project.root);
    const reader = new TranscriptReader(
      { host: hostNamed(host), path, redact, locate, lastReply, isInProgress },
      position,
    );
    this.result.reader = reader;
    return {
      reader,
      turns: reader.turns(),
      filter: new TurnFilter(this.project, this.cursor, this.options.mode === 'hook'),
    };
  }

  /** Returns false for a turn that is not logged. */
  private append(store: Transaction, turn: Turn, placement: Placement, isLast: boolean): boolean {
    const ranScript = turn.steps.some((step) => step.kind === 'tool' && step.mayWrite);
    if (this.options.mode === 'hook' && isLast && ranScript)
      turn.changedOnDisk = filesChangedSince(this.project, turn.at)?.map(store.redact);
    const entry = entryOf(turn, this.cursor.worktree);
    if (!entry) return false;
    const author = this.project.marker?.author;
    const { open, added } = appendEntry(store, turn, entry, { ...placement, author, open: this.part.open });
    this.part.open = open;
    this.result.turns++;
    this.result.items += added;
    this.advance(store, turn, entry.activity, placement.stamp.date);
    return true;
  }

  /** A request that follows the same message as an earlier one has taken that one back, and all after it. */
  private followRewind(store: Transaction, turn: Turn, { stamp, isNew }: Placement): void {
    const { history = [] } = this.part;
    if (!turn.parent || history.some(({ id }) => id === turn.id)) return;
    const parent = shortHash(`${turn.session} ${turn.parent}`, 8);
    const from = history.findIndex((earlier) => earlier.parent === parent);
    if (from >= 0 && isNew) {
      dropRewound(store, history.slice(from), turn.id);
      turn.previousReply = alreadyRedacted('');
    }
    this.part.history = [
      ...history.slice(0, from < 0 ? undefined : from),
      { id: turn.id, date: stamp.date, parent },
    ].slice(-HISTORY_KEPT);
  }

  private advance({ redact }: Transaction, turn: Turn, activity: Activity, date: string): void {
    const { works } = this.part;
    const { worktree } = this.cursor;
    const before =
      works.get(turn.branch) ?? readWork(this.project.memory, turn.branch, worktree) ?? newWork(turn.branch, worktree);
    const at = turn.at < Date.now() + DAY_MS ? turn.at : Date.now();
    // Skip turns from scripted runs, and imported turns older than the saved state.
    if ((turn.isScripted && !before.isScripted) || (this.options.mode !== 'hook' && at < before.at)) return;
    const head = this.options.mode === 'hook' && this.head.branch === turn.branch ? this.head.commit : undefined;
    const endedAt = this.options.mode === 'hook' ? Date.now() : statSync(this.cursor.path).mtimeMs;
    const after = advanceWork(before, { ...turn, at }, activity, { date, head, endedAt, redact });
    works.set(turn.branch, { ...after, worktree });
  }

  /** `/clear` ends a session and starts another, with nothing in its payload to link the two. */
  private noteEnd(): void {
    const [{ branch }, { session, worktree }] = [this.head, this.cursor];
    const work = this.part.works.get(branch) ?? readWork(this.project.memory, branch, worktree);
    if (work) this.part.works.set(branch, { ...work, closed: { session, at: Date.now() } });
  }

  private moveCursor({ reader, filter }: Reading): void {
    const { cursor } = this;
    const moved = { ...cursor, position: reader.position, skippedLines: cursor.skippedLines + reader.skippedLines };
    writeCursor(this.project.memory, { ...moved, lastTurns: filter.lastTurns }, { ended: this.options.hasEnded });
  }
}

interface Reading {
  reader: TranscriptReader;
  turns: Generator<Turn>;
  filter: TurnFilter;
}

interface Part {
  /** By branch. */
  works: Map<string | undefined, Work>;
  queued: QueuedTurn[];
  open: OpenLine[];
  history?: Cursor['history'];
}
