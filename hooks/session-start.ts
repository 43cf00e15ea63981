// At startup, resume, clear, fork and after a compaction: save what was missed, then hand the memory back.
import type { Hook } from '../lib/core/capture/capture.ts';
import { noteStrayCopies } from '../lib/core/store/health.ts';
import { handBack, inviteOnce } from '../lib/entry/hook/hand-back.ts';
import { runHook } from '../lib/entry/hook/run-hook.ts';
import { catchUpMissedTurns, curateIfDue, isOff, watchForTurns } from '../lib/entry/hook/steps.ts';
import { noteUpgrade } from '../lib/entry/install/installed.ts';

function start(hook: Hook) {
  noteUpgrade(hook.project);
  watchForTurns(hook);
  catchUpMissedTurns(hook);
  curateIfDue(hook, 'any');
  if (hook.settings['sync.auto']) hook.jobs.push('sync');
  noteStrayCopies(hook.project);
  return isOff() ? undefined : handBack(hook);
}

runHook('session-start', start, inviteOnce);
