// Day one: turns that were logged before the curator ran, and what it takes to work through them.
import { turnOf } from '../../old/memory/item.ts';
import type { Memory } from '../../old/store/memory.ts';
import type { Transaction } from '../../old/store/transaction.ts';
import { enqueue, keepQueued, type QueuedTurn, readQueue } from '../store/queue.ts';
import { isWaiting } from './batch.ts';
import { NEW_FACTS } from './due.ts';
import { updateState } from './state.ts';
import { isUnplaced } from './view.ts';

/** About how many real turns fill a request. */
const TURNS_PER_CALL = 14;
/** A consolidation follows about this many other calls. */
const CALLS_PER_CONSOLIDATION = 8;

export function uncuratedTurns(store: Memory): QueuedTurn[] {
  const logged = [...store.readDays(store.dates()).values()].flat();
  return logged
    .filter(
      ({ id, steps, seen, scripted }) =>
        steps !== undefined && !seen && !scripted && !store.ledger.isSealed(turnOf(id)),
    )
    .map(({ id, date }) => ({ turn: turnOf(id), date, isHistory: true }));
}

export function callsFor(turns: number): number {
  const writes = Math.ceil(turns / TURNS_PER_CALL);
  return writes + Math.ceil(writes / CALLS_PER_CONSOLIDATION);
}

/** A turn whose transcript is gone is shown by its logged items. Returns how many turns of history now wait. */
export function queueHistory(store: Transaction): number {
  const { folder } = store;
  const queued = new Set(readQueue(folder).map(({ turn }) => turn));
  enqueue(
    folder,
    uncuratedTurns(store).filter(({ turn }) => !queued.has(turn)),
  );
  keepQueued(folder, (turn) => isWaiting(store, turn));
  const notes = store.allItems().filter((item) => isUnplaced(item) && !item.seen && !item.replacedBy).length;
  // Even one note is worth a call, since the person has asked for it.
  if (notes > 0)
    updateState(folder, ({ newFacts = 0 }) => ({ newFacts: newFacts + notes + NEW_FACTS.least, consolidatedOn: '' }));
  return readQueue(folder).filter(({ isHistory }) => isHistory).length;
}
