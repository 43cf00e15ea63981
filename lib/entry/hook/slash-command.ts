import type { Hook } from '../../core/capture/hook.ts';
import type { HookReply } from '../../core/hosts/host.ts';
import { ownCommandName, PLUGIN_PREFIX } from '../../core/hosts/slash-commands.ts';
import { readInstalled } from '../install/installed.ts';

/** Undefined unless the user typed one of our commands. */
function typedCommand({ event, project }: Hook): string | undefined {
  const { name = '' } = event.command ?? {};
  // Under the plugin, a bare `/recall` is the project's own.
  if (process.argv.includes('--plugin') && !name.startsWith(PLUGIN_PREFIX)) return undefined;
  const own = ownCommandName(name);
  return own && !readInstalled(project).foreignCommands.includes(name) ? own : undefined;
}

export const asksForBriefing = (hook: Hook): boolean =>
  typedCommand(hook) === 'reload-memory' && !hook.event.command?.text.trim();

/** Nobody else's command loads the code that serves ours. */
export async function answerCommand(hook: Hook): Promise<HookReply | undefined> {
  const name = typedCommand(hook);
  return name ? (await import('./rare-work.ts')).serveSlashCommand(hook, name) : undefined;
}
