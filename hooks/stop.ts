import { HOOK_WAIT_MS } from '#capture';
import { backUpInHook } from '#store';
import { runHook } from '../lib/entry/hook/run-hook.ts';
import { curateIfDue, noticeAfterTurn, withCapture } from '../lib/entry/hook/steps.ts';

runHook('stop', (hook) => {
  const { memory, isTracking } = hook.project;
  const reader = withCapture(hook, { lastReply: hook.event.lastReply }, (capture) => {
    const turns = [...capture.reader.turns(memory.redact)];
    memory.transact((store) => {
      const appended = capture.append(store, turns);
      store.condense();
      capture.moveOn(appended);
    }, HOOK_WAIT_MS);
  });
  // Git can undo tracked files at any moment, so their backup cannot wait for the session's end.
  if (isTracking) backUpInHook(hook.project);
  curateIfDue(hook, 'batch');
  return { notice: noticeAfterTurn(hook, reader) };
});
