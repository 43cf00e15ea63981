// A run of the curator: one at a time, each call counted before it is made, and the store unlocked while it lasts.

import { reportProblem, resolveProblem } from '../store/health.ts';
import { LOCAL } from '../store/layout.ts';
import { acquireLock, LockBusy } from '../store/lock.ts';
import type { Project } from '../store/project.ts';
import { enqueue, keepQueued, readQueue } from '../store/queue.ts';
import { loadSettings, type Settings } from '../store/settings.ts';
import { Store } from '../store/store.ts';
import { transact } from '../store/transaction.ts';
import { asProblem, Problem } from '../text/problem.ts';
import { applyReply, assertNothingForgotten, type Outcome, RefusedReply, StaleReply } from './apply.ts';
import { askModel, ModelUnavailable } from './ask.ts';
import { isCallDue, RUN_STALLED_MS } from './due.ts';
import { nextRequest, type Request } from './request.ts';
import { readState, updateState } from './state.ts';

/** History may use this share of the day's calls, so that some are left for the day's own work. */
const HISTORY_SHARE = 0.75;
const FAILURES_TO_SET_ASIDE = 3;

class AlreadyRunning extends Problem {}

export interface Call extends Outcome {
  cost: number;
}

/** Calls the model for as long as a request is due and `mayCall` agrees. A failure is recorded and thrown. */
export async function curate(
  project: Project,
  settings: Settings,
  mayCall: (request: Request) => boolean,
  onCall: (call: Call) => void,
): Promise<void> {
  const release = holdRunLock(project);
  try {
    for (;;) {
      const store = new Store(project.memory);
      const waiting = readQueue(project.memory).sort((a, b) => Number(!!a.isHistory) - Number(!!b.isHistory));
      const request = nextRequest(project, settings, store, waiting);
      if (!request.isDue)
        return transact(project.memory, () =>
          keepQueued(project.memory, ({ turn }) => !waiting.some((old) => old.turn === turn)),
        );
      if (!mayCall(request)) return;
      onCall(await callModel(project, settings, store, request));
    }
  } finally {
    release();
  }
}

/** The curator as a hook starts it: unwatched, and sparing with calls. */
export async function curateInBackground(project: Project, settings: Settings): Promise<void> {
  let calls = 0;
  const mayCall = ({ asked }: Request): boolean => {
    // The settings are read again, since the person may have turned the curator off meanwhile.
    const now = loadSettings(project).settings;
    const isHistory = readQueue(project.memory).every((turn) => turn.isHistory);
    if (isHistory && readState(project.memory).callsToday >= now['curator.dailyCalls'] * HISTORY_SHARE) return false;
    // A turn or two that came during the last call wait for company.
    const isStraggler = calls > 0 && asked.kind === 'write' && !isHistory;
    return isCallDue(project.memory, now, isStraggler ? 'batch' : 'any');
  };
  try {
    await curate(project, settings, mayCall, () => calls++);
  } catch (error) {
    if (!(error instanceof AlreadyRunning || error instanceof StaleReply)) throw error;
  }
}

function holdRunLock({ memory }: Project): () => void {
  try {
    const lock = acquireLock(memory, LOCAL.curatorLock, 0, RUN_STALLED_MS);
    const heartbeat = setInterval(() => {
      try {
        lock.assertHeld();
      } catch {
        // The machine slept, or the folder went. The reply is checked under the store's lock all the same.
      }
    }, RUN_STALLED_MS / 6);
    return () => {
      clearInterval(heartbeat);
      lock.release();
    };
  } catch (error) {
    if (!(error instanceof LockBusy)) throw error;
    throw new AlreadyRunning('The curator is already running.', 'Let it finish; `carryover doctor` shows what waits.');
  }
}

async function callModel(project: Project, settings: Settings, seen: Store, request: Request): Promise<Call> {
  const { memory } = project;
  const failuresBefore = countAttempt(project, settings);
  try {
    const { reply, cost = 0 } = await askModel({ project, settings, request, redact: seen.redact });
    assertStillThere(project);
    transact(memory, () =>
      updateState(memory, (state) => ({ cost: state.cost + cost, costToday: state.costToday + cost })),
    );
    const outcome = applyReply(project, settings, request.asked, reply);
    if (outcome.isVoid) throw new RefusedReply('Every fact was rejected.', 'Run `carryover curate` to try again.');
    transact(memory, () => updateState(memory, () => ({ failures: 0 })));
    resolveProblem(project, 'curator');
    return { ...outcome, cost };
  } catch (error) {
    assertStillThere(project);
    throw recordFailure(project, request, asProblem(error), failuresBefore);
  }
}

/** Counted as a failure from the start, so that a crash can neither dodge the cap nor be retried at once. */
function countAttempt({ memory }: Project, settings: Settings): number {
  const limit = settings['curator.dailyCalls'];
  return transact(memory, () =>
    updateState(memory, ({ calls, callsToday, failures }) => {
      if (callsToday >= limit) {
        throw new Problem(
          `The curator has made its ${limit} calls for today.`,
          'The turns wait until tomorrow. `carryover curate --print` and `--apply` need no call.',
        );
      }
      return { calls: calls + 1, callsToday: callsToday + 1, failures: failures + 1, lastCallAt: Date.now() };
    }),
  ).failures;
}

/** A memory that was removed during the call must not be made again. */
function assertStillThere({ memory }: Project): void {
  if (memory.stat(LOCAL.marker)) return;
  throw new StaleReply('The memory was removed or uninstalled during the call.', 'Run `carryover doctor` to check it.');
}

function recordFailure(project: Project, { asked }: Request, problem: Problem, failuresBefore: number): Problem {
  const { memory } = project;
  // In an outage every batch fails. Turns are blamed only if the model is known to work: just now, or on the last call.
  const areTurnsToBlame =
    problem instanceof RefusedReply || (failuresBefore === 0 && !(problem instanceof ModelUnavailable));
  return transact(memory, (store) => {
    try {
      // The failure's message may quote the request.
      assertNothingForgotten(store, asked);
    } catch (stale) {
      if (problem instanceof StaleReply) updateState(memory, () => ({ failures: 0 }));
      throw stale;
    }
    const failed = readQueue(memory)
      .filter((queued) => asked.turns.some(({ turn }) => turn === queued.turn))
      .map((queued) => ({ ...queued, failures: (queued.failures ?? 0) + 1 }));
    const hopeless = failed.filter(({ failures }) => areTurnsToBlame && failures >= FAILURES_TO_SET_ASIDE);
    enqueue(memory, failed);
    keepQueued(memory, (queued) => !hopeless.some(({ turn }) => turn === queued.turn));
    updateState(memory, ({ turnsSetAside }) => ({
      turnsSetAside: turnsSetAside + hopeless.length,
      lastCallAt: Date.now(),
    }));
    const aside = hopeless.length > 0 ? ' Its turns were set aside, and keep what the rules wrote.' : '';
    const failure = new Problem(`The curator failed. ${problem.message}${aside}`, problem.fix);
    reportProblem(project, 'curator', failure);
    return failure;
  });
}
