// What a hook's bundle gets when it loads the command's bundle, for work that is too rare to carry itself.
import { locateProject, type Project } from '../../core/store/project.ts';
import { migrate as migrateStores } from '../../features/migrate/migrate.ts';
import { restoreOverwritten as restore } from '../../features/sync/track.ts';
import * as commands from './commands.ts';

/** Errors thrown by the other bundle's objects would be of its own classes. */
const reopened = (project: Project): Project => locateProject(project.worktree);

export const serveCommand: typeof commands.serveCommand = (hook, command) =>
  commands.serveCommand({ ...hook, project: reopened(hook.project) }, command);
export const serveAgent: typeof commands.serveAgent = (hook, called) =>
  commands.serveAgent({ ...hook, project: reopened(hook.project) }, called);
export const restoreOverwritten: typeof restore = (project, settings) => restore(reopened(project), settings);
export const migrate: typeof migrateStores = (project, settings) => migrateStores(reopened(project), settings);
