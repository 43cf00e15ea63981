// A run of the curator: one at a time, each call counted before it is made, and the store unlocked while it lasts.
import { reportProblem, resolveProblem } from '../store/health.ts';
import { LOCAL } from '../store/layout.ts';
import { acquireLock, LockBusy } from '../store/lock.ts';
import { Memory } from '../store/memory.ts';
import type { Project } from '../store/project.ts';
import { enqueue, keepQueued, readQueue } from '../store/queue.ts';
import type { Settings } from '../store/settings.ts';
import { transact } from '../store/transaction.ts';
import { asProblem, Problem } from '../text/problem.ts';
import { assertNothingForgotten, type Outcome, RefusedReply, StaleReply, saveOutcome, stageReply } from './apply.ts';
import { askModel, ModelUnavailable } from './ask.ts';
import { type Batch, gatherBatch, presentIn } from './batch.ts';
import { RUN_STALLED_MS } from './due.ts';
import { requestFor } from './exchange.ts';
import { parseReply } from './reply.ts';
import { updateState } from './state.ts';

const FAILURES_TO_SET_ASIDE = 3;

export class AlreadyRunning extends Problem {}

export interface Call extends Outcome {
  cost: number;
}

/** Calls the model for as long as turns are waiting and `mayCall` agrees. A failure is recorded and thrown. */
export async function curate(
  project: Project,
  settings: Settings,
  mayCall: () => boolean,
  onCall: (call: Call) => void,
): Promise<void> {
  const release = holdRunLock(project);
  try {
    while (mayCall()) {
      const store = new Memory(project.memory);
      const batch = gatherBatch(project, store);
      if (batch.turns.length > 0) onCall(await callModel(project, settings, store, batch));
      dequeueVanished(project);
      if (batch.turns.length === 0) return;
    }
  } finally {
    release();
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

function dequeueVanished({ memory }: Project): void {
  transact(memory, (store) => {
    const present = new Set(presentIn(store, readQueue(memory)).map(({ turn }) => turn));
    keepQueued(memory, ({ turn }) => present.has(turn));
  });
}

async function callModel(project: Project, settings: Settings, seen: Memory, batch: Batch): Promise<Call> {
  const { memory, marker } = project;
  const prompt = requestFor(project, seen, batch);
  const failuresBefore = countAttempt(project, settings);
  try {
    const { reply, cost = 0 } = await askModel({ project, settings, batch, prompt, redact: seen.redact });
    assertStillThere(project);
    transact(memory, () =>
      updateState(memory, (state) => ({ cost: state.cost + cost, costToday: state.costToday + cost })),
    );
    const applying = { batch, operations: parseReply(reply), author: marker?.author, cap: settings.longMemoryBytes };
    const outcome = transact(memory, (store) => {
      const staged = stageReply(store, applying);
      saveOutcome(store, applying, staged);
      updateState(memory, () => ({ failures: 0 }));
      return staged;
    });
    resolveProblem(project, 'curator');
    return { ...outcome, cost };
  } catch (error) {
    assertStillThere(project);
    throw recordFailure(project, batch, asProblem(error), failuresBefore);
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

function recordFailure(project: Project, batch: Batch, problem: Problem, failuresBefore: number): Problem {
  const { memory } = project;
  // In an outage every batch fails. Turns are blamed only if the model is known to work: just now, or on the last call.
  const areTurnsToBlame =
    problem instanceof RefusedReply || (failuresBefore === 0 && !(problem instanceof ModelUnavailable));
  return transact(memory, (store) => {
    try {
      // The failure's message may quote the request.
      assertNothingForgotten(store, batch);
    } catch (stale) {
      if (problem instanceof StaleReply) updateState(memory, () => ({ failures: 0 }));
      throw stale;
    }
    const failed = readQueue(memory)
      .filter((queued) => batch.turns.some(({ turn }) => turn === queued.turn))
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
