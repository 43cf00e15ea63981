// The detached process that hooks leave slow work to. Nobody watches it, so failures go to the next start.
import { catchUp } from '../../core/capture/capture.ts';
import { pruneOldDays } from '../../core/capture/prune.ts';
import { curate } from '../../core/curator/ask.ts';
import type { Work } from '../../core/diary/work.ts';
import { removeSpentCursors } from '../../core/store/cursors.ts';
import { TEMPORARY_SUFFIX } from '../../core/store/folder.ts';
import { branchTip } from '../../core/store/git.ts';
import { type Area, reportProblem, resolveProblem } from '../../core/store/health.ts';
import { removeOldJournals } from '../../core/store/journal.ts';
import { LOCAL, LOCAL_FOLDER, LONG_MEMORY } from '../../core/store/layout.ts';
import { removeAbandonedClaims } from '../../core/store/lock.ts';
import { noteOpenDays } from '../../core/store/open-lines.ts';
import type { Project } from '../../core/store/project.ts';
import type { Settings } from '../../core/store/settings.ts';
import { Store } from '../../core/store/store.ts';
import { transact } from '../../core/store/transaction.ts';
import { editAllWork } from '../../core/store/work-state.ts';
import { DAY_MS } from '../../core/text/index.ts';
import { applyTombstones } from '../../features/forget/erase.ts';
import { refreshIndex } from '../../features/search/search-index.ts';
import { syncInBackground } from '../../features/sync/sync.ts';
import { openProject, refreshDerived } from './shared.ts';

export async function run(wanted: string[]): Promise<void> {
  const { project, settings } = await openProject('write');
  const attempt = async (area: Area, work: () => unknown): Promise<void> => {
    try {
      // The project may have been removed meanwhile, and must not be made again.
      if (project.memory.list('').length > 0) await work();
    } catch (error) {
      reportProblem(project, area, error);
    }
  };
  if (wanted.includes('catch-up')) await attempt('capture', () => catchUp(project, settings));
  if (wanted.includes('upkeep')) await attempt('upkeep', () => upkeep(project, settings));
  if (wanted.includes('curate')) await attempt('curator', () => curate(project, settings));
  if (wanted.includes('sync')) await attempt('sync', () => syncInBackground(project, settings));
  if (wanted.some((job) => job !== 'index')) await attempt('upkeep', () => refreshDerived(project));
  await attempt('upkeep', () => refreshIndex(project));
}

/** By then the host has deleted the session's transcript. */
const SESSION_KEPT_MS = 45 * DAY_MS;

/** For a while, the state of a deleted branch still tells the next session where work stopped. */
const isOver = ({ branch, at }: Work, { checkout }: Project): boolean =>
  Date.now() - at > SESSION_KEPT_MS && !!checkout && !!branch && !branchTip(checkout, branch);

function upkeep(project: Project, settings: Settings): void {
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
  for (const name of memory.walk()) {
    const keptMs = name.endsWith(TEMPORARY_SUFFIX) ? DAY_MS : name.startsWith(`${LOCAL.sessions}/`) && SESSION_KEPT_MS;
    if (keptMs && Date.now() - (memory.stat(name)?.mtimeMs ?? Infinity) > keptMs) memory.remove(name);
  }
  removeAbandonedClaims(memory, LOCAL_FOLDER);
  resolveProblem(project, 'upkeep');
}
