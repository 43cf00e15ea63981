// How much of long memory one reply may take away.
import type { Item } from '../memory/item.ts';
import { shareIn } from './grounding.ts';

/** A rewording or a merge that keeps less of a line's words has not carried the line on. */
const CARRIED_SHARE = 0.25;

const isFact = ({ kind }: Item): boolean => kind !== 'day';

/** A quarter; but one line may always go, or nothing in a young memory could be corrected. */
export const allowedLoss = (lines: readonly Item[]): number => Math.max(1, Math.floor(lines.filter(isFact).length / 4));

/** `rewordings` are the new items that claim to say what those they replace said. */
export function lostLines(before: readonly Item[], after: readonly Item[], rewordings: readonly Item[]): Item[] {
  const kept = new Set(after.map(({ id }) => id));
  const isCarriedOn = (old: Item): boolean =>
    rewordings.some(
      ({ id, replaces, text }) =>
        kept.has(id) && replaces?.includes(old.id) && shareIn(old.text, text) >= CARRIED_SHARE,
    );
  return before.filter((old) => isFact(old) && !kept.has(old.id) && !isCarriedOn(old));
}
