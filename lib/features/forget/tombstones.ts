// Writing tombstones, and what follows from them for the items that stay.
import type { Item } from '../../core/memory/item.ts';
import { parseEntries } from '../../core/memory/ledger.ts';
import { mergeLedgers, UNDONE, undoneIn } from '../../core/memory/merge.ts';
import { LEDGER } from '../../core/store/layout.ts';
import type { Transaction } from '../../core/store/transaction.ts';
import { isDate } from '../../core/text/time.ts';
import { oncePerId, undoneAmong, withDerived } from './lineage.ts';

/** Records what only the forgotten lines know, so call it before the log is saved without them. */
export function settleLineage(store: Transaction, lines: readonly Item[], tombstones: readonly string[] = []): void {
  const { ledger } = store;
  const items = oncePerId(lines);
  // Another clone may have built on an item before it heard that the item was forgotten.
  const named = [...ledger.idsOf('forgotten'), ...tombstones].filter((id) => id.includes('.'));
  const ids = withDerived(named, items);
  const going = items.filter(({ id }) => ids.has(id));
  const toUndo = undoneAmong(going);
  for (const id of [...tombstones, ...ids]) store.record('forgotten', id, toUndo.has(id) ? UNDONE : undefined);
  const undone = undoneIn(ledger.entries('forgotten'));
  for (const item of going.filter(({ id }) => !undone.has(id))) {
    for (const id of item.replaces ?? []) store.record('replaced', id, item.id);
  }
  // What became of a line becomes of those that it stood for: its earlier statement, or the sources of a rewording.
  const byId = new Map(items.map((item) => [item.id, item]));
  for (const item of going.toReversed()) {
    const earlier = byId.get(item.restates ?? '');
    const replacement = item.replacedBy ?? ledger.find('replaced', item.id)?.to;
    if (earlier && replacement && !undone.has(replacement)) store.replace(earlier, replacement);
    const sources = undone.has(item.id) ? (item.replaces ?? []).flatMap((id) => byId.get(id) ?? []) : [];
    if (ledger.has('deleted', item.id)) for (const { id } of sources) store.record('deleted', id);
    for (const heir of item.ticked ? sources.concat(earlier ?? []) : []) {
      store.close(heir);
      heir.ticked = true;
    }
  }
  for (const { id, date, replacedBy = '' } of items) {
    if (undone.has(replacedBy) && isDate(date)) store.day(date).annotate(id, { replacedBy: undefined });
  }
}

/** Leaves the ledger as a merge would: sorted, and without what no longer holds. */
export function tidyLedger({ folder, lock }: Transaction): void {
  const found = folder.read(LEDGER);
  const tidy = mergeLedgers(parseEntries(found?.text ?? ''));
  if (found && !found.isLossy && tidy !== found.text) folder.rewrite(LEDGER, tidy, found, lock.assertHeld);
}
