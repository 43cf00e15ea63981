import { localToday } from '../../core/text/time.ts';
import { addNote, describeNoted } from '../../features/notes/add.ts';
import { type NoteFlags, noteFrom } from '../../features/notes/flags.ts';
import { refreshDerived } from '../../features/report/views.ts';
import { itemJson, type JsonFlag, print, printJson, printWarnings } from './output.ts';
import { openProject } from './project.ts';

export async function run(words: string[], flags: NoteFlags & JsonFlag): Promise<void> {
  const note = noteFrom(words.join(' '), flags);
  const { project, settings } = await openProject(note.isPersonal ? 'personal' : 'write');
  const noted = addNote(project, settings, note);
  printWarnings(noted.warnings);
  if (!note.isPersonal) await refreshDerived(project);
  if (flags.json) printJson(itemJson(noted.item, localToday()));
  else print(...describeNoted(noted, note, 'carryover note'));
}
