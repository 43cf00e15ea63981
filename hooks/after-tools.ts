// After the agent's tool calls: answer those that were commands of ours, or hand it the facts that bear on its work.
import { runHook } from '../lib/entry/hook/run-hook.ts';
import { answerCommands } from '../lib/entry/hook/slash-command.ts';
import { isOff } from '../lib/entry/hook/steps.ts';
import { remindOfActions } from '../lib/features/search/remind.ts';

runHook('after-tools', (hook) => {
  const answer = answerCommands(hook);
  if (answer || isOff() || !hook.project.settings.reminders) return answer;
  return { context: remindOfActions(hook) };
});
