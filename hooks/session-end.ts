import { backUpInHook } from '#store';
import { runHook } from '../lib/entry/hook/run-hook.ts';
import { curateIfDue, withCapture } from '../lib/entry/hook/steps.ts';

runHook('session-end', (hook) => {
  withCapture(hook, { hasEnded: true });
  curateIfDue(hook, 'any');
  if (hook.project.settings['sync.auto']) hook.jobs.push('sync');
  backUpInHook(hook.project);
  hook.jobs.push('upkeep', 'index');
  return undefined;
});
