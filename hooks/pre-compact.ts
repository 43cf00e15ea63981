// Before a compaction: save the turn in progress, and ask the summary to keep what summaries tend to lose.
import { capture } from '../lib/core/capture/capture.ts';
import { runHook } from '../lib/entry/hook/run-hook.ts';
import { curateIfDue, withTranscript } from '../lib/entry/hook/steps.ts';

const ADVICE =
  "In the summary, keep the user's original request and constraints, each decision with its reason and the " +
  'rejected alternatives, what was tried and ruled out and why, and the work that is still open.';

runHook('pre-compact', (hook) => {
  const options = { mode: 'hook', isBlocking: true, isInProgress: true } as const;
  withTranscript(hook, (transcript) => capture(hook.project, hook.settings, transcript, options));
  curateIfDue(hook, 'any');
  return { compactionAdvice: ADVICE };
});
