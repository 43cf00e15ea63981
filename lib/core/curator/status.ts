// The curator's line in `doctor`.
import type { Project } from '../store/project.ts';
import { readQueue } from '../store/queue.ts';
import type { Settings } from '../store/settings.ts';
import { count } from '../text/cut.ts';
import { stampOf } from '../text/time.ts';
import { isRunning } from './due.ts';
import { readState, retryTime } from './state.ts';

export const dollars = (cost: number): string => `$${cost.toFixed(cost > 0 && cost < 1 ? 4 : 2)}`;

export function curatorStatus({ memory }: Project, settings: Settings): { summary: string; figures: object } {
  const state = readState(memory);
  const running = isRunning(memory);
  const retryAt = running ? undefined : retryTime(state);
  const queue = readQueue(memory);
  const figures = {
    enabled: settings['curator.enabled'],
    running,
    callsToday: state.callsToday,
    dailyCalls: settings['curator.dailyCalls'],
    calls: state.calls,
    costToday: state.costToday,
    cost: state.cost,
    turnsWaiting: queue.length,
    historyWaiting: queue.filter(({ isHistory }) => isHistory).length,
    turnsSetAside: state.turnsSetAside,
    retryAt: retryAt ? new Date(retryAt).toISOString() : null,
  };
  const parts = [
    running ? 'running' : figures.enabled ? 'on' : 'off',
    `${figures.callsToday} of ${figures.dailyCalls} calls today (cost ${dollars(figures.costToday)}), ${figures.calls} in all (${dollars(figures.cost)})`,
    figures.enabled && `${count(figures.turnsWaiting, 'turn')} waiting`,
    figures.historyWaiting > 0 &&
      `${figures.historyWaiting} of history left, from ${
        queue
          .filter(({ isHistory }) => isHistory)
          .map(({ date }) => date)
          .sort()[0]
      } on`,
    figures.turnsSetAside > 0 && `${count(figures.turnsSetAside, 'turn')} set aside`,
    figures.enabled &&
      retryAt &&
      `${count(state.failures, 'failure')} in a row, next try after ${stampOf(retryAt).time}`,
  ];
  return { summary: parts.filter(Boolean).join('; '), figures };
}
