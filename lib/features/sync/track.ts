// `init --track`: .memory/ is committed with the code, and git is taught to merge it.
// When git overwrites it, the lines of the backup that no commit or stash holds are merged back.
import { readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { joinRecentWork, mergeDetails, mergeFactFile, splitRecentWork } from '#facts';
import type { Three } from '#format';
import { assertKnownFormat, isHandEdited, isLive, Ledger, mapThree, readField, splitFrontMatter } from '#format';
import { backupOf, changedSinceBackup, type Project, refreshBackup, Store, type Transaction } from '#store';
import { decode, encode, Folder, programOf, statOf, TEMPORARY_SUFFIX } from '#system';
import { Problem, UsageProblem } from '#text';
import { askGit, IGNORE_ALL, isTrackedByGit, mainGitDir } from '../../core/system/git.ts';
import * as layout from '../../core/system/layout.ts';
import { withoutErased } from '../forget/erase.ts';
import { finishForgetting } from '../forget/forget.ts';
import { convertFiles } from '../migrate/convert.ts';
import { Git } from './git.ts';
import { type Files, kindOf, ledgerOf, mergeDocument, mergeIncoming, piecesOf, withoutRevision } from './merge.ts';

const { FACT_DETAILS, HANDOFFS, IGNORE_FILE, LEDGER, LOCAL, LOCAL_FOLDER, MEMORY_FOLDER } = layout;
const DRIVER = 'merge.carryover';

export function missingDriver(project: Project): Problem[] {
  if (!project.isTracking || project.git('config', `${DRIVER}.driver`)) return [];
  return [new Problem(`Git tracks ${MEMORY_FOLDER}/, but would merge it as plain text here.`, 'Run `carryover init`.')];
}

/** Git's configuration is not cloned, so each teammate's `init` comes here too. */
export function startTracking(project: Project): void {
  const { root, checkout, git } = project;
  if (!project.isTracking && askGit(root, ['check-ignore', '--no-index', MEMORY_FOLDER]) !== undefined) {
    const fix = `Remove the rule that \`git check-ignore -v ${MEMORY_FOLDER}\` shows, and run \`carryover init --track\` again.`;
    throw new Problem(`Git is told to ignore ${MEMORY_FOLDER}, so it cannot be tracked.`, fix);
  }
  // This one holds even on a branch that has no .memory/.gitignore.
  addLines(project, `${LOCAL_FOLDER}/${IGNORE_FILE}`, ['*']);
  addLines(project, '.gitattributes', ['*.md merge=carryover', '*.jsonl merge=carryover']);
  // Git runs it in whichever worktree is merging, and only the main one is sure to have the program.
  const inMain = `node "$(git rev-parse --git-common-dir)/../${layout.PROGRAM_FOLDER}/cli.cjs"`;
  const inRoot = programOf({ root, worktree: root }).replaceAll('%', '%%');
  // When a driver fails, git keeps one side and no trace of the other. Conflict markers keep both.
  const driver = `${checkout?.commonDir === join(root, '.git') ? inMain : inRoot} merge-driver %O %A %B %P || git merge-file %A %O %B`;
  if (git('config', '--local', `${DRIVER}.driver`, driver) === undefined)
    throw new Problem("Git's merge driver could not be set.", 'Check that `git config --local --list` works here.');
  // The views show this checkout's state, and would change with every commit.
  addLines(project, IGNORE_FILE, [`${LOCAL_FOLDER}/`, ...Object.values(layout.VIEWS), `*${TEMPORARY_SUFFIX}`]);
  // Or the change would be taken for one that git had made.
  project.memory.transact(() => refreshBackup(project));
}

/** The tracked files are the team's, and stay. Without the driver, git merges them as text. */
export const stopTracking = ({ git }: Project): unknown => git('config', '--local', '--remove-section', DRIVER);

function addLines({ memory }: Project, name: string, wanted: readonly string[]): void {
  const found = memory.read(name);
  const kept = found?.text.replace(IGNORE_ALL, '') ?? '';
  const text = wanted.map((line) => (kept.split('\n').includes(line) ? '' : `${line}\n`)).join('') + kept;
  if (text !== found?.text) memory.rewrite(name, text, found);
}

/** While one of these is in git's folder, git may have put changes aside that it is going to bring back. */
const GIT_OPERATIONS = ['rebase-merge', 'rebase-apply', 'MERGE_AUTOSTASH'];
const EVERY_LINE = 'log --full-history --root -m -U0 --ignore-missing --no-ext-diff --no-textconv --no-color';
const NOW_TRACKED = 'Git no longer ignores .memory/, so it is no longer private. What git overwrote was merged back.';
const PUT_BACK = "Changes in .memory/ that no commit holds had been undone, and were put back from git's folder.";
const ADVICE = 'Look at `git status .memory` before you commit. To remove an item for good, use `carryover forget`.';

/** What it has to tell is a warning, and the next start tells it too. */
export function restoreOverwritten(project: Project): void {
  const [{ memory, checkout }, backup] = [project, backupOf(project)];
  if (!backup || !checkout || changedSinceBackup(project).length === 0) return;
  if (GIT_OPERATIONS.some((name) => statOf(join(mainGitDir(checkout), name)))) return;
  const warnedBefore = memory.warnings.length;
  const restore = (store: Transaction): void => {
    const wasPrivate = !isTrackedByGit(backup);
    const theirs = lostFiles(project, backup, wasPrivate);
    const merged = theirs.size > 0 ? mergeIncoming(store, project, { theirs }) : undefined;
    endMovedFacts(merged?.store ?? store);
    refreshBackup(project);
    if (wasPrivate || merged?.received[0]) store.warn(new Problem(wasPrivate ? NOW_TRACKED : PUT_BACK, ADVICE));
  };
  memory.open().tolerate(() => memory.transact(restore));
  const told = memory.warnings.slice(warnedBefore).at(-1);
  if (memory.stat(LOCAL.forgetting)) finishForgetting(project);
  if (told) project.health.report('restored', told);
}

/** Git merges the two files of facts apart, so a fact that one branch ended is back if another has moved it. */
function endMovedFacts(store: Transaction): void {
  for (const fact of store.facts.all().filter(({ id }) => store.ledger.has('deleted', id))) {
    const line = !isHandEdited(fact) && store.dayIfReadable(fact.date)?.find(fact.id);
    if (line && !isLive(line, store.today)) store.facts.remove(fact.id);
  }
  if (store.facts.isChanged) store.save();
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
    const now = kindOf(name) && name !== layout.CONFIG ? (memory.read(name)?.text ?? '') : undefined;
    const isRewritten = wasPrivate || name.endsWith('.jsonl') || stampOf(now) !== stampOf(backup.read(name)?.text);
    return now === '' || (now && isRewritten && !edited?.includes(name));
  });
  if (names.length === 0) return new Map();
  const linesIn = (...commits: string[]): string[] =>
    `${git.run([...EVERY_LINE.split(' '), 'HEAD', ...commits, '--', ...names])}`.match(/(?<=^[+-]).*/gm) ?? [];
  const committed = new Set(linesIn('--branches', '--remotes', '--tags'));
  const stashed = linesIn(...(git.ask('rev-list', '-g', 'refs/stash', '--')?.split('\n') ?? []));
  // A handoff may only have been renamed.
  const handoffs = memory.walk(HANDOFFS).flatMap((name) => memory.read(name)?.text.split('\n') ?? []);
  const seen = new Set([...committed, ...stashed, ...handoffs, '']);
  const isUnseen = (text: string): boolean => text.split('\n').some((line) => !seen.has(line));

  const saved = convertFiles(new Map(names.map((name) => [name, backup.read(name)?.text ?? ''])));
  const lost = new Map<string, string>();
  for (const [name, text] of saved) {
    const { frontMatter, body } = splitFrontMatter(splitRecentWork(text).page);
    const pieces = piecesOf(body).filter((piece) => piece.startsWith('#') || isUnseen(piece));
    if (name.startsWith(HANDOFFS) && isUnseen(text)) lost.set(name, text);
    else if (name.endsWith('.md') && isUnseen(body)) lost.set(name, frontMatter + pieces.join(''));
  }
  // No stash excuses a lost tombstone, and no branch a lost pause: what they keep out must not be back meanwhile.
  const isPaused = (text = ''): boolean => new Ledger(text).isPaused(project.personId);
  const isPauseLost = isPaused(saved.get(LEDGER)) && !isPaused(memory.read(LEDGER)?.text);
  const isLost = (line: string): boolean =>
    line.includes('"deleted"') ? !seen.has(line) : !committed.has(line) || (isPauseLost && /paused|resumed/.test(line));
  const entries = saved.get(LEDGER)?.match(/.+/g)?.filter(isLost).join('\n');
  if (entries) lost.set(LEDGER, entries);
  return lost.size > 0 ? lost.set(FACT_DETAILS, saved.get(FACT_DETAILS) ?? '') : lost;
}

/** Git calls it at the top of the working tree, with three temporary files. The result goes into `ours`. */
export function mergeForGit(basePath: string, oursPath: string, theirsPath: string, path: string): void {
  const [, top = '', name] = /^(.*\/)?\.memory\/(.+)/s.exec(path) ?? [];
  if (!name) throw new UsageProblem(`${path} is not in ${MEMORY_FOLDER}/.`, 'Use this driver only for that folder.');
  const { folder, ledger } = new Store(new Folder(resolve(top, MEMORY_FOLDER)));
  const read = (file: string): string => {
    const { text, isLossy } = decode(readFileSync(file));
    if (isLossy) throw new Problem(`${path} was not merged.`, 'Save it as UTF-8 on both branches.');
    assertKnownFormat(path, text);
    return withoutErased(name, withoutRevision(convertFiles(new Map([[name, text]])).get(name) ?? ''), ledger) ?? '';
  };
  const { text, rival } = mergeOneFile(name, [read(basePath) || undefined, read(oursPath), read(theirsPath)]);
  writeFileSync(oursPath, encode(text, decode(readFileSync(oursPath)).style));
  if (rival) folder.write(...rival);
  if (rival) process.stderr.write(`Both sides revised ${path}. Commit the other text too: ${folder.path(rival[0])}\n`);
}

/** Git hands over one file at a time, so the page stays as long as it comes out until it is next condensed. */
function mergeOneFile(name: string, texts: Three<string>): ReturnType<typeof mergeDocument> {
  if (name === LEDGER) return { text: ledgerOf(`${texts[1]}\n${texts[2]}`, []) };
  if (name === FACT_DETAILS) return { text: mergeDetails(texts) };
  if (name === layout.MORE_FACTS) return { text: mergeFactFile('rest', texts) };
  if (name !== layout.LONG_MEMORY) return mergeDocument(name, texts);
  const pages = mapThree(texts, (text) => splitRecentWork(text).page);
  return { text: joinRecentWork(mergeFactFile('page', pages), splitRecentWork(texts[1]).recent, Infinity) };
}
