// The commands that list items and change them: `log`, `open`, `note`, `close` and `drop`.
import { describeItem, openWork, readPresent } from '#briefing';
import { type Item, titleOf } from '#format';
import type { Project } from '#store';
import { dateFrom, groupBy, printable, UsageProblem, weekdayOf } from '#text';
import { addNote, describeNoted, type NoteFlags, noteFrom } from '../../features/notes/add.ts';
import { correct, ENDINGS } from '../../features/notes/items.ts';
import { refreshDerived } from '../../features/report/views.ts';
import { itemJson, itemText, type JsonFlag, print, printJson, requireSetUp, styled } from './shared.ts';

export function log(project: Project, day: string | undefined, { all, json }: JsonFlag & { all?: boolean }): void {
  if (day && all) throw new UsageProblem('A day and --all were both given.', 'Give one of them.');
  const [store, asked] = [project.memory.open(), day === undefined ? undefined : dateFrom('The day', day, 'back')];
  const [latest = store.today] = store.latestDates();
  const items = all ? store.allItems().filter(({ date }) => date) : store.itemsOn([asked ?? latest]);
  const nothing = asked ? `Nothing was logged on ${asked}.` : 'Nothing has been logged yet.';
  if (json) printJson(items.map(itemJson));
  else print(underHeadings(items, (item) => itemText(item, project)) || nothing);
}

function underHeadings(items: readonly Item[], textOf: (item: Item) => string): string {
  const parts = groupBy(items, ({ date, section }) => `${titleOf(section)}, ${weekdayOf(date)} ${date}`);
  return [...parts].flatMap(([title, own]) => [styled('bold', title), ...own.map(textOf)]).join('\n\n');
}

export function open(project: Project, { json }: JsonFlag): void {
  const present = readPresent(project, true);
  const items = openWork(present);
  const lines = items.map((item) => `${styled('dim', printable(item.id))}  ${describeItem(item, present)}`);
  json ? printJson(items.map(itemJson)) : print(lines.join('\n') || 'No work is open.');
}

export function note(project: Project, words: string[], flags: NoteFlags & JsonFlag): void {
  const given = noteFrom(words.join(' '), flags);
  if (!given.isPersonal) requireSetUp(project);
  const noted = addNote(project, given);
  flags.json ? printJson(itemJson(noted.item)) : print(...describeNoted(noted, given, 'carryover note'));
  if (!given.isPersonal) refreshDerived(project);
}

function end(how: keyof typeof ENDINGS, project: Project, ids: string[], { json }: JsonFlag): void {
  const items = correct(project, ids, how);
  const ended = items.map((item) => itemJson({ ...item, ...ENDINGS[how] }));
  const hadEnded = (item: Item): unknown => (how === 'closed' ? item.ticked : item.replacedBy);
  if (json) printJson(ids.length === 1 ? ended[0] : ended);
  else print(...items.map((item) => `${hadEnded(item) ? `Already ${how}` : titleOf(how)}: ${printable(item.text)}`));
}

export const close = end.bind(undefined, 'closed');
export const drop = end.bind(undefined, 'dropped');
