// The detached process that hooks leave slow work to. Nobody watches it, so failures go to the next start.
import { catchUp, pruneOldDays } from '#capture';
import type { Area, Project, Work } from '#store';
import { editAllWork, JOURNAL_DAYS, noteOpenDays, removeSpentCursors } from '#store';
import { branchTip, LOCAL, LONG_MEMORY, modifiedAt, TEMPORARY_SUFFIX } from '#system';
import { DAY_MS } from '#text';
import { curate } from '../../core/curator/ask.ts';
import { applyTombstones } from '../../features/forget/erase.ts';
import { refreshDerived } from '../../features/report/views.ts';
import { refreshIndex } from '../../features/search/search-index.ts';
import { syncInBackground } from '../../features/sync/sync.ts';

export async function run(project: Project, wanted: string[]): Promise<void> {
  const attempt = async (area: Area, work: () => unknown): Promise<void> => {
    try {
      // The project may have been removed meanwhile, and must not be made again.
      if (project.memory.list('').length > 0) await work();
    } catch (error) {
      project.health.report(area, error);
    }
  };
  if (wanted.includes('catch-up')) await attempt('capture', () => catchUp(project));
  if (wanted.includes('upkeep')) await attempt('upkeep', () => upkeep(project));
  if (wanted.includes('curate')) await attempt('curator', () => curate(project));
  if (wanted.includes('sync')) await attempt('sync', () => syncInBackground(project));
  if (wanted.some((job) => job !== 'index')) await attempt('upkeep', () => refreshDerived(project));
  await attempt('upkeep', () => refreshIndex(project));
}

/** By then the host has deleted a session's transcript. */
const SESSION_DAYS = 45;
/** The days after which a file that has not changed is of no more use, by a part of its name. */
const DAYS_KEPT = { [TEMPORARY_SUFFIX]: 1, [LOCAL.journals]: JOURNAL_DAYS + 2, [LOCAL.sessions]: SESSION_DAYS };

/** For a while, the state of a deleted branch still tells the next session where work stopped. */
const isOver = ({ branch, at }: Work, { checkout }: Project): boolean =>
  Date.now() - at > SESSION_DAYS * DAY_MS && !!checkout && !!branch && !branchTip(checkout, branch);

function upkeep(project: Project): void {
  const { memory, settings } = project;
  memory.transact((store) => {
    pruneOldDays(store, settings.retentionDays);
    // Facts expire with time alone, and an editor may have saved forgotten text again.
    if (memory.stat(LONG_MEMORY)) applyTombstones(store);
    editAllWork(memory, (work) => (isOver(work, project) ? undefined : work));
    removeSpentCursors(memory);
  });
  noteOpenDays(memory.open());
  for (const name of memory.walk()) {
    const [, days] = Object.entries(DAYS_KEPT).find(([part]) => name.includes(part)) ?? [];
    if (days && Date.now() - modifiedAt(memory.root, name) > days * DAY_MS) memory.remove(name);
  }
  project.health.update('upkeep');
}
