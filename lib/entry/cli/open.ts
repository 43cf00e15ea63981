import { openWork, readPresent } from '../../core/briefing/present.ts';
import { describeItem } from '../../core/briefing/wording.ts';
import { TRUNKS } from '../../core/format/item.ts';
import { printable } from '../../core/text/cut.ts';
import { itemJson, type JsonFlag, print, printJson, printWarnings, styled } from './output.ts';
import { openProject } from './project.ts';

export async function run({ json }: JsonFlag): Promise<void> {
  const { project } = await openProject('read');
  const present = readPresent(project, true);
  const items = openWork(present);
  printWarnings(present.store.warnings);
  if (json) return printJson(items.map((item) => itemJson(item, present.store.today)));
  if (items.length === 0) return print('No work is open.');
  const branchNote = (branch: string): string | undefined => (TRUNKS.includes(branch) ? undefined : `on ${branch}`);
  for (const item of items)
    print(`${styled('dim', printable(item.id))}  ${describeItem(item, { ...present.viewpoint, branchNote })}`);
}
