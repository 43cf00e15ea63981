// As a session ends: save a last turn that got no Stop, and leave the slow work to a worker.
import { backUp } from '../lib/entry/hook/backup-steps.ts';
import { runHook } from '../lib/entry/hook/run-hook.ts';
import { captureTurns, curateIfDue } from '../lib/entry/hook/steps.ts';

runHook('session-end', (hook) => {
  captureTurns(hook, { hasEnded: true });
  curateIfDue(hook, 'any');
  if (hook.settings['sync.auto']) hook.jobs.push('sync');
  backUp(hook);
  hook.jobs.push('upkeep', 'index');
  return undefined;
});
