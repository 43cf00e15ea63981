import { dirname } from 'node:path';
import { restoreIfVanished } from '../../core/store/backup.ts';
import { INSTALLED_PROGRAM } from '../../core/store/layout.ts';
import { locateProject, memoryPath } from '../../core/store/project.ts';
import { listSome } from '../../core/text/cut.ts';
import { stopTracking } from '../../features/sync/track.ts';
import { uninstall } from '../install/install.ts';
import { uninstallMod } from '../install/program-files.ts';
import { folderFrom } from './arguments.ts';
import { print } from './output.ts';

export async function run(dir: string | undefined): Promise<void> {
  const project = locateProject(folderFrom(dir));
  // The copy in git's folder is about to go, and may be all that is left.
  restoreIfVanished(project);
  const changed = uninstall(project);
  uninstallMod(project);
  await stopTracking(project);
  if (changed.length === 0 && !project.marker) print(`Carryover was not set up in ${project.root}.`);
  else {
    print(
      `Carryover was removed from ${project.root}${changed.length > 0 ? `: ${listSome(changed, 4)}` : ''}.`,
      `The memory is still in ${memoryPath(project)}/; delete that folder to be rid of it.`,
      `Once no project uses Carryover, you can delete its program too: ~/${dirname(INSTALLED_PROGRAM)}/.`,
    );
  }
}
