// What every command inside a project starts with.
import { isTracking, restoreIfVanished } from '../../core/store/backup.ts';
import { LOCAL } from '../../core/store/layout.ts';
import { followMove } from '../../core/store/move.ts';
import { locateProject, type Project, requireSetUp } from '../../core/store/project.ts';
import { loadSettings, type Settings } from '../../core/store/settings.ts';
import { isMigrationDue } from '../../features/migrate/is-due.ts';
import { printWarnings } from './output.ts';

export { refreshDerived } from '../../features/report/views.ts';

export type Opened = { project: Project; settings: Settings };

/**
 * Reading needs no consent to be recorded, so it also works after `uninstall` and in a teammate's clone.
 * What is `personal` belongs to no project, and works anywhere.
 */
export async function openProject(purpose: 'read' | 'write' | 'personal', warn = printWarnings): Promise<Opened> {
  const project = locateProject(process.cwd());
  if (purpose === 'write' || (purpose === 'read' && project.memory.list('').length === 0)) requireSetUp(project);
  if (restoreIfVanished(project)) process.stderr.write(".memory/ had vanished, and was restored from git's folder.\n");
  followMove(project);
  const { settings, warnings } = loadSettings(project);
  warn(warnings);
  if (isMigrationDue(project)) await (await import('../../features/migrate/migrate.ts')).migrate(project, settings);
  if (isTracking(project))
    warn(await (await import('../../features/sync/track.ts')).restoreOverwritten(project, settings));
  if (project.marker && project.memory.stat(LOCAL.forgetting))
    await (await import('../../features/forget/forget.ts')).finishForgetting(project, settings);
  return { project, settings };
}
