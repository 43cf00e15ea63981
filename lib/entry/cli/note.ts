import { SECTIONS } from '../../core/memory/item.ts';
import { localToday } from '../../core/text/time.ts';
import { addNote } from '../../features/notes/add.ts';
import { dateFrom, oneOf } from './arguments.ts';
import { itemJson, type JsonFlag, print, printJson, printWarnings } from './output.ts';
import { openProject, refreshDerived } from './project.ts';

interface Flags extends JsonFlag {
  section?: string;
  pin?: boolean;
  replaces?: string;
  expires?: string;
  scope?: string;
}

export async function run(words: string[], flags: Flags): Promise<void> {
  const note = {
    text: words.join(' '),
    section: oneOf('--section', flags.section ?? 'decided', SECTIONS),
    pin: flags.pin,
    replaces: flags.replaces,
    expires: flags.expires === undefined ? undefined : dateFrom('--expires', flags.expires, 'ahead'),
    isPersonal: oneOf('--scope', flags.scope ?? 'project', ['project', 'user']) === 'user',
  };
  const { project, settings } = await openProject(note.isPersonal ? 'personal' : 'write');
  const item = addNote(project, settings, note, printWarnings);
  if (!note.isPersonal) await refreshDerived(project);
  if (flags.json) return printJson(itemJson(item, localToday()));
  const replacing = item.replaces ? `, replacing ${item.replaces.join(', ')}` : '';
  const until = item.expires ? ` until ${item.expires}` : '';
  print(`Remembered as ${item.id}${note.isPersonal ? ' for all your projects' : ''}${until}${replacing}.`);
}
