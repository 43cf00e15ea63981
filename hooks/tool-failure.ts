// After a shell command fails: if the same error was met before, tell the agent what fixed it then.

import { runHook } from '../lib/entry/hook/run-hook.ts';
import { remindOfActions } from '../lib/features/search/remind.ts';

runHook('tool-failure', (hook) => (hook.settings.reminders ? { context: remindOfActions(hook) } : undefined));
