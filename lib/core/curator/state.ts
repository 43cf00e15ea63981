// What the curator has spent and how it has fared: counts, times and ids, and no text. Hooks read it.
import * as v from 'valibot';
import type { Folder } from '../store/folder.ts';
import { LOCAL } from '../store/layout.ts';
import { ifPossible } from '../store/system.ts';
import { localToday } from '../text/time.ts';
import { askedSchema } from './asked.ts';

const FIRST_WAIT_MS = 5 * 60_000;
const LONGEST_WAIT_MS = 6 * 60 * 60_000;

const stateSchema = v.object({
  day: v.string(),
  callsToday: v.number(),
  costToday: v.number(),
  calls: v.number(),
  cost: v.number(),
  /** In a row. A call counts as failed from before it starts until it has succeeded. */
  failures: v.number(),
  lastCallAt: v.number(),
  turnsSetAside: v.number(),
  consolidatedOn: v.optional(v.string()),
  /** What `curate --print` last showed, for `--apply` to answer. */
  printed: v.optional(askedSchema),
  /** The call that is under way, by either route: the process that makes it, and how long it may take. */
  call: v.optional(v.object({ asked: askedSchema, pid: v.number(), longestMs: v.number() })),
});

export type CuratorState = v.InferOutput<typeof stateSchema>;

export function readState(folder: Folder): CuratorState {
  const stored = folder.readState(LOCAL.curator, stateSchema);
  const newDay = { day: localToday(), callsToday: 0, costToday: 0 };
  if (!stored) return { ...newDay, calls: 0, cost: 0, failures: 0, lastCallAt: 0, turnsSetAside: 0 };
  return stored.day === newDay.day ? stored : { ...stored, ...newDay };
}

/** Call it under the store's lock. */
export function updateState(folder: Folder, change: (state: CuratorState) => Partial<CuratorState>): void {
  const state = readState(folder);
  folder.writeState(LOCAL.curator, { ...state, ...change(state) });
}

/** A call dated far ahead was made under a wrong clock, and must not stop the curator for years. */
const isWithin = (span: number, time: number): boolean => Math.abs(Date.now() - time) < span;

/** When the wait after a failure ends; undefined if there is none. It doubles with each failure in a row. */
export function retryTime({ failures, lastCallAt }: CuratorState): number | undefined {
  const wait = failures > 0 ? Math.min(LONGEST_WAIT_MS, FIRST_WAIT_MS * 2 ** (failures - 1)) : 0;
  return isWithin(wait, lastCallAt) ? lastCallAt + wait : undefined;
}

export const isRunning = ({ call, lastCallAt }: CuratorState): boolean =>
  !!call && isWithin(call.longestMs, lastCallAt) && !!ifPossible(() => process.kill(call.pid, 0));

export const mayCallUnasked = (state: CuratorState, dailyCalls: number): boolean =>
  state.callsToday < dailyCalls && retryTime(state) === undefined && !isRunning(state);
