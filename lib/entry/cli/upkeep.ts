// Housekeeping after a session.

import { pruneOldDays } from '../../core/capture/prune.ts';
import type { Work } from '../../core/diary/work.ts';
import { removeSpentCursors } from '../../core/store/cursors.ts';
import { TEMPORARY_SUFFIX } from '../../core/store/folder.ts';
import { branchTip } from '../../core/store/git.ts';
import { resolveProblem } from '../../core/store/health.ts';
import { removeOldJournals } from '../../core/store/journal.ts';
import { LOCAL, LOCAL_FOLDER, LONG_MEMORY } from '../../core/store/layout.ts';
import { removeAbandonedClaims } from '../../core/store/lock.ts';
import { noteOpenDays } from '../../core/store/open-lines.ts';
import type { Project } from '../../core/store/project.ts';
import type { Settings } from '../../core/store/settings.ts';
import { Store } from '../../core/store/store.ts';
import { transact } from '../../core/store/transaction.ts';
import { editAllWork } from '../../core/store/work-state.ts';
import { DAY_MS } from '../../core/text/time.ts';
import { applyTombstones } from '../../features/forget/erase.ts';
import { briefingWithHandoffs } from '../../features/handoff/active.ts';
import { refreshDerived } from './project.ts';

/** By then the host has deleted the session's transcript. */
const SESSION_KEPT_MS = 45 * DAY_MS;

/** For a while, the state of a deleted branch still tells the next session where work stopped. */
const isOver = ({ branch, at }: Work, { checkout }: Project): boolean =>
  Date.now() - at > SESSION_KEPT_MS && !!checkout && !!branch && !branchTip(checkout, branch);

export async function upkeep(project: Project, settings: Settings): Promise<void> {
  const { memory } = project;
  transact(memory, (store) => {
    pruneOldDays(store, settings.retentionDays);
    // Facts expire with time alone, and an editor may have saved forgotten text again.
    if (memory.stat(LONG_MEMORY)) applyTombstones(store, settings.longMemoryBytes);
    removeOldJournals(memory);
    removeSpentCursors(memory);
    editAllWork(memory, (work) => (isOver(work, project) ? undefined : work));
  });
  noteOpenDays(new Store(memory));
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
