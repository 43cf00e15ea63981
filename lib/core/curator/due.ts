// Whether a hook should start the curator. It runs on every turn, so it reads little and loads nothing cold.
import type { Folder } from '../store/folder.ts';
import { LOCAL } from '../store/layout.ts';
import type { Project } from '../store/project.ts';
import { hasQueued } from '../store/queue.ts';
import type { Settings } from '../store/settings.ts';
import { readState, retryTime } from './state.ts';

const TURNS_PER_RUN = 5;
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
  return hasTurns && state.callsToday < settings['curator.dailyCalls'] && retryTime(state) === undefined;
}

export const isRunning = (memory: Folder): boolean =>
  memory.list(LOCAL.curatorLock).some((owner) => {
    const renewed = memory.stat(`${LOCAL.curatorLock}/${owner}`)?.mtimeMs ?? 0;
    return Math.abs(Date.now() - renewed) < RUN_STALLED_MS;
  });
