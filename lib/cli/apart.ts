// What the hooks' bundle gets when it loads the command's bundle, for work that is too rare to carry itself.
import { serveSlashCommand as serve } from '../slash/serve.ts';
import { locateProject, type Project } from '../store/project.ts';
import { mendOverwritten as mend } from '../sync/mend.ts';

/** Errors thrown by the other bundle's objects would be of its own classes. */
const reopened = (project: Project): Project => locateProject(project.worktree);

export const serveSlashCommand: typeof serve = (hook) => serve({ ...hook, project: reopened(hook.project) });
export const mendOverwritten: typeof mend = (project, settings) => mend(reopened(project), settings);
