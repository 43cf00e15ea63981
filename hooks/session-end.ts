// As a session ends: save a last turn that got no Stop, and leave the slow work to a worker.
import { capture } from '../lib/core/capture/capture.ts';
import { backUpInHook } from '../lib/core/store/backup.ts';
import { runHook } from '../lib/entry/hook/run-hook.ts';
import { curateIfDue, withTranscript } from '../lib/entry/hook/steps.ts';

runHook('session-end', (hook) => {
  const options = { mode: 'hook', isBlocking: true, hasEnded: true } as const;
  withTranscript(hook, (transcript) => capture(hook.project, hook.settings, transcript, options));
  curateIfDue(hook, 'any');
  if (hook.settings['sync.auto']) hook.jobs.push('sync');
  backUpInHook(hook.project);
  hook.jobs.push('upkeep', 'index');
  return undefined;
});
