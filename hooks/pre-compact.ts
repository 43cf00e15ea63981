// Before a compaction: save the turn in progress, and ask the summary to keep what summaries tend to lose.
import { runHook } from '../lib/entry/hook/run-hook.ts';
import { captureTurns, curateIfDue } from '../lib/entry/hook/steps.ts';

const ADVICE =
  "In the summary, keep the user's original request and constraints, each decision with its reason and the " +
  'rejected alternatives, what was tried and ruled out and why, and the work that is still open.';

runHook('pre-compact', (hook) => {
  captureTurns(hook, { isInProgress: true });
  curateIfDue(hook, 'any');
  return { compactionAdvice: ADVICE };
});
