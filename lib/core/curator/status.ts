// The curator's line in `doctor`.
import type { Project } from '../store/project.ts';
import { readQueue } from '../store/queue.ts';
import type { Settings } from '../store/settings.ts';
import { count } from '../text/cut.ts';
import { stampOf } from '../text/time.ts';
import { isRunning, readState, retryTime } from './state.ts';

export const dollars = (cost: number): string => `$${cost.toFixed(cost > 0 && cost < 1 ? 4 : 2)}`;

export function curatorStatus({ memory }: Project, settings: Settings): { summary: string; figures: object } {
  const { 'curator.enabled': enabled, 'curator.dailyCalls': dailyCalls } = settings;
  const state = readState(memory);
  const { callsToday, calls, costToday, cost, turnsSetAside, consolidatedOn = null } = state;
  const running = isRunning(state);
  const retry = running ? undefined : retryTime(state);
  const queue = readQueue(memory);
  const historyWaiting = queue.filter(({ isHistory }) => isHistory).length;
  const parts = [
    running ? 'running' : enabled ? 'on' : 'off',
    `${callsToday} of ${dailyCalls} calls today (cost ${dollars(costToday)}), ${calls} in all (${dollars(cost)})`,
    enabled && `${count(queue.length, 'turn')} waiting`,
    historyWaiting > 0 && `${historyWaiting} of history left`,
    turnsSetAside > 0 && `${count(turnsSetAside, 'turn')} set aside`,
    enabled && retry && `${count(state.failures, 'failure')} in a row, next try after ${stampOf(retry).time}`,
  ];
  const spent = { callsToday, dailyCalls, calls, costToday, cost };
  const progress = { turnsWaiting: queue.length, historyWaiting, consolidatedOn, turnsSetAside };
  const retryAt = retry ? new Date(retry).toISOString() : null;
  return { summary: parts.filter(Boolean).join('; '), figures: { enabled, running, ...spent, ...progress, retryAt } };
}
