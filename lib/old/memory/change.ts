import type { Item } from './item.ts';

/** One edit to the log. Capture, notes and the curator plan these, and `Transaction.apply` makes them. */
export type Change =
  | { op: 'put' | 'close' | 'remove'; item: Item }
  | { op: 'annotate'; item: Item; fields: Partial<Item> }
  /** `by` is the id of the replacement, or `dropped:<turn>`. */
  | { op: 'replace'; item: Item; by: string };
