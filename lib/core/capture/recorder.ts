// Takes a transcript's turns into a store: which of them, under which day, and what they mean for the state of the work.
import { statSync } from 'node:fs';
import { advanceWork, type Entry, entryOf, stepsOf, type Turn, type Work } from '#diary';
import { entryId, type Item } from '#format';
import type { Cursor, OpenLine, Project, QueuedTurn, Transaction } from '#store';
import { enqueue, filesChangedSince, readOpenLines, workIn, writeOpenLines, writeWork } from '#store';
import { type Head, readHead } from '#system';
import { addDays, DAY_MS, type Stamp, shortHash, stampOf } from '#text';
import { alreadyRedacted } from '../redact/redact.ts';
import { appendEntry, dropRewound, endOpenLines } from './append.ts';
import { turnFilter } from './kept-out.ts';

/** A rewind further back than this goes unnoticed. */
const HISTORY_KEPT = 30;

export interface Recording {
  /** `hook`: the turn has only just happened. `late`: it is being caught up. `import`: it is history. */
  mode: 'hook' | 'late' | 'import';
  hasEnded?: boolean;
  /** Queue the turns for the curator even though they are history. */
  shouldCurate?: boolean;
}

export class Recorder {
  private readonly added: number[] = [];
  private readonly admits: (turn: Turn) => boolean;
  private readonly head: Head;
  private readonly works = new Map<string | undefined, Work>();
  private readonly queued: QueuedTurn[] = [];
  private open?: OpenLine[];

  constructor(
    private readonly project: Project,
    private readonly store: Transaction,
    private readonly cursor: Cursor,
    private readonly recording: Recording,
  ) {
    this.admits = turnFilter(project, store, cursor, recording.mode === 'hook');
    this.head = cursor.worktree === project.worktree ? readHead(project.checkout) : {};
  }

  append(turn: Turn, isLast: boolean): void {
    const { project, store, cursor, recording } = this;
    if (!this.admits(turn)) return;
    const [isHistory, isFresh] = [recording.mode === 'import', recording.mode === 'hook' && isLast];
    turn.session ??= cursor.session || undefined;
    if (!isHistory) turn.branch ??= this.head.branch;
    const stamp = stampFor(store, turn, isFresh);
    if (stamp.date < store.ledger.prunedBefore) return;
    const day = store.day(stamp.date);
    const before = day.hasTurn(turn.id) ? day.find(entryId(turn.id)) : undefined;
    const isNew = !day.hasTurn(turn.id) || hasGrown(turn, before);
    this.followRewind(turn, stamp, isNew);
    const queued = { turn: turn.id, date: stamp.date, host: cursor.host, path: cursor.path, isHistory };
    if (recording.shouldCurate) this.queued.push(queued);
    if (!isNew) return;
    if (isFresh && stepsOf(turn, 'tool').some(({ mayWrite }) => mayWrite))
      turn.changedOnDisk = filesChangedSince(project, turn.at)?.map(store.redact);
    const entry = entryOf(turn, cursor.worktree);
    if (!entry) return;
    const open = this.open ?? readOpenLines(store.folder);
    const stillOpen = endOpenLines(store, turn, entry, open);
    const place = { ...stamp, author: project.author, before, open: stillOpen };
    const { added, opened } = appendEntry(store, turn, entry, place);
    if (open.length + opened.length > 0) this.open = [...stillOpen, ...opened];
    this.added.push(added);
    this.advance(turn, entry, stamp.date);
    if (!isHistory) this.queued.push(queued);
  }

  /** Adds its counts to `totals`, and returns the cursor as the turns have left it. */
  saveState(totals: { turns: number; items: number }): Cursor {
    const [{ folder }, { session, worktree }, { branch }] = [this.store, this.cursor, this.head];
    // `/clear` ends a session and starts another, with nothing in its payload to link the two.
    const isClosing = this.recording.hasEnded && this.recording.mode === 'hook';
    const work = isClosing && (this.works.get(branch) ?? workIn(folder, branch, worktree));
    if (work && work.at > 0) this.works.set(branch, { ...work, closed: { session, at: Date.now() } });
    for (const each of this.works.values()) writeWork(folder, each);
    if (this.open) writeOpenLines(folder, this.open);
    enqueue(folder, this.queued);
    totals.turns += this.added.length;
    for (const items of this.added) totals.items += items;
    return this.cursor;
  }

  /** A request that follows the same message as an earlier one has taken that one back, and all after it. */
  private followRewind(turn: Turn, { date }: Stamp, isNew: boolean): void {
    const { history = [] } = this.cursor;
    if (!turn.parent || history.some(({ id }) => id === turn.id)) return;
    const parent = shortHash(`${turn.session} ${turn.parent}`, 8);
    const from = history.findIndex((earlier) => earlier.parent === parent);
    if (from >= 0 && isNew) {
      dropRewound(this.store, history.slice(from), turn.id);
      turn.previousReply = alreadyRedacted('');
    }
    const standing = from < 0 ? history : history.slice(0, from);
    this.cursor.history = [...standing, { id: turn.id, date, parent }].slice(-HISTORY_KEPT);
  }

  private advance(turn: Turn, { activity }: Entry, date: string): void {
    const { worktree, path } = this.cursor;
    const isLive = this.recording.mode === 'hook';
    const before = this.works.get(turn.branch) ?? workIn(this.store.folder, turn.branch, worktree);
    const at = turn.at < Date.now() + DAY_MS ? turn.at : Date.now();
    // A script's turn does not displace a person's state, nor an old turn a newer one.
    if ((turn.isScripted && !before.isScripted) || (!isLive && at < before.at)) return;
    const head = isLive && this.head.branch === turn.branch ? this.head.commit : undefined;
    const moment = { date, head, endedAt: isLive ? Date.now() : statSync(path).mtimeMs, redact: this.store.redact };
    this.works.set(turn.branch, { ...advanceWork(before, { ...turn, at }, activity, moment), worktree });
  }
}

function hasGrown({ steps, isInProgress }: Turn, before: Item | undefined): boolean {
  const read = before?.steps ?? Infinity;
  return steps.length > read || (!!before?.partial && !isInProgress && steps.length === read);
}

/** The turn's own local time, or the day under which an earlier capture filed it. */
function stampFor(store: Transaction, turn: Turn, isFresh: boolean): Stamp {
  const isLoggedOn = (date: string): boolean => !!store.dayIfReadable(date)?.hasTurn(turn.id);
  // If a turn from the future is logged under its own day, it is the clock that is wrong.
  const isPlausible = turn.at > 0 && (turn.at < Date.now() + DAY_MS || isLoggedOn(stampOf(turn.at).date));
  const stamp = stampOf(isPlausible ? turn.at : Date.now());
  if (!isPlausible) store.record('redated', turn.id, stamp.date);
  // An older turn may have been captured in another time zone.
  const days = isFresh ? [] : [0, -1, 1].map((offset) => addDays(stamp.date, offset));
  return { ...stamp, date: store.ledger.find('redated', turn.id)?.to ?? days.find(isLoggedOn) ?? stamp.date };
}
