// Whether a hook should start the curator. It runs on every turn, so it reads little and loads nothing cold.
import type { Folder } from '../store/folder.ts';
import { LOCAL } from '../store/layout.ts';
import type { Project } from '../store/project.ts';
import { hasQueued } from '../store/queue.ts';
import type { Settings } from '../store/settings.ts';
import { type CuratorState, readState, retryTime } from './state.ts';

const TURNS_PER_RUN = 5;
/** Fewer are not worth a call, since a new fact is in long memory meanwhile. */
export const NEW_FACTS = { least: 3, most: 60 };
/** A run renews its lock several times within this span. */
export const RUN_STALLED_MS = 30_000;

/** `batch`: only once enough turns have gathered. `any`: as soon as one is waiting. */
export type Waiting = 'batch' | 'any';

export const isCurationDue = ({ memory }: Project, settings: Settings, waiting: Waiting): boolean =>
  isCallDue(memory, settings, waiting) && !isRunning(memory);

export function isCallDue(memory: Folder, settings: Settings, waiting: Waiting): boolean {
  if (!settings['curator.enabled']) return false;
  const hasTurns = hasQueued(memory, waiting === 'batch' ? TURNS_PER_RUN : 1);
  if (!hasTurns && waiting === 'batch') return false;
  const state = readState(memory);
  const hasWork = hasTurns || isConsolidationDue(state, false);
  return hasWork && state.callsToday < settings['curator.dailyCalls'] && retryTime(state) === undefined;
}

/** Once a day, when the turns are through. A long backlog gets one on the way, before a request cannot hold its facts. */
export const isConsolidationDue = ({ newFacts = 0, consolidatedOn, day }: CuratorState, hasTurns: boolean): boolean =>
  newFacts >= NEW_FACTS.most || (newFacts >= NEW_FACTS.least && !hasTurns && consolidatedOn !== day);

export const isRunning = (memory: Folder): boolean =>
  memory.list(LOCAL.curatorLock).some((owner) => {
    const renewed = memory.stat(`${LOCAL.curatorLock}/${owner}`)?.mtimeMs ?? 0;
    return Math.abs(Date.now() - renewed) < RUN_STALLED_MS;
  });
