// The second half of forgetting. While the marker is there, every command and session start comes back to it.

import { refreshBackup } from '../../core/store/backup.ts';
import type { Folder } from '../../core/store/folder.ts';
import { eraseHealth, reportProblem } from '../../core/store/health.ts';
import { LOCAL } from '../../core/store/layout.ts';
import { type Project, personalStore } from '../../core/store/project.ts';
import { PERSONAL_CAP, type Settings } from '../../core/store/settings.ts';
import { uniqueName } from '../../core/store/system.ts';
import { asProblem, Problem } from '../../core/text/problem.ts';
import { transact } from '../../old/store/transaction.ts';
import { refreshViews } from '../report/views.ts';
import { applyTombstones, clearDisposable } from './apply.ts';
import { readContents } from './pages.ts';

export interface Store {
  folder: Folder;
  cap: number;
  isPersonal: boolean;
}

/** The project's memory, and this person's notes if there are any. */
export function storesOf(project: Project, settings: Settings): Store[] {
  const own = { folder: project.memory, cap: settings.longMemoryBytes, isPersonal: false };
  const personal = { folder: personalStore(), cap: PERSONAL_CAP, isPersonal: true };
  return personal.folder.list('').length > 0 ? [own, personal] : [own];
}

/** Call it under the lock, before the tombstones are written. */
export const markForgetting = ({ memory }: Project): void => memory.writeState(LOCAL.forgetting, { run: uniqueName() });

export async function eraseForgotten(project: Project, settings: Settings): Promise<void> {
  const { memory } = project;
  const marker = memory.read(LOCAL.forgetting)?.text;
  for (const { folder, cap } of storesOf(project, settings)) {
    transact(folder, (store) => {
      applyTombstones(store);
      if (store.ledger.entries('forgotten').length > 0 && readContents(store).longMemory) {
        store.save(cap, { rebuild: true });
      }
      clearDisposable(folder);
    });
  }
  eraseHealth(project);
  await refreshViews(project);
  transact(memory, () => {
    // After `uninstall` there is no copy, and none is wanted.
    if (project.marker) refreshBackup(project);
    // Another forget may have begun meanwhile.
    if (memory.read(LOCAL.forgetting)?.text === marker) memory.remove(LOCAL.forgetting);
  });
}

/** Completes a forget that was interrupted. If it cannot, the command that came upon it still runs. */
export async function finishForgetting(project: Project, settings: Settings): Promise<void> {
  try {
    await eraseForgotten(project, settings);
  } catch (error) {
    const { message, fix } = asProblem(error);
    reportProblem(project, 'files', new Problem(`An interrupted forget is not finished yet: ${message}`, fix));
  }
}
