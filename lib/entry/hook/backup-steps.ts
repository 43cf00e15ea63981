// The hooks' steps that look after the backup in git's folder.
import type { Hook } from '../../core/capture/hook.ts';
import { findOverwritten, isTracking, refreshBackup } from '../../core/store/backup.ts';
import { reportProblem } from '../../core/store/health.ts';
import { dayFile, FACT_DETAILS, LEDGER, LONG_MEMORY, MORE_FACTS } from '../../core/store/layout.ts';
import { transact } from '../../core/store/transaction.ts';
import { addDays, localToday } from '../../core/text/time.ts';

/** The host gives a session's last hook about a second and a half. */
const BACKUP_WAIT_MS = 300;

/** Git can undo tracked files at any moment, so their backup cannot wait for the session's end. */
export function backUpIfTracked(hook: Hook): void {
  if (!isTracking(hook.project)) return;
  const today = localToday();
  backUp(hook, [LEDGER, dayFile(addDays(today, -1)), dayFile(today), LONG_MEMORY, MORE_FACTS, FACT_DETAILS]);
}

export function backUp({ project, jobs }: Hook, only?: readonly string[]): void {
  try {
    // The worker restores the memory from the backup before it does anything else.
    if (findOverwritten(project)) jobs.push('upkeep');
    else transact(project.memory, () => refreshBackup(project, only), BACKUP_WAIT_MS);
  } catch {
    // The worker makes the backup too, and reports if it cannot.
  }
}

export async function restoreIfOverwritten({ project, settings }: Hook): Promise<void> {
  try {
    if (findOverwritten(project)) await (await import('./rare-work.ts')).restoreOverwritten(project, settings);
  } catch (error) {
    reportProblem(project, 'restored', error);
  }
}
