// Whether a command is ours. Only then is the code loaded that serves it.
import { dirname, join } from 'node:path';
import { type Command, commandPaths, type Hook, type HookReply, isForeign, ownCommand, PLUGIN_PREFIX } from '#hosts';
import { ownScript, realPath, selfAndParents } from '#system';
import { serve } from './rare-work.ts';
import { isPlugin } from './steps.ts';

const INIT = `${PLUGIN_PREFIX}init`;

/** Asked each time, since people write commands after `init` too. A session has those of the folders above it. */
function isUsersOwn({ host, event, project }: Hook, name: string): boolean {
  const above = event.folders.flatMap((folder) => selfAndParents(realPath(folder)));
  const folders = [project.root, ...above.filter((folder) => folder.startsWith(project.worktree))];
  return folders.some((folder) => commandPaths(host.name, name, folder).some(isForeign));
}

/** What the person typed or the agent called, without the plugin's prefix, and without anybody else's commands. */
function ownCommands(hook: Hook): Command[] {
  const { command: typed, toolCalls = [] } = hook.event;
  const called = toolCalls.flatMap(({ command }) => (ownCommand(command?.name)?.agentsUse ? command : []));
  return (toolCalls.length > 0 ? called : [typed]).flatMap((command) => {
    const name = ownCommand(command?.name)?.name;
    if (!command || !name) return [];
    // Under the plugin, a bare `/recall` is the project's own.
    const isRival = command.name === name && (isPlugin() || isUsersOwn(hook, name));
    return isRival ? [] : { ...command, name };
  });
}

export const asksForBriefing = (hook: Hook): boolean =>
  ownCommands(hook).some(({ name, text }) => name === 'reload-memory' && !text.trim());

export function answerCommands(hook: Hook): HookReply | undefined {
  const commands = ownCommands(hook);
  return commands.length > 0 ? serve(hook, commands) : undefined;
}

const passOn = (notice: string): HookReply => ({ notice, context: `Carryover's answer, for the user: ${notice}` });

/** The plugin runs in every project, and does nothing in one until this command is typed there. */
export function answerInit({ project: { worktree: cwd }, event: { command } }: Hook): HookReply | undefined {
  if (command?.name !== INIT) return undefined;
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  const args = [join(dirname(ownScript()), 'cli.cjs'), 'init', '--plugin', ...(command.text.match(/\S+/g) ?? [])];
  const { stdout, stderr } = spawnSync(process.execPath, args, { cwd, encoding: 'utf8', windowsHide: true });
  return passOn(`${stdout}${stderr}`.trim());
}

export function answerBeforeInit(hook: Hook): HookReply | undefined {
  if (!isPlugin() || !hook.event.command?.name.startsWith(PLUGIN_PREFIX)) return undefined;
  return answerInit(hook) ?? passOn(`Carryover is not set up in this project. To set it up, type /${INIT}.`);
}
