// At startup, resume, clear, fork and after a compaction: save what was missed, then hand the memory back.
import { noteStrayCopies } from '../lib/core/store/stray-files.ts';
import { handBack } from '../lib/entry/hook/hand-back.ts';
import { inviteOnce } from '../lib/entry/hook/notices.ts';
import { runHook } from '../lib/entry/hook/run-hook.ts';
import { catchUpMissedTurns, curateIfDue, syncIfWanted, watchForTurns } from '../lib/entry/hook/steps.ts';

runHook(
  'session-start',
  (hook) => {
    watchForTurns(hook);
    catchUpMissedTurns(hook);
    curateIfDue(hook, 'any');
    syncIfWanted(hook);
    noteStrayCopies(hook.project);
    return handBack(hook);
  },
  inviteOnce,
);
