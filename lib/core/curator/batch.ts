// The turns for one call: chosen from the queue, and read again from their transcripts.

import { hostNamed } from '../hosts/index.ts';
import { locatorFor } from '../hosts/locate.ts';
import { TranscriptReader, transcriptSize } from '../hosts/transcript.ts';
import type { Item } from '../memory/item.ts';
import type { Turn } from '../select/turn.ts';
import { START } from '../store/cursors.ts';
import type { Memory } from '../store/memory.ts';
import type { Project } from '../store/project.ts';
import { type QueuedTurn, readQueue } from '../store/queue.ts';
import { instantOf } from '../text/time.ts';
import { type Digest, digestOf } from './digest.ts';
import { doneItemOf, forgettingsIn } from './view.ts';

const MOST_TURNS = 20;
const DIGESTS_LIMIT = 40_000;
/** One failure is taken for bad luck. */
const SUSPECT_FAILURES = 2;

export interface BatchTurn extends QueuedTurn, Digest {
  done: Item;
}

export interface Batch {
  turns: BatchTurn[];
  /** How much had been forgotten when it was read. If that grows, the model has seen what it must not bring back. */
  forgettings: number;
}

/** Turns that keep failing wait behind the others, and take turns among themselves. */
function inTurn(queue: readonly QueuedTurn[]): QueuedTurn[] {
  const unsuspected = queue.filter(({ failures = 0 }) => failures < SUSPECT_FAILURES);
  return unsuspected.length > 0 ? unsuspected : queue.toSorted((a, b) => (a.failures ?? 0) - (b.failures ?? 0));
}

/** `only` names the turns, instead of leaving the choice to the queue. */
export function gatherBatch(project: Project, store: Memory, only?: readonly string[]): Batch {
  const queue = readQueue(store.folder);
  const present = presentIn(store, only ? queue.filter(({ turn }) => only.includes(turn)) : queue);
  const turns: BatchTurn[] = [];
  let size = 0;
  for (const queued of (only ? present : inTurn(present)).slice(0, MOST_TURNS)) {
    const done = doneItemOf(store, queued);
    if (!done) continue;
    const turn = isBeforeForgetting(store, done) ? undefined : reread(project, store, queued);
    const digest = turn ? digestOf(turn, project.root) : { lines: [], picks: [] };
    size += JSON.stringify(digest.lines).length;
    if (size > DIGESTS_LIMIT) break;
    turns.push({ ...queued, ...digest, done });
  }
  return { turns: turns.sort((a, b) => instantOf(a.done) - instantOf(b.done)), forgettings: forgettingsIn(store) };
}

/** Without the turns that were forgotten, pruned or deleted by hand since they were queued. */
export function presentIn(store: Memory, queue: readonly QueuedTurn[]): QueuedTurn[] {
  const dates = [...new Set(queue.map(({ date }) => date))];
  const logged = new Set(dates.flatMap((date) => store.itemsOn(date).map(({ id }) => id)));
  return queue.filter(({ turn }) => logged.has(`${turn}.0`) && !store.ledger.isSealed(turn));
}

/** Its transcript may hold the forgotten words even where none of its items did, so only its items are shown. */
const isBeforeForgetting = (store: Memory, done: Item): boolean =>
  store.ledger.entries('forgotten').some(({ at }) => Date.parse(at) >= instantOf(done));

/** Undefined if the transcript is gone, unreadable or no longer has the turn there. */
function reread({ root }: Project, { redact }: Memory, { turn, host, path, offset = 0 }: QueuedTurn): Turn | undefined {
  try {
    if (!path || transcriptSize(path) === undefined) return undefined;
    const source = { host: hostNamed(host), path, redact, locate: locatorFor(root) };
    const [found] = new TranscriptReader(source, { ...START, lastTurn: offset, isOpen: true }).turns();
    return found?.id === turn ? found : undefined;
  } catch {
    return undefined;
  }
}
