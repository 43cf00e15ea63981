// Merges back, from the copy in git's folder, what git has overwritten in a tracked memory.
import { DEFAULT_CRITERIA } from '../curator/criteria.ts';
import { eraseForgotten, markForgetting } from '../forget/finish.ts';
import { tidyLedger } from '../forget/tombstones.ts';
import { formatEntries, parseEntries } from '../memory/ledger.ts';
import { copyOf, refreshCopy } from '../store/copy.ts';
import type { Folder } from '../store/folder.ts';
import { reportProblem } from '../store/health.ts';
import { CRITERIA, dayFile, LEDGER, LOCAL } from '../store/layout.ts';
import { Memory } from '../store/memory.ts';
import type { Project } from '../store/project.ts';
import type { Settings } from '../store/settings.ts';
import { findOverwritten, type Overwritten } from '../store/tracking.ts';
import { Transaction, transact } from '../store/transaction.ts';
import { asProblem, Problem } from '../text/problem.ts';
import { kindOf } from './files.ts';
import { mergeMarkdown } from './merge-file.ts';
import { markdownIn, readOwn } from './take-in.ts';

const NOW_TRACKED = new Problem(
  'Git no longer ignores .memory/, so your memory is no longer private. What git overwrote there was merged back.',
  'Look at `git status .memory` before you commit, and run `carryover init` to get the merge driver.',
);
const PUT_BACK = new Problem(
  "Git had undone changes in .memory/, which were put back from the copy in git's folder.",
  'To be rid of something for good, use `carryover forget`.',
);

/** Returns what the user is to be told, which the next start tells them too. */
export async function mendOverwritten(project: Project, settings: Settings): Promise<Problem[]> {
  let news: Problem | undefined;
  try {
    if (findOverwritten(project)) news = transact(project.memory, (store) => mend(store, project, settings));
    if (news && project.memory.stat(LOCAL.forgetting)) await eraseForgotten(project, settings);
  } catch (error) {
    news = asProblem(error);
  }
  if (news) reportProblem(project, 'restored', news);
  return news ? [news] : [];
}

function mend(store: Transaction, project: Project, settings: Settings): Problem | undefined {
  // Another process may have been first to the lock.
  const [overwritten, copy] = [findOverwritten(project), copyOf(project)];
  if (!overwritten || !copy) return undefined;
  const known = new Set(store.folder.read(LEDGER)?.text.split(/(?<=\n)/));
  store.adopt(parseEntries(copy.read(LEDGER)?.text ?? '').filter((entry) => !known.has(formatEntries([entry]))));
  // Forgotten text may have come back, from git or from the copy.
  if (store.ledger.entries('forgotten').length > 0) markForgetting(project);
  store.saveLog();
  for (const name of filesToMerge(copy, overwritten)) mergeBack(store, name, copy.read(name)?.text ?? '');

  const merged = new Transaction(store.folder, store.lock);
  merged.save(settings.longMemoryBytes, { rebuild: true });
  tidyLedger(merged);
  refreshCopy(project);
  return overwritten.wasPrivate ? NOW_TRACKED : PUT_BACK;
}

/** Only days show what they have lost. The other files are taken to have gone the same way. */
function filesToMerge(copy: Folder, { wasPrivate, dates }: Overwritten): string[] {
  if (!wasPrivate && dates.length === 0) return [];
  return [...markdownIn(new Memory(copy)).filter((name) => kindOf(name) !== 'day'), ...dates.map(dayFile)];
}

function mergeBack(store: Transaction, name: string, copied: string): void {
  const found = readOwn(store, name);
  if (!copied.trim() || found?.text === copied) return;
  const base = name === CRITERIA ? DEFAULT_CRITERIA : undefined;
  const merged = found?.text.trim() ? mergeMarkdown(name, [base, found.text, copied]) : [[name, copied] as const];
  for (const [path, text] of merged) {
    store.folder.rewrite(path, text, path === name ? found : store.folder.read(path), store.lock.assertHeld);
  }
}
