// The plugin runs in every project, and does nothing in one until its init command is typed there.
import { dirname, join } from 'node:path';
import type { HookEvent, HookReply } from '../../core/hosts/host.ts';
import { ownCommandName, PLUGIN_PREFIX } from '../../core/hosts/slash-commands.ts';
import { ownScript } from '../../core/store/program.ts';
import type { Project } from '../../core/store/project.ts';

const INIT = `${PLUGIN_PREFIX}init`;

const passOn = (notice: string): HookReply => ({ notice, context: `Carryover's answer, for the user: ${notice}` });

export function answerInit({ worktree }: Project, { command }: HookEvent): HookReply | undefined {
  if (command?.name !== INIT) return undefined;
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  const args = [
    join(dirname(ownScript()), 'cli.cjs'),
    'init',
    '--plugin',
    ...command.text.split(/\s+/).filter(Boolean),
  ];
  const { stdout, stderr } = spawnSync(process.execPath, args, { cwd: worktree, encoding: 'utf8', windowsHide: true });
  return passOn(`${stdout}${stderr}`.trim());
}

export function answerBeforeInit(project: Project, event: HookEvent, isPlugin: boolean): HookReply | undefined {
  if (!isPlugin || !event.command?.name.startsWith(PLUGIN_PREFIX)) return undefined;
  return ownCommandName(event.command.name)
    ? passOn(`Carryover is not set up in this project. To set it up, type /${INIT}.`)
    : answerInit(project, event);
}
