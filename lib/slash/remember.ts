import type { HookReply } from '../hosts/host.ts';
import { addNote } from '../notes/add.ts';
import type { Hook } from '../session/run-hook.ts';

export function serve({ project, settings, event }: Hook, text: string): HookReply {
  const { id } = addNote(project, settings, { text, session: event.session });
  return { context: `Carryover saved the note word for word, as ${id}.`, notice: `Carryover: remembered as ${id}` };
}
