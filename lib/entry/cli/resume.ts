import { catchUp } from '../../core/capture/catch-up.ts';
import { setPaused } from '../../core/capture/pause.ts';
import { print } from './output.ts';
import { openProject, refreshDerived } from './project.ts';

export async function run(): Promise<void> {
  const { project, settings } = await openProject('write');
  // Turns of the pause that got no Stop are marked as skipped now.
  catchUp(project, settings);
  const wasPaused = setPaused(project, false);
  await refreshDerived(project);
  print(wasPaused ? 'Capture is on again.' : 'Capture was not paused.');
}
