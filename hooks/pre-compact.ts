import { runHook } from '../lib/entry/hook/run-hook.ts';
import { curateIfDue, withCapture } from '../lib/entry/hook/steps.ts';

const ADVICE =
  "In the summary, keep the user's original request and constraints, each decision with its reason and the " +
  'rejected alternatives, what was tried and ruled out and why, and the work that is still open.';

runHook('pre-compact', (hook) => {
  withCapture(hook, { isInProgress: true });
  curateIfDue(hook, 'any');
  return { compactionAdvice: ADVICE };
});
