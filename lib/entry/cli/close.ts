import { printable } from '../../core/text/cut.ts';
import { localToday } from '../../core/text/time.ts';
import { closeItem } from '../../features/notes/close.ts';
import { itemJson, type JsonFlag, print, printJson } from './output.ts';
import { openProject, refreshDerived } from './project.ts';

export async function run(id: string, { json }: JsonFlag): Promise<void> {
  const { project, settings } = await openProject('write');
  const item = closeItem(project, settings, id);
  await refreshDerived(project);
  if (json) return printJson(itemJson({ ...item, ticked: true }, localToday()));
  print(`${item.ticked ? 'Already closed' : 'Closed'}: ${printable(item.text)}`);
}
