import type { HookReply } from '../hosts/host.ts';
import { addNote } from '../notes/add.ts';
import type { Hook } from '../pipeline/hook.ts';
import { refreshCopy } from '../store/copy.ts';
import { transact } from '../store/transaction.ts';

export function serve({ project, settings, event }: Hook, text: string): HookReply {
  const warnings: string[] = [];
  const { id } = addNote(project, settings, { text, session: event.session }, (problems) =>
    warnings.push(...problems.map(({ message, fix }) => `${message} ${fix}`)),
  );
  // A note has no transcript to come back from.
  transact(project.memory, () => refreshCopy(project));
  const notice = [`Carryover: remembered as ${id}`, ...warnings].join('\n');
  return { context: `Carryover saved the note word for word, as ${id}.`, notice };
}
