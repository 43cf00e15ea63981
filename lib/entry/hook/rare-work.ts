// Work that is too rare for a hook to carry itself. The build leaves it to the command's bundle.
import type { Command, Hook } from '#hosts';
import { locateProject } from '#store';
import { migrate } from '../../features/migrate/migrate.ts';
import { restoreOverwritten } from '../../features/sync/track.ts';
import * as commands from './commands.ts';

/** Errors thrown by the other bundle's objects would be of its own classes. */
const reopened = (hook: Hook): Hook => ({ ...hook, project: locateProject(hook.project.worktree) });

export const serveCommand = (hook: Hook, command: Command) => commands.serveCommand(reopened(hook), command);
export const serveAgent = (hook: Hook, called: Command[]) => commands.serveAgent(reopened(hook), called);

export function repair(worktree: string): void {
  migrate(locateProject(worktree));
  restoreOverwritten(locateProject(worktree));
}
