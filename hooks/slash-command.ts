// Serves our slash commands. Their arguments arrive here as data, so they never meet a shell.
import { runHook } from '../lib/entry/hook/run-hook.ts';
import { answerBeforeInit, answerCommands, answerInit } from '../lib/entry/hook/slash-command.ts';

runHook('slash-command', (hook) => answerInit(hook) ?? answerCommands(hook), answerBeforeInit);
