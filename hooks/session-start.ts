// At startup, resume, clear, fork and after a compaction: save what was missed, then hand the memory back.
import { handBack } from '../lib/handback/hand-back.ts';
import { inviteOnce } from '../lib/session/invite.ts';
import { runHook } from '../lib/session/run-hook.ts';
import { catchUpMissedTurns, curateIfDue, syncIfWanted, watchForTurns } from '../lib/session/steps.ts';

runHook(
  'session-start',
  (hook) => {
    watchForTurns(hook);
    catchUpMissedTurns(hook);
    curateIfDue(hook, 'any');
    syncIfWanted(hook);
    return handBack(hook);
  },
  inviteOnce,
);
