// Erases what the ledger's tombstones name. It needs nothing else, so it also serves after a crash or a merge.

import type { Work } from '../../core/diary/work.ts';
import { type Ledger, parseEntries } from '../../core/format/ledger.ts';
import { type Folder, TEMPORARY_SUFFIX } from '../../core/store/folder.ts';
import { DISPOSABLE, LEDGER, LOCAL } from '../../core/store/layout.ts';
import { keepQueued } from '../../core/store/queue.ts';
import { editAllWork } from '../../core/store/work-state.ts';
import { isDate } from '../../core/text/time.ts';
import type { Item } from '../../old/memory/item.ts';
import { mergeLedgers, UNDONE, undoneIn } from '../../old/memory/merge.ts';
import type { Transaction } from '../../old/store/transaction.ts';
import { leftOfHandoff } from './documents.ts';
import { oncePerId, REPEAT, undoneAmong, withDerived } from './lineage.ts';
import { eraseFromPage, readContents } from './pages.ts';

/** Returns whether anything was erased. Follow it with `store.save(cap, { rebuild: true })`. */
export function applyTombstones(store: Transaction): boolean {
  const { folder, ledger } = store;
  if (ledger.entries('forgotten').length === 0) return false;
  const { days, longMemory, handoffs, items } = readContents(store);
  recordTombstones(store, items);
  let hasErased = longMemory !== undefined && eraseFromPage(longMemory, ledger);
  for (const day of days) {
    const ids = day.items.map(({ id }) => id);
    if (!eraseFromPage(day.page, ledger, day.date)) continue;
    for (const id of ids) if (ledger.has('forgotten', id)) day.remove(id);
    day.changed = true;
    hasErased = true;
  }
  store.saveLog();
  if (undoneIn(ledger.entries('forgotten')).size > 0) {
    tidyLedger(store);
    store.rereadLedger();
  }
  for (const { name, file } of handoffs) {
    const kept = leftOfHandoff(file.text, ledger);
    if (kept === file.text) continue;
    if (kept === undefined) folder.remove(name);
    else folder.rewrite(name, kept, file, store.lock.assertHeld);
    hasErased = true;
  }
  editAllWork(folder, (work) => withoutSealed(work, ledger));
  keepQueued(folder, ({ turn }) => !ledger.isSealed(turn));
  if (hasErased) clearDisposable(folder);
  return hasErased;
}

function withoutSealed(work: Work, ledger: Ledger): Work {
  const isKept = ({ turn }: { turn: string }): boolean => !ledger.has('forgotten', turn);
  const goals = work.goals.filter(isKept).map((goal) => ({ ...goal, constraints: goal.constraints.filter(isKept) }));
  return { ...work, goals, checks: work.checks.filter(isKept) };
}

/** Caches, backups and diagnostics, and the halves of files that a crash left behind. */
export function clearDisposable(folder: Folder): void {
  for (const name of DISPOSABLE) folder.remove(name);
  // These are written without the lock, so one may be in use; they hold no text.
  const mayBeInUse = (name: string): boolean =>
    [LOCAL.cursors, LOCAL.endedCursors, LOCAL.sessions].some((place) => name.startsWith(place));
  for (const name of folder.walk()) if (name.endsWith(TEMPORARY_SUFFIX) && !mayBeInUse(name)) folder.remove(name);
}

/** Records what only the forgotten lines know, so call it before the log is saved without them. */
export function recordTombstones(store: Transaction, lines: readonly Item[], tombstones: readonly string[] = []): void {
  const { ledger } = store;
  const items = oncePerId(lines);
  // Another clone may have built on an item before it heard that the item was forgotten.
  const named = [...ledger.idsOf('forgotten'), ...tombstones].filter((id) => id.includes('.'));
  const reaching = named.filter((id) => ledger.find('forgotten', id)?.to !== REPEAT);
  const ids = new Set([...named, ...withDerived(reaching, items)]);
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
