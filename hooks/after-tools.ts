// After the agent's tool calls: answer those that were commands of ours, or hand it the facts that bear on its work.
import { runHook } from '../lib/entry/hook/run-hook.ts';
import { answerCommands } from '../lib/entry/hook/slash-command.ts';
import { isOff } from '../lib/entry/hook/steps.ts';
import { remind } from '../lib/features/search/remind.ts';

runHook('after-tools', (hook) => answerCommands(hook) ?? (isOff() ? undefined : remind(hook)));
