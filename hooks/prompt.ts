// Before each prompt: remind the agent of a past failure or decision that bears on it. For hosts that lack the events,
// this is also where a command is answered and a lost briefing is handed back.

import { handBack } from '../lib/handback/hand-back.ts';
import { remind } from '../lib/search/remind.ts';
import { answerCommand } from '../lib/session/command.ts';
import { hasLostBriefing } from '../lib/session/lost-briefing.ts';
import { runHook } from '../lib/session/run-hook.ts';
import { watchForTurns } from '../lib/session/steps.ts';

runHook('prompt', async (hook) => {
  watchForTurns(hook);
  const isLost = hasLostBriefing(hook);
  const answer = await answerCommand(hook);
  if (answer) return answer;
  if (isLost) return handBack(hook, 'compacted');
  return hook.settings.reminders ? { context: await remind(hook) } : undefined;
});
