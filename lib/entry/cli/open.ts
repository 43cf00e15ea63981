import { TRUNKS } from '../../core/memory/item.ts';
import { Memory } from '../../core/store/memory.ts';
import { printable } from '../../core/text/cut.ts';
import { readHistory } from '../../features/report/history.ts';
import { openWork } from '../../features/report/progress.ts';
import { itemJson, type JsonFlag, print, printJson, printWarnings, styled } from './output.ts';
import { openProject } from './project.ts';

export async function run({ json }: JsonFlag): Promise<void> {
  const { project } = await openProject('read');
  const store = new Memory(project.memory);
  const history = readHistory(store);
  const items = openWork(history).reverse();
  printWarnings(store.warnings);
  if (json) return printJson(items.map((item) => itemJson(item, history.today)));
  if (items.length === 0) return print('No work is open.');
  for (const { id, date, text, by, branch, author } of items) {
    const marks = [
      by === 'tool' && 'tool output',
      author && author !== project.marker?.author && `from ${author}`,
      branch && !TRUNKS.includes(branch) && `on ${branch}`,
    ].flatMap((mark) => (mark ? `[${mark}]` : []));
    print(`${styled('dim', printable(id))}  ${printable([date, ...marks, text].join(' ').trim())}`);
  }
}
