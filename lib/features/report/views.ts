// Keeps PROGRESS.md and DECISIONS.md in step with the memory.
import { readPresent } from '../../core/briefing/present.ts';
import { isLive } from '../../core/format/item.ts';
import { refreshBackup } from '../../core/store/backup.ts';
import type { Folder, TextFile } from '../../core/store/folder.ts';
import { LOCAL, VIEWS } from '../../core/store/layout.ts';
import { acquireLock, type Lock } from '../../core/store/lock.ts';
import type { Project } from '../../core/store/project.ts';
import { ifPossible } from '../../core/store/system.ts';
import { COMMAND_WAIT_MS, transact } from '../../core/store/transaction.ts';
import { byTime } from '../../core/text/time.ts';
import { readHandoffs } from '../handoff/read.ts';
import { decisionsAmong, decisionsMarkdown, isGeneratedView, progressMarkdown, progressOf } from './markdown.ts';

/** Every changing command waits for this many days to be read. */
const DAYS_READ = 5;
/** Beside those in long memory. */
const LATEST_DECISIONS = 30;
const OMISSION = 'These are the latest, and those in long memory. `carryover report decisions` prints them all.';

/** After a command has changed the memory: brings the views and the copy in git's folder up to date. */
export async function refreshDerived(project: Project): Promise<void> {
  await refreshViews(project);
  transact(project.memory, () => refreshBackup(project));
}

/** A view that is kept in the store is read and written under one lock, or it could bring back what `forget` erased. */
export async function whileLocked(folder: Folder, work: (lock: Lock) => Promise<void>): Promise<void> {
  const lock = acquireLock(folder, LOCAL.lock, COMMAND_WAIT_MS);
  await work(lock).finally(() => lock.release());
}

/** Takes the store's lock, so call it without. */
export const refreshViews = (project: Project): Promise<void> =>
  whileLocked(project.memory, async (lock) => {
    const present = readPresent(project);
    const { store } = present;
    const dates: string[] = [];
    for (const date of store.latestDates()) if (dates.unshift(date) > DAYS_READ) break;
    const [facts, read] = [store.liveFacts(), dates.slice(-DAYS_READ)];
    const items = [...facts.filter(({ date }) => !read.includes(date)), ...store.itemsOn(read)].sort(byTime).reverse();
    // The host's own handoffs are this person's, and out of reach of `forget`; these files may be shared.
    const handoffs = (await readHandoffs(project, { isCached: true })).filter(({ isReadOnly }) => !isReadOnly);
    const onPage = new Set(facts.flatMap(({ id, file }) => (file === 'page' ? id : [])));
    const standing = decisionsAmong(items).filter(({ item }) => isLive(item, store.today));
    const shown = standing.filter(({ item }, index) => index < LATEST_DECISIONS || onPage.has(item.id));
    const isWhole = shown.length === standing.length && read.length === dates.length;
    const keep = (name: string, text: string): void => {
      const found = readView(project.memory, name);
      if (found === 'foreign' || (found ? found.text === text : items.length + handoffs.length === 0)) return;
      // Nothing of the old text is kept, so bytes that could not be read are no loss.
      project.memory.rewrite(name, text, found && { ...found, isLossy: false }, lock.assertHeld);
    };
    keep(VIEWS.progress, progressMarkdown(present, progressOf(present, items, handoffs)));
    keep(VIEWS.decisions, decisionsMarkdown(shown, store.today, isWhole ? [] : [OMISSION]));
  });

/** `foreign`: a person's own file, or a link or a folder, has the view's name. */
export function readView(folder: Folder, name: string): TextFile | 'foreign' | undefined {
  const read = ifPossible(() => ({ found: folder.read(name) }));
  return read && (!read.found?.text.trim() || isGeneratedView(read.found.text)) ? read.found : 'foreign';
}
