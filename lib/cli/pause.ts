import { setPaused } from '../pipeline/pause.ts';
import { openProject } from './open.ts';
import { print } from './output.ts';
import { settle } from './settle.ts';

export async function run(): Promise<void> {
  const { project } = await openProject('write');
  const already = setPaused(project, true) ? '' : 'already ';
  await settle(project);
  print(`Capture is ${already}paused: turns made before \`carryover resume\` are never captured.`);
}
