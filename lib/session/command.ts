import type { HookReply } from '../hosts/host.ts';
import { ownCommandName, PLUGIN_PREFIX } from '../hosts/slash-commands.ts';
import type { Hook } from '../pipeline/hook.ts';

/** Undefined unless the user typed one of our commands. Nobody else's command loads the code that serves ours. */
export async function answerCommand(hook: Hook): Promise<HookReply | undefined> {
  const name = hook.event.command?.name;
  if (!ownCommandName(name)) return undefined;
  // Under the plugin, a bare `/recall` is the project's own.
  if (process.argv.includes('--plugin') && !name?.startsWith(PLUGIN_PREFIX)) return undefined;
  return (await import('../slash/serve.ts')).serveSlashCommand(hook);
}
