// Under which day a turn belongs, and whether the log has it already.
import type { Item } from '../memory/item.ts';
import type { Turn } from '../select/turn.ts';
import type { Transaction } from '../store/transaction.ts';
import { addDays, DAY_MS, type Stamp, stampOf } from '../text/time.ts';

export interface Placement {
  stamp: Stamp;
  /** The turn's own lines, as their file has them. */
  logged: Item[];
  /** The log lacks the turn, or has only its beginning. */
  isNew: boolean;
}

/** Undefined for a turn whose day was pruned. */
export function placeTurn(store: Transaction, turn: Turn): Placement | undefined {
  const stamp = stampFor(store, turn);
  if (stamp.date < store.ledger.prunedBefore) return undefined;
  const day = store.day(stamp.date);
  if (!day.turns.has(turn.id)) return { stamp, logged: [], isNew: true };
  const { steps = Infinity, partial = false } = day.find(`${turn.id}.0`) ?? {};
  const hasGrown = turn.steps.length > steps || (partial && !turn.isInProgress && turn.steps.length === steps);
  return { stamp, logged: day.itemsOfTurn(turn.id), isNew: hasGrown };
}

/** The turn's own local time, or the day under which an earlier capture filed it. */
function stampFor(store: Transaction, turn: Turn): Stamp {
  const redated = store.ledger.find('redated', turn.id)?.to;
  const isPlausible = turn.at > 0 && turn.at < Date.now() + DAY_MS;
  const stamp = stampOf(isPlausible ? turn.at : Date.now());
  if (redated) return { ...stamp, date: redated };
  if (!isPlausible) store.record('redated', turn.id, stamp.date);
  if (store.day(stamp.date).turns.has(turn.id)) return stamp;
  // It may have been captured in another time zone.
  const neighbour = [-1, 1]
    .map((days) => addDays(stamp.date, days))
    .find((date) => store.hasDay(date) && store.tolerate(() => store.day(date))?.turns.has(turn.id));
  return { ...stamp, date: neighbour ?? stamp.date };
}
