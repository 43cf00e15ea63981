// Before each prompt: remind the agent of the facts that bear on it. For hosts that lack the events, this is also where
// a command is answered and a lost briefing is handed back.
import { runHook } from '../lib/entry/hook/run-hook.ts';
import { answerCommands } from '../lib/entry/hook/slash-command.ts';
import { handBack, hasLostBriefing, isOff, watchForTurns } from '../lib/entry/hook/steps.ts';
import { remind } from '../lib/features/search/remind.ts';

runHook('prompt', (hook) => {
  watchForTurns(hook);
  const isLost = hasLostBriefing(hook);
  const answer = answerCommands(hook);
  if (answer || isOff()) return answer;
  return isLost ? handBack(hook, 'compacted') : remind(hook);
});
