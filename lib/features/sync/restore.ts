// Merges back, from the backup in git's folder, what git has overwritten in a tracked memory.

import { isCommitName } from '../../core/briefing/drift.ts';
import { DEFAULT_CRITERIA } from '../../core/curator/criteria.ts';
import { parseEntries } from '../../core/format/ledger.ts';
import { BACKUP_BASE, backupOf, findOverwritten, type Overwritten, refreshBackup } from '../../core/store/backup.ts';
import type { Folder } from '../../core/store/folder.ts';
import { askGit } from '../../core/store/git.ts';
import { reportProblem } from '../../core/store/health.ts';
import { CRITERIA, dayFile, LEDGER, LOCAL, MEMORY_FOLDER } from '../../core/store/layout.ts';
import type { Project } from '../../core/store/project.ts';
import type { Settings } from '../../core/store/settings.ts';
import { asProblem, Problem } from '../../core/text/problem.ts';
import { Day } from '../../old/memory/day.ts';
import { turnOf } from '../../old/memory/item.ts';
import { Memory } from '../../old/store/memory.ts';
import { Transaction, transact } from '../../old/store/transaction.ts';
import { tidyLedger } from '../forget/apply.ts';
import { eraseForgotten, markForgetting } from '../forget/finish.ts';
import { kindOf } from './files.ts';
import { markdownIn, readOwn } from './incoming.ts';
import { mergeMarkdown } from './merge-file.ts';

const NOW_TRACKED = new Problem(
  'Git no longer ignores .memory/, so your memory is no longer private. What git overwrote there was merged back.',
  'Look at `git status .memory` before you commit, and run `carryover init` to get the merge driver.',
);
const PUT_BACK = new Problem(
  "Changes in .memory/ that no commit holds had been undone, and were put back from the copy in git's folder.",
  'Commit them, or remove an item for good with `carryover forget`.',
);

/** Returns what the user is to be told, which the next start tells them too. */
export async function restoreOverwritten(project: Project, settings: Settings): Promise<Problem[]> {
  let message: Problem | undefined;
  try {
    if (findOverwritten(project)) message = transact(project.memory, (store) => restore(store, project, settings));
    if (message && project.memory.stat(LOCAL.forgetting)) await eraseForgotten(project, settings);
  } catch (error) {
    message = asProblem(error);
  }
  if (message) reportProblem(project, 'restored', message);
  return message ? [message] : [];
}

function restore(store: Transaction, project: Project, settings: Settings): Problem | undefined {
  // Another process may have been first to the lock.
  const [overwritten, backup] = [findOverwritten(project), backupOf(project)];
  if (!overwritten || !backup) return undefined;
  store.adoptMissing(parseEntries(backup.read(LEDGER)?.text ?? ''));
  // Forgotten text may have come back, from git or from the backup.
  if (store.ledger.entries('forgotten').length > 0) markForgetting(project);
  store.saveLog();
  for (const [name, sides] of changesToPutBack(project, backup, overwritten)) mergeBack(store, name, sides);

  const merged = new Transaction(store.folder, store.lock);
  merged.save(settings.longMemoryBytes, { rebuild: true });
  tidyLedger(merged);
  refreshBackup(project);
  return overwritten.wasPrivate ? NOW_TRACKED : PUT_BACK;
}

/** A file as it was last committed, and as the backup has it. */
type Change = readonly [base: string | undefined, saved: string];

function changesToPutBack(
  project: Project,
  backup: Folder,
  { wasPrivate, days, handoffs }: Overwritten,
): Map<string, Change> {
  const commit = wasPrivate ? undefined : project.gitFolder?.read(BACKUP_BASE)?.text;
  const changeOf = (name: string): Change => {
    const committed =
      isCommitName(commit) && askGit(project.root, ['cat-file', 'blob', `${commit}:${MEMORY_FOLDER}/${name}`]);
    const base = committed ? `${committed.replaceAll('\r\n', '\n')}\n` : undefined;
    return [base ?? (name === CRITERIA ? DEFAULT_CRITERIA : undefined), backup.read(name)?.text ?? ''];
  };
  // Only days show what they have lost. Other files that differ are taken to have gone the same way.
  const others =
    wasPrivate || days.size > 0 ? markdownIn(new Memory(backup)).filter((name) => kindOf(name) !== 'day') : handoffs;
  const differing = others.filter((name) => backup.read(name)?.text !== project.memory.read(name)?.text);
  const changes = new Map(differing.map((name) => [name, changeOf(name)]));
  for (const [date, safeTurns] of days) {
    const [base, saved] = changeOf(dayFile(date));
    changes.set(dayFile(date), [base && withoutTurns(date, base, safeTurns), withoutTurns(date, saved, safeTurns)]);
  }
  return changes;
}

function withoutTurns(date: string, text: string, turns: readonly string[]): string {
  const day = new Day(date, text);
  for (const { id } of day.items) if (turns.includes(turnOf(id))) day.remove(id);
  for (const turn of turns) day.turns.delete(turn);
  return day.toString();
}

function mergeBack(store: Transaction, name: string, [base, saved]: Change): void {
  if (!saved.trim() || saved === base) return;
  const found = readOwn(store, name);
  const merged = found?.text.trim() ? mergeMarkdown(name, [base, found.text, saved]) : [[name, saved] as const];
  for (const [path, text] of merged) {
    store.folder.rewrite(path, text, path === name ? found : store.folder.read(path), store.lock.assertHeld);
  }
}
