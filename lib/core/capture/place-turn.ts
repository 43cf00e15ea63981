// Under which day a turn belongs, and whether the diary has it already.
import { entryId, type Item } from '../format/item.ts';
import type { Turn } from '../hosts/turn.ts';
import type { Transaction } from '../store/transaction.ts';
import { addDays, DAY_MS, type Stamp, stampOf } from '../text/time.ts';

export interface Placement {
  stamp: Stamp;
  /** Its entry from an earlier capture. */
  before?: Item;
  /** The diary lacks the turn, or has only its beginning. */
  isNew: boolean;
}

/** Undefined for a turn whose day was pruned. `isLive`: it has only just happened, so no other zone has seen it. */
export function placeTurn(store: Transaction, turn: Turn, isLive: boolean): Placement | undefined {
  const stamp = stampFor(store, turn, isLive);
  if (stamp.date < store.ledger.prunedBefore) return undefined;
  const day = store.day(stamp.date);
  if (!day.hasTurn(turn.id)) return { stamp, isNew: true };
  const before = day.find(entryId(turn.id));
  const { steps = Infinity, partial = false } = before ?? {};
  const hasGrown = turn.steps.length > steps || (partial && !turn.isInProgress && turn.steps.length === steps);
  return { stamp: before ? { date: before.date, time: before.time, tz: before.tz } : stamp, before, isNew: hasGrown };
}

/** The turn's own local time, or the day under which an earlier capture filed it. */
function stampFor(store: Transaction, turn: Turn, isLive: boolean): Stamp {
  const redated = store.ledger.find('redated', turn.id)?.to;
  // Where the turn is logged under its own day, it is the clock that is wrong.
  const isPlausible =
    turn.at > 0 && (turn.at < Date.now() + DAY_MS || !!store.dayIfReadable(stampOf(turn.at).date)?.hasTurn(turn.id));
  const stamp = stampOf(isPlausible ? turn.at : Date.now());
  if (redated) return { ...stamp, date: redated };
  if (!isPlausible) store.record('redated', turn.id, stamp.date);
  if (isLive || store.day(stamp.date).hasTurn(turn.id)) return stamp;
  // It may have been captured in another time zone.
  const neighbour = [-1, 1]
    .map((days) => addDays(stamp.date, days))
    .find((date) => store.dayIfReadable(date)?.hasTurn(turn.id));
  return { ...stamp, date: neighbour ?? stamp.date };
}
