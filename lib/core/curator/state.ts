// What the curator has spent and how it has fared (counts, times and ids, and no text), and what hooks make of that.
import * as v from 'valibot';
import type { Hook } from '../capture/capture.ts';
import { loginOf } from '../hosts/routing.ts';
import { type Folder, ifPossible } from '../store/folder.ts';
import { readHealth } from '../store/health.ts';
import { LOCAL } from '../store/layout.ts';
import type { Project } from '../store/project.ts';
import { loginFile, readQueue } from '../store/queue.ts';
import type { Settings } from '../store/settings.ts';
import { localToday } from '../text/index.ts';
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
  /** A page that the model cannot manage is not asked for again that day. */
  pageFailedOn: v.optional(v.string()),
  /** What `curate --print` last showed, for `--apply` to answer. */
  printed: v.optional(askedSchema),
  /** The call that is under way, by either route: the process that makes it, and how long it may take. */
  call: v.optional(v.object({ asked: askedSchema, pid: v.number(), longestMs: v.number() })),
});

type CuratorState = v.InferOutput<typeof stateSchema>;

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

export const dollars = (cost: number): string => `$${cost.toFixed(cost > 0 && cost < 1 ? 4 : 2)}`;

export const TURNS_PER_BATCH = 5;
/** A queue this long holds a batch, and need not be parsed. */
const PLENTY_BYTES = 16 * 1024;

/** `batch`: only once enough turns have gathered. `any`: as soon as one is waiting. */
export type Waiting = 'batch' | 'any';

/** At a start it also notes the session's login, which only its hooks can see. */
export function isWorkerWanted({ project, settings, host, event }: Hook, waiting: Waiting): boolean {
  const { memory, root } = project;
  const { transcript } = event;
  if (event.name === 'SessionStart' && transcript)
    ifPossible(() => memory.writeState(loginFile(transcript), loginOf(host.name, root, event)));
  const hasMod = process.env.CARRYOVER_MOD_SESSION === event.session && !settings['curator.command'];
  if (!settings['curator.enabled'] || hasMod) return false;
  const bytes = memory.stat(LOCAL.queue)?.size ?? 0;
  const hasBatch = (): boolean => readQueue(memory).filter(({ failures }) => !failures).length >= TURNS_PER_BATCH;
  const hasWork = waiting === 'any' ? bytes > 0 : bytes > PLENTY_BYTES || hasBatch();
  return hasWork && mayCallUnasked(readState(memory), settings['curator.dailyCalls']);
}

const isFailing = (project: Project, settings: Settings): boolean =>
  settings['curator.enabled'] && readHealth(project).some(({ area, resolved }) => area === 'curator' && !resolved);

/** A few words for every start, while the curator is on and cannot run. */
export const curatorNotice = ({ project, settings }: Hook): string | undefined =>
  isFailing(project, settings) ? 'Carryover: the curator cannot run; `carryover doctor` says why.' : undefined;

export const isCuratorWorking = (project: Project, settings: Settings): boolean =>
  settings['curator.enabled'] && settings['curator.dailyCalls'] > 0 && !isFailing(project, settings);
