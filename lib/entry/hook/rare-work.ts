// What a hook's bundle gets when it loads the command's bundle, for work that is too rare to carry itself.
// The project is located anew for it, since errors thrown by one bundle's objects are of no class that the other knows.
export { locateProject } from '../../core/store/project.ts';
export { migrate } from '../../features/migrate/migrate.ts';
export { restoreOverwritten } from '../../features/sync/track.ts';
export { serveAgent, serveCommand } from './commands.ts';
