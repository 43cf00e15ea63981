// Keeps PROGRESS.md and DECISIONS.md in step with the memory.

import { refreshBackup } from '../../core/store/backup.ts';
import type { Folder, TextFile } from '../../core/store/folder.ts';
import { VIEWS } from '../../core/store/layout.ts';
import type { Lock } from '../../core/store/lock.ts';
import type { Project } from '../../core/store/project.ts';
import { transact } from '../../core/store/transaction.ts';
import { Problem } from '../../core/text/problem.ts';
import { Memory } from '../../old/store/memory.ts';
import { readHandoffs } from '../handoff/read.ts';
import { readCheckout } from './checkout.ts';
import { decisionsIn } from './decisions.ts';
import { readHistory } from './history.ts';
import { whileLocked } from './locked.ts';
import { decisionsMarkdown, isGeneratedView, progressMarkdown } from './markdown.ts';
import { progressOf } from './progress.ts';

/** About a month of heavy use. Every changing command waits for this much to be read. */
const ITEMS_READ = 3000;
/** Beside those in long memory. */
const LATEST_DECISIONS = 30;

/** After a command has changed the memory: brings the views and the copy in git's folder up to date. */
export async function refreshDerived(project: Project): Promise<void> {
  await refreshViews(project);
  transact(project.memory, () => refreshBackup(project));
}

/** Takes the store's lock, so call it without. */
export function refreshViews(project: Project): Promise<void> {
  return whileLocked(project.memory, async (lock) => {
    const history = readHistory(new Memory(project.memory), ITEMS_READ);
    // The host's own handoffs are this person's, and out of reach of `forget`; these files may be shared.
    const handoffs = (await readHandoffs(project)).filter(({ isReadOnly }) => !isReadOnly);
    const progress = progressOf(history, readCheckout(project), handoffs);
    const isEmpty = history.items.length + handoffs.length === 0 && !progress.work?.checks.length;
    const keep = (name: string, text: string): void => keepView(project.memory, name, text, { isEmpty, lock });
    keep(VIEWS.progress, progressMarkdown(progress));
    const standing = decisionsIn(history).filter(({ status }) => status === 'current');
    const shown = standing.filter(({ item }, at) => at < LATEST_DECISIONS || history.long.includes(item));
    keep(VIEWS.decisions, decisionsMarkdown(shown, shown.length < standing.length || !history.isWhole));
  });
}

function keepView(
  folder: Folder,
  name: string,
  text: string,
  { isEmpty, lock }: { isEmpty: boolean; lock: Lock },
): void {
  const found = readView(folder, name);
  if (found === 'foreign' || (found ? found.text === text : isEmpty)) return;
  // Nothing of the old text is kept, so bytes that could not be read are no loss.
  folder.rewrite(name, text, found && { ...found, isLossy: false }, lock.assertHeld);
}

/** `foreign`: a person's own file, or a link or a folder, has the view's name. */
export function readView(folder: Folder, name: string): TextFile | 'foreign' | undefined {
  try {
    const found = folder.read(name);
    return found?.text.trim() && !isGeneratedView(found.text) ? 'foreign' : found;
  } catch (error) {
    if (error instanceof Problem) return 'foreign';
    throw error;
  }
}
