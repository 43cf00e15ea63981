import { printable } from '../../core/text/cut.ts';
import { CLOSE, correct } from '../../features/notes/correct.ts';
import { refreshDerived } from '../../features/report/views.ts';
import { type JsonFlag, print, printItemsJson } from './output.ts';
import { openProject } from './project.ts';

export async function run(ids: string[], { json }: JsonFlag): Promise<void> {
  const { project, settings } = await openProject('write');
  const items = correct(project, settings, ids, CLOSE);
  await refreshDerived(project);
  if (json) return printItemsJson(ids, items, { ticked: true });
  for (const { ticked, text } of items) print(`${ticked ? 'Already closed' : 'Closed'}: ${printable(text)}`);
}
