// Serves our slash commands. Their arguments arrive here as data, so they never meet a shell.
import { runHook } from '../lib/session/run-hook.ts';
import { serveSlashCommand } from '../lib/slash/serve.ts';

runHook('slash-command', serveSlashCommand);
