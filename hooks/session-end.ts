// As a session ends: save a last turn that got no Stop, and leave the slow work to a worker.
import { runHook } from '../lib/session/run-hook.ts';
import { keepCopy } from '../lib/session/safekeeping.ts';
import { captureTurns, curateIfDue, syncIfWanted, tidyUp } from '../lib/session/steps.ts';

runHook('session-end', (hook) => {
  captureTurns(hook, { hasEnded: true });
  curateIfDue(hook, 'any');
  syncIfWanted(hook);
  keepCopy(hook);
  tidyUp(hook);
  return undefined;
});
