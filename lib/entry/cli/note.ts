// The commands that change single lines: `note`, `close` and `drop`.
import { type Item, titleOf } from '#format';
import type { Project } from '#store';
import { printable } from '#text';
import { addNote, describeNoted, type NoteFlags, noteFrom } from '../../features/notes/add.ts';
import { correct, ENDINGS } from '../../features/notes/items.ts';
import { refreshDerived } from '../../features/report/views.ts';
import { itemJson, type JsonFlag, print, printJson, requireSetUp } from './shared.ts';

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
