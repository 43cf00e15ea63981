// The turns for one call: chosen from the queue, and read again from their transcripts.

import { type Item, turnOf } from '../../old/memory/item.ts';
import { LASTING_WEIGHT } from '../../old/memory/value.ts';
import { select } from '../../old/select/select.ts';
import type { Memory } from '../../old/store/memory.ts';
import { hostNamed } from '../hosts/index.ts';
import { locatorFor } from '../hosts/locate.ts';
import { TranscriptReader, transcriptSize } from '../hosts/transcript.ts';
import { closingText, type Turn } from '../hosts/turn.ts';
import { START } from '../store/cursors.ts';
import type { Project } from '../store/project.ts';
import type { QueuedTurn } from '../store/queue.ts';
import { oneLine } from '../text/cut.ts';
import { instantOf } from '../text/time.ts';
import { type DigestLine, digestOf, ownWords } from './digest.ts';

const MOST_TURNS = 20;
const TURN_LIMIT = 16_000;
const LEAD_IN_LIMIT = 2000;
/** What a line costs besides its text. */
const LINE_OVERHEAD = 14;
/** One failure is taken for bad luck. */
const SUSPECT_FAILURES = 2;

export interface BatchTurn extends QueuedTurn {
  done: Item;
  lines: DigestLine[];
  /** What the rules take for certain in it. One that the log lacks was deleted by a person. */
  picks: string[];
}

/** Undefined once the turn was forgotten, rewound, pruned or deleted by hand. */
export function doneItemOf(store: Memory, { turn, date }: Pick<QueuedTurn, 'turn' | 'date'>): Item | undefined {
  if (store.ledger.isSealed(turn) || !store.hasDay(date)) return undefined;
  const done = store.tolerate(() => store.day(date).find(`${turn}.0`));
  return done?.replacedBy ? undefined : done;
}

/** Importing a transcript again does not pay for its turns twice. */
export function isWaiting(store: Memory, queued: QueuedTurn): boolean {
  const done = doneItemOf(store, queued);
  return done !== undefined && !(queued.isHistory && done.seen);
}

/** New turns, then history from its oldest day. Turns that keep failing wait behind both, the least tried first. */
export function nextInQueue(store: Memory, queue: readonly QueuedTurn[]): QueuedTurn[] {
  const isSuspect = ({ failures = 0 }: QueuedTurn): boolean => failures >= SUSPECT_FAILURES;
  const sound = queue.filter((queued) => !isSuspect(queued));
  const groups = [
    sound.filter(({ isHistory }) => !isHistory),
    sound.filter(({ isHistory }) => isHistory).sort((a, b) => Date.parse(a.date) - Date.parse(b.date)),
    queue.filter(isSuspect).sort((a, b) => (a.failures ?? 0) - (b.failures ?? 0)),
  ];
  for (const group of groups) {
    const waiting: QueuedTurn[] = [];
    for (const queued of group) if (waiting.length < MOST_TURNS && isWaiting(store, queued)) waiting.push(queued);
    if (waiting.length > 0) return waiting;
  }
  return [];
}

/** As many of the turns as fit in `room` characters, oldest first, and at least one. */
export function readTurns(project: Project, store: Memory, queue: readonly QueuedTurn[], room: number): BatchTurn[] {
  const turns: BatchTurn[] = [];
  let left = room;
  for (const queued of queue) {
    const done = doneItemOf(store, queued);
    if (!done) continue;
    const turn = reread(project, store, queued);
    const lines = turn ? digestOf(turn, project.root, Math.min(TURN_LIMIT, room * 0.9)) : loggedLines(store, queued);
    left -= lines.reduce((sum, { text }) => sum + text.length + LINE_OVERHEAD, 80);
    if (left < 0 && turns.length > 0) break;
    const drafts = (turn && select(turn, project.root)?.drafts) || [];
    const certain = drafts.filter(({ weight, section }) => weight >= LASTING_WEIGHT && section !== 'pending');
    turns.push({ ...queued, done, lines, picks: certain.map(({ text }) => text) });
  }
  return turns.sort((a, b) => instantOf(a.done) - instantOf(b.done));
}

/** The end of the reply before a batch, which a terse first request may be answering. */
export function leadIn(project: Project, store: Memory, previous: QueuedTurn | undefined): string {
  const turn = previous && reread(project, store, previous);
  return turn ? oneLine(ownWords(closingText(turn))).slice(-LEAD_IN_LIMIT) : '';
}

const loggedLines = (store: Memory, { turn, date }: QueuedTurn): DigestLine[] =>
  store
    .itemsOn(date)
    .filter(({ id, by }) => turnOf(id) === turn && by !== 'model' && (by !== 'tool' || id.endsWith('.0')))
    .flatMap((item): DigestLine[] => {
      const [, request, outcome] = (item.id.endsWith('.0') && /^(.*?) → (.*)/.exec(item.text)) || [];
      const lines: DigestLine[] = [{ who: item.by === 'user' ? 'user' : 'agent', text: outcome ?? item.text }];
      return request ? [{ who: 'user', text: request }, ...lines] : lines;
    });

/** Undefined if the transcript is gone, unreadable or no longer has the turn there. */
function reread({ root }: Project, store: Memory, queued: QueuedTurn): Turn | undefined {
  const { turn, host, path, offset = 0 } = queued;
  const done = doneItemOf(store, queued);
  // A transcript from before a `forget` may hold the forgotten words even where none of its items did.
  if (!done || store.ledger.entries('forgotten').some(({ at }) => Date.parse(at) >= instantOf(done))) return undefined;
  try {
    if (!path || transcriptSize(path) === undefined) return undefined;
    const source = { host: hostNamed(host), path, redact: store.redact, locate: locatorFor(root) };
    const [found] = new TranscriptReader(source, { ...START, lastTurn: offset, isOpen: true }).turns();
    return found?.id === turn ? found : undefined;
  } catch {
    return undefined;
  }
}
