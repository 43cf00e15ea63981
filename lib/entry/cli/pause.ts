import { setPaused } from '../../core/capture/pause.ts';
import { print } from './output.ts';
import { openProject, refreshDerived } from './project.ts';

export async function run(): Promise<void> {
  const { project } = await openProject('write');
  const already = setPaused(project, true) ? '' : 'already ';
  await refreshDerived(project);
  print(`Capture is ${already}paused: turns made before \`carryover resume\` are never captured.`);
}
