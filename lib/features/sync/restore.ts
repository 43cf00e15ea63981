// Git can overwrite a tracked memory. The lines of the backup that git has never seen are then merged back.
// What a commit or a stash holds is not lost, and putting it back would only dirty the tree.
import { join } from 'node:path';
import { splitRecentWork } from '../../core/facts/recent-work.ts';
import { isHandEdited, isLive } from '../../core/format/item.ts';
import { Ledger } from '../../core/format/ledger.ts';
import { readField, splitFrontMatter } from '../../core/format/sheet.ts';
import { backupOf, changedSinceBackup, refreshBackup } from '../../core/store/backup.ts';
import type { Folder } from '../../core/store/folder.ts';
import { mainCheckout } from '../../core/store/git.ts';
import { reportProblem } from '../../core/store/health.ts';
import { CONFIG, FACT_DETAILS, HANDOFFS, LEDGER, LOCAL, LOCAL_FOLDER } from '../../core/store/layout.ts';
import { type Project, personId } from '../../core/store/project.ts';
import type { Settings } from '../../core/store/settings.ts';
import { statOf } from '../../core/store/system.ts';
import { isTrackedByGit } from '../../core/store/tracking.ts';
import { type Transaction, transact } from '../../core/store/transaction.ts';
import { asProblem, Problem } from '../../core/text/problem.ts';
import { eraseForgotten } from '../forget/forget.ts';
import { convertFiles } from '../migrate/convert.ts';
import { type Files, kindOf, withoutRevision } from './files.ts';
import { Git } from './git.ts';
import { piecesOf } from './mask.ts';
import { mergeIncoming } from './merge-store.ts';

/** While one of these is in git's folder, git may have put changes aside that it is going to bring back. */
const GIT_OPERATIONS = ['rebase-merge', 'rebase-apply', 'MERGE_AUTOSTASH'];
const EVERY_LINE = 'log --full-history --root -m -U0 --ignore-missing --no-ext-diff --no-textconv --no-color';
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
  const { memory, checkout } = project;
  const backup = backupOf(project);
  if (!backup || !checkout || changedSinceBackup(project).length === 0) return [];
  if (GIT_OPERATIONS.some((name) => statOf(join(mainCheckout(checkout).gitDir, name)))) return [];
  let message: Problem | undefined;
  try {
    message = transact(memory, (store) => {
      const wasPrivate = !isTrackedByGit(backup);
      const theirs = lostFiles(project, backup, wasPrivate);
      const merged = theirs.size > 0 ? mergeIncoming(store, project, settings, { base: new Map(), theirs }) : undefined;
      endMovedFacts(merged?.store ?? store, settings.longMemoryBytes);
      refreshBackup(project);
      return wasPrivate ? NOW_TRACKED : merged?.received.length ? PUT_BACK : undefined;
    });
    if (message && memory.stat(LOCAL.forgetting)) await eraseForgotten(project, settings);
  } catch (error) {
    message = asProblem(error);
  }
  if (message) reportProblem(project, 'restored', message);
  return message ? [message] : [];
}

/** Git merges the two files of facts apart, so a fact that one branch ended is back if another has moved it. */
function endMovedFacts(store: Transaction, cap: number): void {
  for (const fact of store.facts.all().filter(({ id }) => store.ledger.has('deleted', id))) {
    const line = !isHandEdited(fact) && store.dayIfReadable(fact.date)?.find(fact.id);
    if (line && !isLive(line, store.today)) store.facts.remove(fact.id);
  }
  if (store.facts.isChanged) store.save(cap);
}

/** The program changes one of these with each write. A person's edit, even a committed one, leaves them as they were. */
const stampOf = (text = ''): string => ['revision', 'turns', 'updated'].map((key) => readField(text, key)).join();

function lostFiles(project: Project, backup: Folder, wasPrivate: boolean): Files {
  const { memory } = project;
  const git = new Git(memory.root);
  // What was written since git had it is no doing of git's, unless it was the conversion of an older format.
  const wasConverted = Number(memory.stat(LOCAL.backups)?.mtimeMs) > Number(backup.stat(LOCAL_FOLDER)?.mtimeMs);
  const edited = wasConverted ? [] : git.ask('ls-files', '-z', '-m', '-o', '--exclude-standard')?.split('\0');
  const names = changedSinceBackup(project).filter((name) => {
    const now = kindOf(name) && name !== CONFIG ? (memory.read(name)?.text ?? '') : undefined;
    const isRewritten = wasPrivate || name.endsWith('.jsonl') || stampOf(now) !== stampOf(backup.read(name)?.text);
    return now === '' || (now && isRewritten && !edited?.includes(name));
  });
  const lost = new Map<string, string>();
  if (names.length === 0) return lost;
  const linesIn = (...commits: string[]): string[] =>
    `${git.run([...EVERY_LINE.split(' '), 'HEAD', ...commits, '--', ...names])}`.match(/(?<=^[+-]).*/gm) ?? [];
  const committed = new Set(linesIn('--branches', '--remotes', '--tags'));
  const stashed = linesIn(...(git.ask('rev-list', '-g', 'refs/stash', '--')?.split('\n') ?? []));
  // A handoff may only have been renamed.
  const handoffs = memory.walk(HANDOFFS).flatMap((name) => memory.read(name)?.text.split('\n') ?? []);
  const seen = new Set([...committed, ...stashed, ...handoffs, '']);
  const isUnseen = (text: string): boolean => text.split('\n').some((line) => !seen.has(line));

  const saved = convertFiles(new Map(names.map((name) => [name, backup.read(name)?.text ?? ''])));
  for (const [name, text] of saved) {
    const { frontMatter, body } = splitFrontMatter(splitRecentWork(text).page);
    const pieces = piecesOf(body).filter((piece) => piece.startsWith('#') || isUnseen(piece));
    if (name.startsWith(HANDOFFS)) lost.set(name, isUnseen(text) ? text : '');
    else if (name.endsWith('.md') && (isUnseen(body) || kindOf(name) === 'state'))
      lost.set(name, frontMatter + pieces.join(''));
  }
  // No stash excuses a lost tombstone, and no branch a lost pause: what they keep out must not be back meanwhile.
  const isPaused = (text = ''): boolean => new Ledger(text).wasPaused(personId(project), Infinity);
  const isPauseLost = isPaused(saved.get(LEDGER)) && !isPaused(memory.read(LEDGER)?.text);
  const isLost = (line: string): boolean =>
    line.includes('"deleted"') ? !seen.has(line) : !committed.has(line) || (isPauseLost && /paused|resumed/.test(line));
  const entries = saved.get(LEDGER)?.match(/.+/g)?.filter(isLost).join('\n');
  const isAnyLost = entries || [...lost.values()].some((text) => isUnseen(withoutRevision(text)));
  return isAnyLost ? lost.set(LEDGER, entries ?? '').set(FACT_DETAILS, saved.get(FACT_DETAILS) ?? '') : new Map();
}
