import { refreshViews } from '../report/views.ts';
import { refreshCopy } from '../store/copy.ts';
import type { Project } from '../store/project.ts';
import { transact } from '../store/transaction.ts';

/** After a command has changed the memory: brings the views and the copy in git's folder up to date. */
export async function settle(project: Project): Promise<void> {
  await refreshViews(project);
  transact(project.memory, () => refreshCopy(project));
}
