import { DROPPED } from '../../core/format/item.ts';
import { printable } from '../../core/text/cut.ts';
import { correct, DROP } from '../../features/notes/correct.ts';
import { refreshDerived } from '../../features/report/views.ts';
import { type JsonFlag, print, printItemsJson } from './output.ts';
import { openProject } from './project.ts';

export async function run(ids: string[], { json }: JsonFlag): Promise<void> {
  const { project, settings } = await openProject('write');
  const items = correct(project, settings, ids, DROP);
  await refreshDerived(project);
  if (json) return printItemsJson(ids, items, { replacedBy: DROPPED });
  for (const { replacedBy, text } of items) {
    print(`${replacedBy === DROPPED ? 'Already dropped' : 'Dropped'}: ${printable(text)}`);
  }
}
