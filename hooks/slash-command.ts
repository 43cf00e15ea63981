// Serves our slash commands. Their arguments arrive here as data, so they never meet a shell.
import { answerCommand } from '../lib/session/command.ts';
import { answerBeforeInit, answerInit } from '../lib/session/plugin.ts';
import { runHook } from '../lib/session/run-hook.ts';

runHook('slash-command', (hook) => answerInit(hook.project, hook.event) ?? answerCommand(hook), answerBeforeInit);
