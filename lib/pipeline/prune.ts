// Retention: old daily files go, and what is still live in them moves to the oldest day that is kept.
import { type Item, isLive, isPersons } from '../memory/item.ts';
import { isLasting } from '../memory/value.ts';
import { dayFile } from '../store/layout.ts';
import type { Transaction } from '../store/transaction.ts';
import { addDays, localToday } from '../text/time.ts';

const CARRIED = /^\(from \d{4}-\d\d-\d\d\) /;

/** Returns the number of files removed. Long memory should be rebuilt afterwards. */
export function pruneOldDays(store: Transaction, retentionDays: number): number {
  if (retentionDays === 0) return 0;
  const today = localToday();
  const firstKept = addDays(today, -retentionDays);
  const old = store.dates().filter((date) => date < firstKept && store.tolerate(() => store.day(date)));
  if (old.length === 0) return 0;
  store.adoptLongMemoryEdits();
  const items = store.allItems();
  const restated = new Set(items.map(({ restates }) => restates));
  const isWorthCarrying = (item: Item): boolean =>
    isLive(item, today) &&
    (isLasting(item) || isPersons(item) || item.section === 'pending') &&
    !restated.has(item.id) &&
    !store.ledger.has('deleted', item.id);
  for (const item of items.filter((each) => old.includes(each.date) && isWorthCarrying(each))) {
    const text = CARRIED.test(item.text) ? item.text : store.redact(`(from ${item.date}) ${item.text}`);
    const by = isPersons(item) ? 'hand' : item.by;
    // `touched` keeps its age.
    store.day(firstKept).put({ ...item, text, by, date: firstKept, touched: item.touched ?? item.date });
  }
  store.record('pruned', firstKept);
  store.saveLog();
  for (const date of old) store.folder.remove(dayFile(date));
  return old.length;
}
