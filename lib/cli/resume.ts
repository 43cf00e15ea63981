import { catchUp } from '../pipeline/catch-up.ts';
import { setPaused } from '../pipeline/pause.ts';
import { openProject } from './open.ts';
import { print } from './output.ts';
import { settle } from './settle.ts';

export async function run(): Promise<void> {
  const { project, settings } = await openProject('write');
  // Turns of the pause that got no Stop are marked as skipped now.
  catchUp(project, settings);
  const wasPaused = setPaused(project, false);
  await settle(project);
  print(wasPaused ? 'Capture is on again.' : 'Capture was not paused.');
}
