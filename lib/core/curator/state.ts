// What the curator has spent and how it has fared: counts, times and ids, and no text. Hooks read it.

import * as z from 'zod/mini';
import type { Folder } from '../store/folder.ts';
import { LOCAL } from '../store/layout.ts';
import { localToday } from '../text/time.ts';
import { askedSchema } from './asked.ts';

const FIRST_WAIT_MS = 5 * 60_000;
const LONGEST_WAIT_MS = 6 * 60 * 60_000;

const stateSchema = z.object({
  day: z.string(),
  callsToday: z.number(),
  costToday: z.number(),
  calls: z.number(),
  cost: z.number(),
  /** In a row. A call counts as failed from before it starts until it has succeeded. */
  failures: z.number(),
  lastCallAt: z.number(),
  turnsSetAside: z.number(),
  /** What `curate --print` last showed, for `--apply` to answer. */
  asked: z.optional(askedSchema),
});

export type CuratorState = z.infer<typeof stateSchema>;

export function readState(folder: Folder): CuratorState {
  const stored = folder.readState(LOCAL.curator, stateSchema);
  const newDay = { day: localToday(), callsToday: 0, costToday: 0 };
  if (!stored) return { ...newDay, calls: 0, cost: 0, failures: 0, lastCallAt: 0, turnsSetAside: 0 };
  return stored.day === newDay.day ? stored : { ...stored, ...newDay };
}

/** Call it under the store's lock. Returns the state as it was. */
export function updateState(folder: Folder, change: (state: CuratorState) => Partial<CuratorState>): CuratorState {
  const state = readState(folder);
  folder.writeState(LOCAL.curator, { ...state, ...change(state) });
  return state;
}

/** When the wait after a failure ends; undefined if there is none. It doubles with each failure in a row. */
export function retryTime({ failures, lastCallAt }: CuratorState): number | undefined {
  const wait = failures > 0 ? Math.min(LONGEST_WAIT_MS, FIRST_WAIT_MS * 2 ** (failures - 1)) : 0;
  // A call dated far ahead was made under a wrong clock, and must not stop the curator for years.
  return Math.abs(Date.now() - lastCallAt) < wait ? lastCallAt + wait : undefined;
}
