import type { Item } from '../../core/memory/item.ts';
import type { Memory } from '../../core/store/memory.ts';
import { listSome } from '../../core/text/cut.ts';
import { Problem } from '../../core/text/problem.ts';

const SHORTEST_PREFIX = 6;

/** By its id, or by the start of it where only one item fits. */
export function findItem(store: Memory, id: string): Item | undefined {
  const items = store.resolve().all;
  const exact = items.find((item) => item.id === id);
  if (exact || id.length < SHORTEST_PREFIX) return exact;
  const fitting = items.filter((item) => item.id.startsWith(id));
  if (fitting.length <= 1) return fitting[0];
  const ids = fitting.map((item) => item.id);
  throw new Problem(`Several items start with that id: ${listSome(ids, 5)}.`, 'Give the whole id.');
}

export const noSuchItem = (): Problem =>
  new Problem('No item has that id.', 'Find its id with `carryover search <words>` or `carryover log --all`.');
