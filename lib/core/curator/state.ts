// What the curator has spent and how it has fared: counts, times and ids, and no text. Hooks read it.

import * as z from 'zod/mini';
import type { Folder } from '../store/folder.ts';
import { LOCAL } from '../store/layout.ts';
import { queuedSchema } from '../store/queue.ts';
import { localToday } from '../text/time.ts';

const FIRST_WAIT_MS = 5 * 60_000;
const LONGEST_WAIT_MS = 6 * 60 * 60_000;

/** What a request showed, by id. A handle in the reply is a place in one of its lists. */
const askedSchema = z.object({
  kind: z.enum(['write', 'consolidate']),
  turns: z.array(z.string()),
  items: z.array(z.string()),
  dates: z.array(z.string()),
  /** How much had been forgotten. If that grows, the model has seen what it must not bring back. */
  forgettings: z.number(),
  isRetry: z.boolean(),
});

export type Asked = z.infer<typeof askedSchema>;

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
  /** Lasting facts that have arrived since the last consolidation. */
  newFacts: z.optional(z.number()),
  consolidatedOn: z.optional(z.string()),
  /** The last turn that was reviewed in each recent transcript. */
  lastTurns: z.optional(z.array(queuedSchema)),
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
