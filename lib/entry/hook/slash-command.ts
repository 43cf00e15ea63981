// Whether a command is ours. Only then is the code loaded that serves it.
import { dirname, join } from 'node:path';
import type { Command, Hook, HookEvent, HookReply } from '#hosts';
import { commandPaths, isForeign, ownCommand, PLUGIN_PREFIX } from '#hosts';
import type { Project } from '#store';
import { ownScript, realPath, selfAndParents } from '#system';
import { serveAgent, serveCommand } from './rare-work.ts';

const INIT = `${PLUGIN_PREFIX}init`;

/** Asked each time, since people write commands after `init` too. A session has those of the folders above it. */
function isUsersOwn({ host, event, project }: Hook, name: string): boolean {
  const above = event.folders.flatMap((folder) => selfAndParents(realPath(folder)));
  const folders = [project.root, ...above.filter((folder) => folder.startsWith(project.worktree))];
  return folders.some((folder) => commandPaths(host.name, name, folder).some(isForeign));
}

/** Without the plugin's prefix. Undefined for somebody else's command, and for one that the agent may not call. */
function ours(hook: Hook, command = hook.event.command, { isAgents = false } = {}): Command | undefined {
  const own = ownCommand(command?.name);
  if (!command || !own || (isAgents && !own.agentsUse)) return undefined;
  // Under the plugin, a bare `/recall` is the project's own.
  const isRival = command.name === own.name && (process.argv.includes('--plugin') || isUsersOwn(hook, own.name));
  return isRival ? undefined : { ...command, name: own.name };
}

export const asksForBriefing = (hook: Hook): boolean =>
  ours(hook)?.name === 'reload-memory' && !hook.event.command?.text.trim();

export function answerCommand(hook: Hook): HookReply | undefined {
  const command = ours(hook);
  return command && serveCommand(hook, command);
}

export function answerAgent(hook: Hook): string | undefined {
  const called = hook.event.toolCalls?.flatMap(({ command }) => ours(hook, command, { isAgents: true }) ?? []);
  return called?.length ? serveAgent(hook, called) : undefined;
}

const passOn = (notice: string): HookReply => ({ notice, context: `Carryover's answer, for the user: ${notice}` });

/** The plugin runs in every project, and does nothing in one until this command is typed there. */
export function answerInit({ worktree: cwd }: Project, { command }: HookEvent): HookReply | undefined {
  if (command?.name !== INIT) return undefined;
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  const args = [join(dirname(ownScript()), 'cli.cjs'), 'init', '--plugin', ...(command.text.match(/\S+/g) ?? [])];
  const { stdout, stderr } = spawnSync(process.execPath, args, { cwd, encoding: 'utf8', windowsHide: true });
  return passOn(`${stdout}${stderr}`.trim());
}

export function answerBeforeInit(project: Project, event: HookEvent, isPlugin: boolean): HookReply | undefined {
  if (!isPlugin || !event.command?.name.startsWith(PLUGIN_PREFIX)) return undefined;
  return answerInit(project, event) ?? passOn(`Carryover is not set up in this project. To set it up, type /${INIT}.`);
}
