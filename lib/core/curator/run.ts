// One call of the curator, whoever carries it: counted before it is made, one at a time, with the store unlocked meanwhile.
import { enqueue, keepQueued, type Project, type QueuedTurn, readQueue, type Transaction } from '#store';
import { LOCAL } from '#system';
import { asProblem, cut, oneLine, Problem } from '#text';
import { type Answer, ModelUnavailable } from '../hosts/model-calls.ts';
import { applyReply, assertNothingForgotten, type Outcome, RefusedReply, StaleReply } from './apply.ts';
import { nextRequest, type Request } from './request.ts';
import type { Asked } from './state.ts';
import { isRunning, mayCallUnasked, readState, TURNS_PER_BATCH, updateState, type Waiting } from './state.ts';

/** History may use this share of the day's calls, so that some are left for the day's own work. */
const HISTORY_SHARE = 0.75;
const FAILURES_TO_SET_ASIDE = 3;
const TIME_TO_APPLY_MS = 60_000;

/** The process that makes a call, and the turns whose login it reaches. The `typed` command waits for nothing. */
type Caller = { pid: number; pace: Waiting | 'typed'; takes(turn: QueuedTurn): boolean };

/** New turns, then history. Turns that failed twice or more wait behind both, the least tried first. */
const placeOf = ({ failures = 0, isHistory }: QueuedTurn): number => (failures > 1 ? failures : isHistory ? 1 : 0);

export const inOrder = (queue: readonly QueuedTurn[]): QueuedTurn[] =>
  queue.toSorted((a, b) => placeOf(a) - placeOf(b) || Date.parse(a.date) - Date.parse(b.date));

/** For the first group of turns that is worth a call. The groups before it leave the queue. */
export function requestFor(project: Project, store: Transaction, waiting: QueuedTurn[]): Request {
  const group = waiting.filter((turn) => placeOf(turn) === placeOf(waiting[0] ?? turn));
  const request = nextRequest(project, store, group);
  if (group.length === 0 || request.asked.turns.length > 0) return request;
  const needless = new Set(group.map(({ turn }) => turn));
  keepQueued(store.folder, ({ turn }) => !needless.has(turn));
  return requestFor(project, store, waiting.slice(group.length));
}

/** The next request and the call's number, if one is due. It counts as failed until finished, so a crash gains nothing. */
export function beginCall(project: Project, { pid, pace, takes }: Caller): { text: string; id: number } | undefined {
  // The person may have turned the curator off during the last call.
  project.loadSettings();
  const { memory, settings } = project;
  const limit = settings['curator.dailyCalls'];
  return memory.transact((store) => {
    const state = readState(memory);
    if (pace !== 'typed' && !(settings['curator.enabled'] && mayCallUnasked(state, limit))) return undefined;
    if (isRunning(state)) throw new Problem('The curator is already running.', 'Let it finish.');
    const isHistoryHeld = pace !== 'typed' && state.callsToday >= limit * HISTORY_SHARE;
    const waiting = inOrder(readQueue(memory)).filter((turn) => takes(turn) && !(turn.isHistory && isHistoryHeld));
    const isPartBatch = waiting[0] && waiting.length < TURNS_PER_BATCH && !waiting.at(-1)?.isHistory;
    if (pace === 'batch' && isPartBatch) return undefined;
    const { text, asked, isDue } = requestFor(project, store, waiting);
    const isPageHeld = asked.kind === 'consolidate' && pace !== 'typed' && state.pageFailedOn === state.day;
    if (!isDue || isPageHeld) return undefined;
    const fix = 'The turns wait until tomorrow. `carryover curate --print` and `--apply` need no call.';
    if (state.callsToday >= limit) throw new Problem(`The curator has made its ${limit} calls for today.`, fix);
    const call = { asked, pid, longestMs: settings['curator.timeoutSeconds'] * 1000 + TIME_TO_APPLY_MS };
    const counts = { calls: state.calls + 1, callsToday: state.callsToday + 1, failures: state.failures + 1 };
    updateState(memory, { ...counts, call, lastCallAt: Date.now() });
    return { text, id: counts.calls };
  });
}

export async function finishCall(project: Project, id: number, answering: Promise<Answer>): Promise<Outcome> {
  const { memory } = project;
  const { cost = 0 } = await answering.catch(() => ({ cost: 0 }));
  const { call, calls, day, ...before } = readState(memory);
  // A memory that was removed during the call must not be made again.
  if (!call || calls !== id || !memory.stat(LOCAL.marker))
    throw new StaleReply('The reply came too late, or the memory was removed.', 'Run `carryover doctor` to check it.');
  let isFailed = false;
  try {
    const outcome = applyReply(project, call.asked, (await answering).reply);
    if (outcome.isVoid) throw new RefusedReply('All of the reply was rejected.', 'Try a larger `curator.model`.');
    project.health.update('curator');
    return outcome;
  } catch (error) {
    isFailed = !(error instanceof StaleReply);
    throw recordFailure(project, call.asked, asProblem(error));
  } finally {
    const spent = { cost: before.cost + cost, costToday: before.costToday + cost, lastCallAt: Date.now() };
    const page = call.asked.kind === 'consolidate' && (isFailed ? { pageFailedOn: day } : { consolidatedOn: day });
    const failures = isFailed ? before.failures : 0;
    memory.transact(() => updateState(memory, { ...spent, ...page, failures, call: undefined }));
  }
}

function recordFailure(project: Project, asked: Asked, problem: Problem): Problem {
  const { memory } = project;
  return memory.transact((store) => {
    // The failure's message may quote the request.
    assertNothingForgotten(store, asked);
    const { failures, turnsSetAside } = readState(memory);
    // In an outage every batch fails. Turns are blamed only if the model is known to work: just now, or on the last call.
    const isBlamed = problem instanceof RefusedReply || (failures === 1 && !(problem instanceof ModelUnavailable));
    const failed = readQueue(memory)
      .filter((queued) => asked.turns.some(({ turn }) => turn === queued.turn))
      .map((queued) => ({ ...queued, failures: (queued.failures ?? 0) + 1 }));
    const hopeless = failed.filter((queued) => isBlamed && queued.failures >= FAILURES_TO_SET_ASIDE);
    enqueue(memory, failed);
    keepQueued(memory, (queued) => !hopeless.some(({ turn }) => turn === queued.turn));
    updateState(memory, { turnsSetAside: turnsSetAside + hopeless.length });
    const aside = hopeless.length > 0 ? ' Its turns were set aside, and stay in the diary.' : '';
    const cause = cut(oneLine(store.redact(problem.message)), 300);
    const failure = new Problem(`The curator failed. ${cause}${aside}`, problem.fix);
    // One bad reply is no news.
    const isNews = !(problem instanceof RefusedReply) || failures >= FAILURES_TO_SET_ASIDE;
    if (isNews) project.health.report('curator', failure);
    return failure;
  });
}
