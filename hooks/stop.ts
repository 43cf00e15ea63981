// After every turn: read the turn, redact it, append it to the diary, condense long memory.
import { backUpIfTracked } from '../lib/entry/hook/backup-steps.ts';
import { runHook } from '../lib/entry/hook/run-hook.ts';
import { captureTurns, curateIfDue, noticeAfterTurn } from '../lib/entry/hook/steps.ts';

runHook('stop', (hook) => {
  const captured = captureTurns(hook);
  backUpIfTracked(hook);
  curateIfDue(hook, 'batch');
  return { notice: noticeAfterTurn(hook, captured) };
});
