// The second half of forgetting. While the marker is there, every command and session start comes back to it.
import { refreshBackup } from '../../core/store/backup.ts';
import { eraseHealth, reportProblem } from '../../core/store/health.ts';
import { LOCAL, LONG_MEMORY } from '../../core/store/layout.ts';
import { type Project, personalStore } from '../../core/store/project.ts';
import { PERSONAL_CAP, type Settings } from '../../core/store/settings.ts';
import { uniqueName } from '../../core/store/system.ts';
import { transact } from '../../core/store/transaction.ts';
import { asProblem, Problem } from '../../core/text/problem.ts';
import { refreshViews } from '../report/views.ts';
import { applyTombstones } from './erase.ts';

/** Call it under the lock, before the tombstones are written. */
export const markForgetting = ({ memory }: Project): void => memory.writeState(LOCAL.forgetting, { run: uniqueName() });

/** Returns what is wrong with the files that could not be edited. */
export async function eraseForgotten(project: Project, settings: Settings): Promise<Problem[]> {
  const { memory } = project;
  const marker = memory.read(LOCAL.forgetting)?.text;
  const problems = transact(memory, (store) => {
    applyTombstones(store, settings.longMemoryBytes, true);
    return store.warnings.filter(({ message }) => message.includes(memory.root));
  });
  if (personalStore().stat(LONG_MEMORY))
    transact(personalStore(), (store) => applyTombstones(store, PERSONAL_CAP, true));
  eraseHealth(project);
  await refreshViews(project);
  transact(memory, () => {
    // After `uninstall` there is no copy, and none is wanted.
    if (project.marker) refreshBackup(project);
    // Another forget may have begun meanwhile.
    if (memory.read(LOCAL.forgetting)?.text === marker) memory.remove(LOCAL.forgetting);
  });
  return problems;
}

/** Completes a forget that was interrupted. If it cannot, the command that came upon it still runs. */
export async function finishForgetting(project: Project, settings: Settings): Promise<void> {
  await eraseForgotten(project, settings).catch((error) => {
    const { message, fix } = asProblem(error);
    reportProblem(project, 'files', new Problem(`An interrupted forget is not finished yet: ${message}`, fix));
  });
}
