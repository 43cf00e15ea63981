// The hooks' steps that look after the backup in git's folder.
import type { Hook } from '../../core/capture/hook.ts';
import { changedSinceBackup, isTracking, refreshBackup } from '../../core/store/backup.ts';
import { ifPossible } from '../../core/store/system.ts';
import { transact } from '../../core/store/transaction.ts';

/** The host gives a session's last hook about a second and a half. If the lock is busy, the worker makes the backup. */
const BACKUP_WAIT_MS = 300;

export const backUp = ({ project }: Hook): void =>
  ifPossible(() => transact(project.memory, () => refreshBackup(project), BACKUP_WAIT_MS));

/** Git can undo tracked files at any moment, so their backup cannot wait for the session's end. */
export const backUpIfTracked = (hook: Hook): void => (isTracking(hook.project) ? backUp(hook) : undefined);

export async function restoreIfOverwritten({ project, settings }: Hook): Promise<void> {
  const isChanged = ifPossible(() => changedSinceBackup(project).length > 0);
  if (isChanged) await (await import('./rare-work.ts')).restoreOverwritten(project, settings);
}
