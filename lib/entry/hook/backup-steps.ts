// The hooks' steps that look after the copy in git's folder.
import type { Hook } from '../../core/capture/hook.ts';
import { refreshCopy } from '../../core/store/copy.ts';
import { reportProblem } from '../../core/store/health.ts';
import { dayFile, LEDGER, LONG_MEMORY } from '../../core/store/layout.ts';
import { findOverwritten, isTracking } from '../../core/store/tracking.ts';
import { transact } from '../../core/store/transaction.ts';
import { addDays, localToday } from '../../core/text/time.ts';

/** The host gives a session's last hook about a second and a half. */
const COPY_WAIT_MS = 300;

/** Git can undo tracked files at any moment, so their copy cannot wait for the session's end. */
export function copyIfTracked(hook: Hook): void {
  if (!isTracking(hook.project)) return;
  const today = localToday();
  keepCopy(hook, [LEDGER, dayFile(addDays(today, -1)), dayFile(today), LONG_MEMORY]);
}

export function keepCopy({ project, jobs }: Hook, only?: readonly string[]): void {
  try {
    // The worker mends the memory from the copy before it does anything else.
    if (findOverwritten(project)) jobs.push('upkeep');
    else transact(project.memory, () => refreshCopy(project, only), COPY_WAIT_MS);
  } catch {
    // The worker makes the copy too, and reports if it cannot.
  }
}

export async function mendIfOverwritten({ project, settings }: Hook): Promise<void> {
  try {
    if (findOverwritten(project))
      await (await import('../../features/sync/mend.ts')).mendOverwritten(project, settings);
  } catch (error) {
    reportProblem(project, 'restored', error);
  }
}
