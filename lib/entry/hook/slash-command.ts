import type { Hook } from '../../core/capture/hook.ts';
import type { HookReply } from '../../core/hosts/host.ts';
import { commandPaths, isForeign, ownCommandName, PLUGIN_PREFIX } from '../../core/hosts/slash-commands.ts';
import { selfAndParents } from '../../core/store/git.ts';
import { realPath } from '../../core/store/system.ts';

/** Asked each time, since people write commands after `init` too. A session has those of the folders above it. */
function isUsersOwn({ host, event, project }: Hook, name: string): boolean {
  const above = event.folders.flatMap((folder) => [...selfAndParents(realPath(folder))]);
  const folders = [project.root, ...above.filter((folder) => folder.startsWith(project.worktree))];
  return folders.some((folder) => commandPaths(host.name, name, folder).some(isForeign));
}

/** Undefined unless the user typed one of our commands. */
function typedCommand(hook: Hook): string | undefined {
  const { name = '' } = hook.event.command ?? {};
  // Under the plugin, a bare `/recall` is the project's own.
  if (process.argv.includes('--plugin') && !name.startsWith(PLUGIN_PREFIX)) return undefined;
  const own = ownCommandName(name);
  return own && (name !== own || !isUsersOwn(hook, name)) ? own : undefined;
}

export const asksForBriefing = (hook: Hook): boolean =>
  typedCommand(hook) === 'reload-memory' && !hook.event.command?.text.trim();

/** Nobody else's command loads the code that serves ours. */
export async function answerCommand(hook: Hook): Promise<HookReply | undefined> {
  const name = typedCommand(hook);
  return name ? (await import('./rare-work.ts')).serveSlashCommand(hook, name) : undefined;
}
