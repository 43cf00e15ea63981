// What the hooks' bundle gets when it asks the command's bundle to serve a slash command.
import type { Hook } from '../pipeline/hook.ts';
import { locateProject } from '../store/project.ts';
import { serveSlashCommand as serve } from './serve.ts';

/** The project is opened again, because errors thrown by the other bundle's objects are of its own classes. */
export const serveSlashCommand = (hook: Hook): ReturnType<typeof serve> =>
  serve({ ...hook, project: locateProject(hook.project.worktree) });
