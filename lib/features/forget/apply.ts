// Erases what the ledger's tombstones name. It needs nothing else, so it also serves after a crash or a merge.
import type { Ledger } from '../../core/memory/ledger.ts';
import { undoneIn } from '../../core/memory/merge.ts';
import type { Work } from '../../core/memory/work.ts';
import { type Folder, TEMPORARY_SUFFIX } from '../../core/store/folder.ts';
import { DISPOSABLE, LOCAL } from '../../core/store/layout.ts';
import { keepQueued } from '../../core/store/queue.ts';
import type { Transaction } from '../../core/store/transaction.ts';
import { editAllWork } from '../../core/store/work-state.ts';
import { readContents } from './contents.ts';
import { leftOfHandoff } from './documents.ts';
import { eraseFromPage } from './pages.ts';
import { settleLineage, tidyLedger } from './tombstones.ts';

/** Returns whether anything was erased. Follow it with `store.save(cap, { rebuild: true })`. */
export function applyTombstones(store: Transaction): boolean {
  const { folder, ledger } = store;
  if (ledger.entries('forgotten').length === 0) return false;
  const { days, longMemory, handoffs, items } = readContents(store);
  settleLineage(store, items);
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
