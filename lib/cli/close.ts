import { closeItem } from '../notes/close.ts';
import { printable } from '../text/cut.ts';
import { openProject } from './open.ts';
import { print } from './output.ts';
import { settle } from './settle.ts';

export async function run(id: string): Promise<void> {
  const { project, settings } = await openProject('write');
  const item = closeItem(project, settings, id);
  await settle(project);
  print(`${item.ticked ? 'Already closed' : 'Closed'}: ${printable(item.text)}`);
}
