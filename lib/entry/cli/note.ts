// The commands that change single lines: `note`, `close` and `drop`.
import { titleOf } from '../../core/format/item.ts';
import { localToday, printable } from '../../core/text/index.ts';
import { addNote, describeNoted, type NoteFlags, noteFrom } from '../../features/notes/add.ts';
import { correct, ENDINGS } from '../../features/notes/items.ts';
import { refreshDerived } from '../../features/report/views.ts';
import { itemJson, type JsonFlag, openProject, print, printJson, printWarnings } from './shared.ts';

export async function note(words: string[], flags: NoteFlags & JsonFlag): Promise<void> {
  const given = noteFrom(words.join(' '), flags);
  const { project, settings } = await openProject(given.isPersonal ? 'personal' : 'write');
  const noted = addNote(project, settings, given);
  printWarnings(noted.warnings);
  if (!given.isPersonal) await refreshDerived(project);
  if (flags.json) printJson(itemJson(noted.item, localToday()));
  else print(...describeNoted(noted, given, 'carryover note'));
}

async function end(ids: string[], { json }: JsonFlag, how: keyof typeof ENDINGS): Promise<void> {
  const { project, settings } = await openProject('write');
  const items = correct(project, settings, ids, how);
  await refreshDerived(project);
  const ended = items.map((item) => itemJson({ ...item, ...ENDINGS[how] }, localToday()));
  if (json) return printJson(ids.length === 1 ? ended[0] : ended);
  for (const { ticked, replacedBy, text } of items) {
    const hadEnded = how === 'closed' ? ticked : replacedBy;
    print(`${hadEnded ? `Already ${how}` : titleOf(how)}: ${printable(text)}`);
  }
}

export const close = (ids: string[], flags: JsonFlag): Promise<void> => end(ids, flags, 'closed');
export const drop = (ids: string[], flags: JsonFlag): Promise<void> => end(ids, flags, 'dropped');
