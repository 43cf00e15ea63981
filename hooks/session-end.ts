// As a session ends: save a last turn that got no Stop, and leave the slow work to a worker.

import { backUp } from '../lib/entry/hook/backup-steps.ts';
import { runHook } from '../lib/entry/hook/run-hook.ts';
import { captureTurns, curateIfDue, syncIfWanted, tidyUp } from '../lib/entry/hook/steps.ts';

runHook('session-end', (hook) => {
  captureTurns(hook, { hasEnded: true });
  curateIfDue(hook, 'any');
  syncIfWanted(hook);
  backUp(hook);
  tidyUp(hook);
  return undefined;
});
