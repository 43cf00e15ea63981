// Housekeeping after a session.
import { gatherBriefing } from '../handback/gather.ts';
import { pruneOldDays } from '../pipeline/prune.ts';
import { TEMPORARY_SUFFIX } from '../store/folder.ts';
import { resolveProblem } from '../store/health.ts';
import { LOCAL, LOCAL_FOLDER } from '../store/layout.ts';
import { removeAbandonedClaims } from '../store/lock.ts';
import type { Project } from '../store/project.ts';
import type { Settings } from '../store/settings.ts';
import { transact } from '../store/transaction.ts';
import { DAY_MS } from '../text/time.ts';
import { settle } from './settle.ts';

/** By then the host has deleted the session's transcript. */
const SESSION_KEPT_MS = 45 * DAY_MS;

export async function upkeep(project: Project, settings: Settings): Promise<void> {
  const { memory } = project;
  transact(memory, (store) => {
    if (pruneOldDays(store, settings.retentionDays) > 0) store.save(settings.longMemoryBytes, { rebuild: true });
  });
  await settle(project);
  for (const name of memory.walk()) {
    const keptMs = name.endsWith(TEMPORARY_SUFFIX) ? DAY_MS : name.startsWith(`${LOCAL.sessions}/`) && SESSION_KEPT_MS;
    if (keptMs && Date.now() - (memory.stat(name)?.mtimeMs ?? Infinity) > keptMs) memory.remove(name);
  }
  removeAbandonedClaims(memory, LOCAL_FOLDER);
  // What git is asked now, the next start need not ask.
  await gatherBriefing(project, { isAtLeisure: true });
  resolveProblem(project, 'upkeep');
}
