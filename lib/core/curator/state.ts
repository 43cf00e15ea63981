// What the curator has spent and how it has fared (counts, times and ids, and no text), and what hooks make of that.
import * as v from 'valibot';
import { type Project, readQueue } from '#store';
import { type Folder, LOCAL } from '#system';
import { ifPossible, localToday } from '#text';

const FIRST_WAIT_MS = 5 * 60_000;
const LONGEST_WAIT_MS = 6 * 60 * 60_000;

/** What a request showed, by id. A handle in the reply is a place in one of its lists. */
const askedSchema = v.object({
  kind: v.picklist(['write', 'consolidate']),
  turns: v.array(v.object({ turn: v.string(), date: v.string(), steps: v.optional(v.number()) })),
  facts: v.array(v.string()),
  /** How much had been forgotten. If that grows, the model has seen what it must not bring back. */
  forgettings: v.number(),
});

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
  /** A page that the model cannot manage is not asked for again that day. */
  pageFailedOn: v.optional(v.string()),
  /** What `curate --print` last showed, for `--apply` to answer. */
  printed: v.optional(askedSchema),
  /** The call that is under way, by either route: the process that makes it, and how long it may take. */
  call: v.optional(v.object({ asked: askedSchema, pid: v.number(), longestMs: v.number() })),
});

export type Asked = v.InferOutput<typeof askedSchema>;
type CuratorState = v.InferOutput<typeof stateSchema>;

export function readState(folder: Folder): CuratorState {
  const stored = folder.readState(LOCAL.curator, stateSchema);
  const newDay = { day: localToday(), callsToday: 0, costToday: 0 };
  if (!stored) return { ...newDay, calls: 0, cost: 0, failures: 0, lastCallAt: 0, turnsSetAside: 0 };
  return stored.day === newDay.day ? stored : { ...stored, ...newDay };
}

/** Call it under the store's lock. */
export const updateState = (folder: Folder, change: Partial<CuratorState>): void =>
  folder.writeState(LOCAL.curator, { ...readState(folder), ...change });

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

export const dollars = (cost: number): string => `$${cost.toFixed(cost > 0 && cost < 1 ? 4 : 2)}`;

export const TURNS_PER_BATCH = 5;
/** A queue this long holds a batch, and need not be parsed. */
const PLENTY_BYTES = 16 * 1024;

/** `batch`: only once enough turns have gathered. `any`: as soon as one is waiting. */
export type Waiting = 'batch' | 'any';

export function isCallDue({ memory, settings }: Project, waiting: Waiting): boolean {
  const bytes = settings['curator.enabled'] ? (memory.stat(LOCAL.queue)?.size ?? 0) : 0;
  const hasBatch = (): boolean => readQueue(memory).filter(({ failures }) => !failures).length >= TURNS_PER_BATCH;
  const hasWork = bytes > 0 && (waiting === 'any' || bytes > PLENTY_BYTES || hasBatch());
  return hasWork && mayCallUnasked(readState(memory), settings['curator.dailyCalls']);
}

export const isCuratorFailing = ({ settings, health }: Project): boolean =>
  settings['curator.enabled'] && health.read().some(({ area, resolved }) => area === 'curator' && !resolved);

export const isCuratorWorking = (project: Project): boolean =>
  project.settings['curator.enabled'] && project.settings['curator.dailyCalls'] > 0 && !isCuratorFailing(project);
