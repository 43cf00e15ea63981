// Work that is too rare for a hook to carry itself. The build leaves it to the command's bundle.
import type { Command, Hook, HookReply } from '#hosts';
import { locateProject } from '#store';
import { migrate } from '../../features/migrate/migrate.ts';
import { restoreOverwritten } from '../../features/sync/track.ts';
import { serveCommands } from './commands.ts';

/** The project is opened again, since errors thrown by the other bundle's objects would be of its own classes. */
export const serve = (hook: Hook, commands: Command[]): HookReply | undefined =>
  serveCommands({ ...hook, project: locateProject(hook.project.worktree) }, commands);

export function repair(worktree: string): void {
  migrate(locateProject(worktree));
  restoreOverwritten(locateProject(worktree));
}
