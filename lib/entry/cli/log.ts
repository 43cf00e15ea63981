// The commands that list items: `log` and `open`.
import { openWork, readPresent } from '../../core/briefing/present.ts';
import { describeItem } from '../../core/briefing/wording.ts';
import { DROPPED, type Item, SECTIONS, statusOf, TRUNKS, titleOf } from '../../core/format/item.ts';
import { Store } from '../../core/store/store.ts';
import { dateFrom, localToday, printable, UsageProblem, weekdayOf } from '../../core/text/index.ts';
import { itemJson, type JsonFlag, openProject, print, printJson, printWarnings, styled } from './shared.ts';

export async function log(day: string | undefined, { all, json }: JsonFlag & { all?: boolean }): Promise<void> {
  if (day && all) throw new UsageProblem('A day and --all were both given.', 'Give one of them.');
  const asked = day === undefined ? undefined : dateFrom('The day', day, 'back');
  const { project } = await openProject('read');
  const store = new Store(project.memory);
  const today = localToday();
  const [latest = today] = store.latestDates();
  const items = all ? store.allItems().filter(({ date }) => date) : store.itemsOn([asked ?? latest]);
  printWarnings(store.warnings);
  if (json) return printJson(items.map((item) => itemJson(item, today)));
  if (items.length === 0) return print(asked ? `Nothing was logged on ${asked}.` : 'Nothing has been logged yet.');
  const days = new Map<string, Item[]>(items.map((item) => [item.date, []]));
  for (const item of items) days.get(item.date)?.push(item);
  print([...days].map(([each, ofDay]) => dayText(each, ofDay, today, project.marker?.author)).join('\n\n'));
}

function dayText(date: string, items: readonly Item[], today: string, reader?: string): string {
  const lineOf = (item: Item): string => {
    const status = item.replacedBy === DROPPED ? 'dropped' : statusOf(item, today);
    const mark = status === 'current' ? '' : `[${status}] `;
    const from = item.author && item.author !== reader ? `[from ${item.author}] ` : '';
    const body = item.body ? `\n${printable(item.body).replace(/^/gm, ' '.repeat(8))}` : '';
    return `  ${item.time || '     '} ${mark}${printable(from + item.text)} ${styled('dim', `(${item.id})`)}${body}`;
  };
  const sections = SECTIONS.flatMap((section) => {
    const lines = items.filter((item) => item.section === section).map(lineOf);
    return lines.length > 0 ? [titleOf(section), ...lines] : [];
  });
  return [styled('bold', `${weekdayOf(date)} ${date}`), ...sections].join('\n');
}

export async function open({ json }: JsonFlag): Promise<void> {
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
