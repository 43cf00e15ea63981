// Takes a transcript's new turns into memory: which of them, under which day, and what they mean for the state of the work.
import { statSync } from 'node:fs';
import { type Activity, entryOf, stepsOf, type Turn } from '#diary';
import { entryId, type Item } from '#format';
import { type LastTurn, type Transcript, TranscriptReader, transcriptSize, validPosition } from '#hosts';
import { enqueue, type Project, type QueuedTurn, type Transaction } from '#store';
import { type Head, readHead } from '#system';
import { addDays, alreadyRedacted, DAY_MS, type Redacted, type Stamp, shortHash, stampOf, unique } from '#text';
import { type Cursor, readCursor, START, writeCursor } from '../store/cursors.ts';
import { type OpenLine, readOpenLines, writeOpenLines } from '../store/open-lines.ts';
import { filesChangedSince, resultOf, type Work, withCheck, workIn, writeWork } from '../store/work-state.ts';
import { appendEntry, dropRewound } from './append.ts';
import { noteRun, turnFilter } from './kept-out.ts';

/** More than this is left to a worker, so that the session does not wait. */
const BACKLOG_BYTES = 2 * 1024 * 1024;
export const HOOK_WAIT_MS = 4000;
/** A long transcript is saved in batches, so that the lock is never held for long. */
const BATCH_TURNS = 1000;
const LONGEST_REWIND_NOTICED = 30;
const FILES_KEPT = 20;

export interface CaptureOptions extends LastTurn {
  /** `hook`: the turn has only just happened. `late`: it is being caught up. `import`: it is history. */
  mode: 'hook' | 'late' | 'import';
  hasEnded?: boolean;
  /** Queue the turns for the curator even though they are history. */
  shouldCurate?: boolean;
}

type Logged = { turn: Turn; activity: Activity; date: string; linesAdded: number };
/** What appending leaves to be noted once the diary is saved. */
type Appended = Required<Pick<Cursor, 'history'>> & { open: OpenLine[]; logged: Logged[]; queued: QueuedTurn[] };

export class Capture {
  readonly reader: TranscriptReader;
  readonly added = { turns: 0, items: 0 };
  private readonly cursor: Cursor;
  private readonly head: Head;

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
    this.head = worktree === project.worktree && options.mode !== 'import' ? readHead(project.checkout) : {};
  }

  /** If too much is unread for a session to wait, this notes the transcript for a worker and returns true. */
  leaveBacklog(): boolean {
    const isBacklog = (transcriptSize(this.cursor.path) ?? 0) - this.cursor.position.end > BACKLOG_BYTES;
    if (isBacklog) writeCursor(this.project.memory, this.cursor);
    return isBacklog;
  }

  run(waitMs?: number, afterBatch?: () => void): void {
    const { memory } = this.project;
    const waiting: Turn[] = [];
    const save = (turns: readonly Turn[]): void =>
      memory.transact((store) => {
        const appended = this.append(store, turns);
        store.condense();
        this.moveOn(appended);
        afterBatch?.();
      }, waitMs);
    for (const turn of this.reader.turns(memory.redact))
      if (waiting.push(turn) > BATCH_TURNS) save(waiting.splice(0, BATCH_TURNS));
    save(waiting);
  }

  append(store: Transaction, turns: readonly Turn[]): Appended {
    const { project, cursor, options } = this;
    const admits = turnFilter(project, store, cursor, options.mode === 'hook');
    const { history = [] } = cursor;
    const appended: Appended = { history, open: readOpenLines(store.folder), logged: [], queued: [] };
    for (const turn of turns) {
      turn.session ??= cursor.session || undefined;
      turn.branch ??= this.head.branch;
      const known = appended.history.findIndex(({ id }) => id === turn.id);
      const earlier = known < 0 ? appended.history : appended.history.slice(0, known);
      turn.previous = earlier.at(-1)?.id;
      const isFresh = options.mode === 'hook' && this.reader.isDone && turn === turns.at(-1);
      const stamp = admits(turn) ? stampFor(store, turn, isFresh) : undefined;
      const parent = turn.parent && shortHash(`${turn.session} ${turn.parent}`, 8);
      appended.history = [...earlier, { id: turn.id, date: stamp?.date ?? '', parent }].slice(-LONGEST_REWIND_NOTICED);
      if (stamp && stamp.date >= store.ledger.prunedBefore) this.log(store, turn, stamp, isFresh, appended);
    }
    // Before the diary is saved, since a turn that it has is not read again.
    enqueue(store.folder, appended.queued, cursor.path);
    return appended;
  }

  /** Call it once the turns are saved. The cursor moves last, so that a crash before it only repeats work. */
  moveOn({ history, open, logged }: Appended): void {
    const { cursor, reader, added, project } = this;
    const { memory, health } = project;
    this.saveWork(logged);
    if (logged.length > 0) writeOpenLines(memory, open);
    added.turns += logged.length;
    for (const { linesAdded } of logged) added.items += linesAdded;
    if (history.length > 0) cursor.history = history;
    if (memory.warnings[0]) health.report('files', memory.warnings[0]);
    if (!reader.isDone) return;
    const skippedLines = (cursor.skippedLines ?? 0) + reader.skippedLines;
    writeCursor(memory, { ...cursor, position: reader.position, skippedLines }, this.options.hasEnded);
    health.update('capture');
  }

  private log(store: Transaction, turn: Turn, stamp: Stamp, isFresh: boolean, appended: Appended): void {
    const { host, worktree } = this.cursor;
    const queued = { turn: turn.id, date: stamp.date, host, isHistory: this.options.mode === 'import' };
    if (this.options.shouldCurate) appended.queued.push(queued);
    const day = store.day(stamp.date);
    const before = day.turns.has(turn.id) ? day.find(entryId(turn.id)) : undefined;
    if (day.turns.has(turn.id) && !hasGrown(turn, before)) return;
    if (dropRewound(store, appended.history)) turn.previousReply = alreadyRedacted('');
    if (isFresh && stepsOf(turn, 'tool').some(({ mayWrite }) => mayWrite))
      turn.changedOnDisk = filesChangedSince(this.project, turn.at)?.map(store.redact);
    const entry = entryOf(turn, worktree);
    if (!entry) return;
    const place = { ...stamp, author: this.project.author, before, open: appended.open };
    const { lines, open } = appendEntry(store, turn, entry, place);
    appended.open = open;
    appended.logged.push({ turn, activity: entry.activity, date: stamp.date, linesAdded: lines });
    if (!queued.isHistory) appended.queued.push(queued);
  }

  private saveWork(logged: readonly Logged[]): void {
    const { project, cursor, head, options } = this;
    // `/clear` ends a session and starts another, with nothing in its payload to link the two.
    const closing = options.hasEnded && options.mode === 'hook' ? [head.branch] : [];
    for (const branch of unique([...logged.map(({ turn }) => turn.branch), ...closing])) {
      const before = workIn(project.memory, branch, cursor.worktree);
      let work = before;
      for (const each of logged) if (each.turn.branch === branch) work = this.advance(work, each);
      if (closing.includes(branch) && work.at > 0)
        work = { ...work, closed: { session: cursor.session, at: Date.now() } };
      if (work !== before) writeWork(project.memory, work);
    }
  }

  private advance(work: Work, { turn, activity, date }: Logged): Work {
    const { session, isScripted, changedOnDisk = [] } = turn;
    const { path, worktree } = this.cursor;
    const isLive = this.options.mode === 'hook';
    const at = turn.at < Date.now() + DAY_MS ? turn.at : Date.now();
    // A script's turn does not displace a person's state, nor an old turn a newer one.
    if ((isScripted && !work.isScripted) || (!isLive && at < work.at)) return work;
    const endedAt = isLive ? Date.now() : statSync(path).mtimeMs;
    const head = isLive && this.head.branch === turn.branch ? this.head.commit : undefined;
    const commit = head ?? activity.commits.at(-1)?.sha ?? work.commit;
    let checks = work.checks.map((check) => {
      const isEditedSince = check.isEditedSince || (activity.lastEdit >= 0 && check.turn !== turn.id);
      // Committing what was just checked does not make the result old.
      const isCarried = activity.lastCommit >= 0 && !isEditedSince && check.commit === work.commit;
      return isCarried ? { ...check, commit, wasDirty: undefined } : { ...check, isEditedSince };
    });
    const ran = { turn: turn.id, date, at: endedAt, commit };
    for (const run of activity.checks)
      checks = withCheck(checks, { ...resultOf(run, this.project.memory.redact), ...ran });
    const wasCommitted = activity.lastCommit >= 0 || (work.commit !== undefined && !commit?.startsWith(work.commit));
    const edited = turn.steps.slice(activity.lastCommit + 1).flatMap((step) => (step.kind === 'edit' ? step.path : []));
    const uncommitted = recentFiles([...edited, ...changedOnDisk, ...(wasCommitted ? [] : work.uncommitted)]);
    const files = recentFiles([...activity.files, ...work.files]);
    return { ...work, worktree, at, endedAt, session, isScripted, commit, checks, uncommitted, files };
  }
}

const recentFiles = (files: Redacted[]): Redacted[] => unique(files).slice(0, FILES_KEPT);

function hasGrown({ steps, isInProgress }: Turn, before: Item | undefined): boolean {
  const read = before?.steps ?? Infinity;
  return steps.length > read || (!!before?.partial && !isInProgress && steps.length === read);
}

/** The turn's own local time, or the day under which an earlier capture filed it. */
function stampFor(store: Transaction, turn: Turn, isFresh: boolean): Stamp {
  const isLoggedOn = (date: string): boolean => !!store.dayIfReadable(date)?.turns.has(turn.id);
  // If a turn from the future is logged under its own day, it is the clock that is wrong.
  const isPlausible = turn.at > 0 && (turn.at < Date.now() + DAY_MS || isLoggedOn(stampOf(turn.at).date));
  const stamp = stampOf(isPlausible ? turn.at : Date.now());
  if (!isPlausible) store.record('redated', turn.id, stamp.date);
  // An older turn may have been captured in another time zone.
  const days = isFresh ? [] : [0, -1, 1].map((offset) => addDays(stamp.date, offset));
  return { ...stamp, date: store.ledger.find('redated', turn.id)?.to ?? days.find(isLoggedOn) ?? stamp.date };
}
