// After a shell command fails: if the same error was met before, tell the agent what fixed it then.

import { runHook } from '../lib/entry/hook/run-hook.ts';
import { adviseOnFailure } from '../lib/features/search/known-failure.ts';

runHook('tool-failure', (hook) => (hook.settings.reminders ? { context: adviseOnFailure(hook) } : undefined));
