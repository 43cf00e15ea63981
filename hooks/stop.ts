// After every turn. `capture` reads the turn, redacts it, appends it to the diary and condenses long memory.
import { capture } from '../lib/core/capture/capture.ts';
import { backUpInHook, isTracking } from '../lib/core/store/backup.ts';
import { runHook } from '../lib/entry/hook/run-hook.ts';
import { curateIfDue, noticeAfterTurn, reportIfUnread, withTranscript } from '../lib/entry/hook/steps.ts';

runHook('stop', (hook) => {
  const options = { mode: 'hook', isBlocking: true, lastReply: hook.event.lastReply } as const;
  const captured = withTranscript(hook, (transcript) => capture(hook.project, hook.settings, transcript, options));
  if (captured) reportIfUnread(hook, captured);
  // Git can undo tracked files at any moment, so their backup cannot wait for the session's end.
  if (isTracking(hook.project)) backUpInHook(hook.project);
  curateIfDue(hook, 'batch');
  return { notice: noticeAfterTurn(hook, captured) };
});
