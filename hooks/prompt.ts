// Before each prompt: remind the agent of a past failure or decision that bears on it.
import { remind } from '../lib/search/remind.ts';
import { handBack } from '../lib/session/hand-back.ts';
import { runHook } from '../lib/session/run-hook.ts';
import { watchForTurns } from '../lib/session/steps.ts';
import { readSessionState } from '../lib/store/session-state.ts';

runHook('prompt', async (hook) => {
  watchForTurns(hook);
  if (readSessionState(hook.project.memory, hook.event.session).needsBriefing) return handBack(hook, 'compacted');
  return hook.settings.reminders ? { context: await remind(hook) } : undefined;
});
