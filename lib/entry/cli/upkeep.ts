// Housekeeping after a session.

import { pruneOldDays } from '../../core/capture/prune.ts';
import { TEMPORARY_SUFFIX } from '../../core/store/folder.ts';
import { resolveProblem } from '../../core/store/health.ts';
import { LOCAL, LOCAL_FOLDER } from '../../core/store/layout.ts';
import { removeAbandonedClaims } from '../../core/store/lock.ts';
import type { Project } from '../../core/store/project.ts';
import type { Settings } from '../../core/store/settings.ts';
import { transact } from '../../core/store/transaction.ts';
import { DAY_MS } from '../../core/text/time.ts';
import { briefingWithHandoffs } from '../../features/handoff/active.ts';
import { refreshDerived } from './project.ts';

/** By then the host has deleted the session's transcript. */
const SESSION_KEPT_MS = 45 * DAY_MS;

export async function upkeep(project: Project, settings: Settings): Promise<void> {
  const { memory } = project;
  transact(memory, (store) => {
    if (pruneOldDays(store, settings.retentionDays) > 0) store.save(settings.longMemoryBytes, { rebuild: true });
  });
  await refreshDerived(project);
  for (const name of memory.walk()) {
    const keptMs = name.endsWith(TEMPORARY_SUFFIX) ? DAY_MS : name.startsWith(`${LOCAL.sessions}/`) && SESSION_KEPT_MS;
    if (keptMs && Date.now() - (memory.stat(name)?.mtimeMs ?? Infinity) > keptMs) memory.remove(name);
  }
  removeAbandonedClaims(memory, LOCAL_FOLDER);
  // What git is asked now, the next start need not ask.
  await briefingWithHandoffs(project, { mayAskGit: true });
  resolveProblem(project, 'upkeep');
}
