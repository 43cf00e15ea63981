// After every turn: transcript → redact → select → the day's log → long memory.
import { handoffNudge } from '../lib/session/nudge.ts';
import { runHook } from '../lib/session/run-hook.ts';
import { copyIfTracked } from '../lib/session/safekeeping.ts';
import { captureTurns, curateIfDue } from '../lib/session/steps.ts';

runHook('stop', (hook) => {
  const captured = captureTurns(hook);
  copyIfTracked(hook);
  curateIfDue(hook, 'batch');
  return { notice: handoffNudge(hook, captured) };
});
