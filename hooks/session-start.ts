// At startup, resume, clear, fork and after a compaction: save what was missed, then hand the memory back.
import type { Hook } from '#hosts';
import { inviteOnce, runHook } from '../lib/entry/hook/run-hook.ts';
import { catchUpMissedTurns, curateIfDue, handBack, isOff, noteLogin, watchForTurns } from '../lib/entry/hook/steps.ts';
import { noteUpgrade } from '../lib/entry/install/installed.ts';

function start(hook: Hook) {
  noteUpgrade(hook.project);
  watchForTurns(hook);
  catchUpMissedTurns(hook);
  noteLogin(hook);
  curateIfDue(hook, 'any');
  if (hook.project.settings['sync.auto']) hook.jobs.push('sync');
  hook.project.health.noteStrayCopies();
  return isOff() ? undefined : handBack(hook);
}

runHook('session-start', start, inviteOnce);
