import { closeItem } from '../notes/close.ts';
import { printable } from '../text/cut.ts';
import { localToday } from '../text/time.ts';
import { openProject } from './open.ts';
import { itemJson, type JsonFlag, print, printJson } from './output.ts';
import { settle } from './settle.ts';

export async function run(id: string, { json }: JsonFlag): Promise<void> {
  const { project, settings } = await openProject('write');
  const item = closeItem(project, settings, id);
  await settle(project);
  if (json) return printJson(itemJson({ ...item, ticked: true }, localToday()));
  print(`${item.ticked ? 'Already closed' : 'Closed'}: ${printable(item.text)}`);
}
