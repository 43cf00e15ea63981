// What every view is made from.

import { instantOf } from '../../core/text/time.ts';
import type { Item } from '../../old/memory/item.ts';
import type { Resolved } from '../../old/memory/resolve.ts';
import type { Memory } from '../../old/store/memory.ts';

export interface History extends Resolved {
  /** Oldest first. Lines that stand only in long memory are among them, and may have no date. */
  items: Item[];
  /** No older day was left unread. */
  isWhole: boolean;
}

/** With `enoughItems`, only the latest days are read, so that the cost does not grow with history. */
export function readHistory(store: Memory, enoughItems = Infinity): History {
  const dates = store.dates();
  let from = dates.length;
  for (let items = 0; from > 0 && items < enoughItems; ) {
    const date = dates[--from] ?? '';
    items += store.tolerate(() => store.day(date).items.length) ?? 0;
  }
  const now = store.resolve(dates.slice(from));
  const timed = now.all.filter(({ kind }) => kind !== 'day').map((item) => ({ item, at: instantOf(item) }));
  const items = timed.sort((a, b) => a.at - b.at).map(({ item }) => item);
  return { ...now, items, isWhole: from === 0 };
}
/** Newest first, each in its latest wording. */
export function openWork({ items, stands }: History): Item[] {
  const pending = items.filter(({ section }) => section === 'pending');
  const restated = new Set(pending.map(({ restates }) => restates));
  return pending.filter((item) => stands(item) && !restated.has(item.id)).reverse();
}
