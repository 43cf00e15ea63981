// The checkout as it is now, and the work that is open in it. The briefing, `open` and the views all start here.
import { join } from 'node:path';
import { canLapse, type Item, isLive, TRUNKS } from '#format';
import type { CheckRecord, Project, Store, Transaction, Work } from '#store';
import { atCommit, filesChangedSince, lastCommitInside, nearestWork, openDiaryLines, workOnBranch } from '#store';
import { branchTip, type Head, hasMoved, modifiedAt, readHead, statOf } from '#system';
import { byTime, code, count, cut, daysBetween, ifPossible, joinSome, listSome, stampOf, weekdayOf } from '#text';
import type { Viewpoint } from './wording.ts';

/** After this long, a task or a result is history and not the state of the work. */
export const CURRENT_DAYS = 14;
const BRANCHES_ASKED = 8;
const FILES_COMPARED = 20;

type Fate = 'current' | 'merged' | 'unmerged' | 'deleted' | 'unknown';

export interface Present extends Viewpoint {
  project: Project;
  store: Store;
  head: Head;
  /** The state of this branch, or else of the one that was worked on last. */
  work?: Work;
  fate(branch: string): Fate;
}

const isSameCommit = (first?: string, second?: string): boolean =>
  !first || !second || first.startsWith(second) || second.startsWith(first);
const short = (commit: string): string => commit.slice(0, 7);
/** Stored names go on git's command line, where they must not pass for options. */
const isCommitName = (text: string | undefined): text is string => /^[0-9a-f]{7,64}$/.test(text ?? '');

/** A squash leaves no trace of the branch's commits, but each file that it changed is in HEAD's history as it left it. */
function isMerged({ git }: Project, tip: string, head: string): boolean {
  if (git('merge-base', '--is-ancestor', tip, head) === '') return true;
  const raw = ['--raw', '--no-abbrev', '--no-renames'];
  const diff = git('diff', ...raw, `${head}...${tip}`) ?? '';
  const changes = [...diff.matchAll(/(\w{40,}) \w\t(.+)/g)].slice(0, FILES_COMPARED);
  const files = changes.map(([, , file = '']) => file);
  const history = files.length > 0 && git('log', ...raw, '--format=', `${tip}..${head}`, '--', ...files);
  return !!history && changes.every(([, blob]) => history.includes(`${blob} `));
}

function fateOf(project: Project, head: Head, branch: string, mayAskGit: boolean): Fate {
  const { checkout, memory } = project;
  if (!checkout || branch === head.branch || TRUNKS.includes(branch)) return 'current';
  const liveTip = branchTip(checkout, branch);
  if (liveTip && !hasMoved(checkout, branch)) return 'unmerged';
  const tip = liveTip ?? workOnBranch(memory, branch)[0]?.commit;
  if (!isCommitName(tip) || !head.commit) return 'unknown';
  if (isSameCommit(tip, head.commit) || (mayAskGit && isMerged(project, tip, head.commit))) return 'merged';
  if (!mayAskGit) return 'unknown';
  return liveTip ? 'unmerged' : 'deleted';
}

/** Without `mayAskGit`, git is asked about other branches only if HEAD has moved since the last turn. */
export function readPresent(project: Project, mayAskGit = false, store = project.memory.open()): Present {
  const head = readHead(project.checkout);
  const work = nearestWork(project.memory, head.branch, project.worktree);
  const fates = new Map<string, Fate>();
  const fate = (branch: string): Fate => {
    const mayAsk = fates.size < BRANCHES_ASKED && (mayAskGit || !isSameCommit(work?.commit, head.commit));
    if (!fates.has(branch)) fates.set(branch, fateOf(project, head, branch, mayAsk));
    return fates.get(branch) as Fate;
  };
  const branchNote = (branch: string): string =>
    ['current', 'merged'].includes(fate(branch)) ? '' : `${fate(branch)} branch ${branch}`.replace(/^unknown /, '');
  const { author, hasFile } = project;
  return { project, store, head, work, fate, today: store.today, author, branchNote, hasFile };
}

/** Oldest first. What the agent left open on a branch that has since been merged or deleted is marked as lapsed here. */
export function openWork({ project, store, head, fate, author }: Present): Item[] {
  // A branch that was begun on top of another has not shipped it.
  const endings = TRUNKS.includes(head.branch ?? '') ? ['deleted', 'merged'] : ['deleted'];
  const lines = openDiaryLines(store);
  const own = lines.filter((line) => canLapse(line) && (!line.author || line.author === author));
  const lapsed = own.filter(({ branch }) => branch && endings.includes(fate(branch)));
  const markLapsed = (writable: Transaction): void => {
    for (const { date, id } of lapsed) writable.day(date).mark(id, { lapsed: true });
    writable.saveLog();
  };
  // If the store is busy or read-only, the next reader finds the same.
  if (lapsed.length > 0) ifPossible(() => project.memory.transact(markLapsed, 0));
  const facts = store.shown(store.tolerate(() => store.factsAtHand.open()) ?? []);
  return [...facts, ...lines].filter((item) => isLive(item, store.today) && !lapsed.includes(item)).sort(byTime);
}

/**
 * The state, corrected for files that were written outside any turn. Git is started only if a file of the work is newer
 * than the last turn, or before a passed test is vouched for.
 */
function checkedOnDisk(work: Work, project: Project): Work {
  const isNewer = (file: string): boolean => modifiedAt(project.worktree, file) > (work.endedAt ?? Infinity);
  const vouches = work.checks.some((check) => check.kind === 'test' && check.passed && !check.isEditedSince);
  const isDoubted = work.worktree === project.worktree && (vouches || work.files.some(isNewer));
  const dirty = isDoubted ? filesChangedSince(project, 0) : undefined;
  if (!dirty) return work;
  // A file that was put back as it was has been written too.
  const writes = [...dirty, ...work.uncommitted.filter(isNewer)].map((file) => modifiedAt(project.worktree, file));
  const lastWrite = Math.max(lastCommitInside(project), ...writes);
  const checks = work.checks.map((it) => (lastWrite > (it.at ?? Infinity) ? { ...it, isEditedSince: true } : it));
  const untouched = work.uncommitted.filter((file) => !isNewer(file));
  return { ...work, checks, uncommitted: [...dirty.filter(isNewer).map(project.memory.redact), ...untouched] };
}

/** In sentences. `commits` are those that recent turns made, which may have been reverted. */
function driftSince(work: Work, head: Head, project: Project, commits: readonly string[]): unknown[] {
  const { commit } = work;
  const hasSwitched = project.checkout && work.branch && work.branch !== head.branch;
  const hasMovedOn = isCommitName(commit) && !isSameCommit(commit, head.commit);
  const isHere = work.worktree === project.worktree || !hasSwitched;
  const missing = isHere ? work.files.filter((file) => !statOf(join(project.worktree, file))) : [];
  return [
    hasSwitched && `the checkout is now on ${head.branch ? `another branch, ${head.branch}` : 'a detached HEAD'}.`,
    ...(hasMovedOn ? historySince(project, commit, commits) : []),
    missing[0] && `${listSome(missing, 2)} no longer ${missing.length === 1 ? 'exists' : 'exist'}.`,
  ].filter(Boolean);
}

function historySince({ git, memory }: Project, seen: string, commits: readonly string[]): unknown[] {
  const counts = git('rev-list', '--left-right', '--count', `${seen}...HEAD`);
  const canTell = counts || git('rev-parse', '--verify', 'HEAD');
  if (!counts) return [canTell ? `commit ${short(seen)} is gone from this repository.` : 'HEAD has moved.'];
  const [lost = 0, gained = 0] = counts.split(/\s+/).map(Number);
  const log = (gained && git('log', '--no-show-signature', '-z', '-100', '--format=%h %s%n%b', `${seen}..HEAD`)) || '';
  const subjects = log.split('\0', 3).map((message) => cut(memory.redact(message.split('\n')[0] ?? ''), 80));
  const reverts = log.match(/(?<=This reverts commit )[0-9a-f]+/g) ?? [];
  const reverted = reverts.filter((commit) => [seen, ...commits].some((known) => isSameCommit(known, commit)));
  return [
    gained > 0 && `${count(gained, 'new commit')}, latest first: ${joinSome(subjects, '; ')}.`,
    lost > 0 && `commit ${short(seen)} is not part of this branch.`,
    ...reverted.slice(0, 3).map((commit) => `commit ${short(commit)} was reverted.`),
  ];
}

function describeCheck(check: CheckRecord, head: string | undefined): string {
  const result = `${code(check.command)}${check.folder && ` in ${check.folder}`} ${check.passed ? 'passed' : 'failed'}`;
  const change = check.isEditedSince ? 'files were edited' : !isSameCommit(check.commit, head) && 'HEAD has moved';
  const when = `${check.date}${atCommit(check)}${change ? `; out of date, ${change} since` : ''}`;
  return `Last ${check.kind} [tool output]: ${result}${check.summary && ` (${check.summary})`}, ${when}.`;
}

export const tellingChecks = (work: Work | undefined, today: string): CheckRecord[] =>
  (work?.checks ?? []).filter(({ kind, isEditedSince, date }, _, checks) => {
    const hasRunAtRoot = checks.some((later) => later.kind === kind && !later.folder && !later.isEditedSince);
    return !(isEditedSince && hasRunAtRoot) && daysBetween(date, today) <= CURRENT_DAYS;
  });

/** The state of the repository, in sentences. `commits` are those that recent turns made. */
export function describeState({ project, store, head, work: stored }: Present, commits: string[] = []): string[] {
  if (!stored) return [];
  const work = checkedOnDisk(stored, project);
  const { date, time } = stampOf(work.at);
  const age = daysBetween(date, store.today);
  const when = `${weekdayOf(date)} ${date} ${time}${age > CURRENT_DAYS ? ` (${age} days ago)` : ''}`;
  const [branch, commit] = [work.branch && ` on branch ${work.branch}`, work.commit && short(work.commit)];
  const isLoose = age <= CURRENT_DAYS && commit && isSameCommit(commit, head.commit) && work.uncommitted.length > 0;
  return [
    work.at > 0 ? `Last turn${branch ?? ''}: ${when}${commit ? `, at commit ${commit}` : ''}.` : '',
    ...driftSince(work, head, project, commits).map((sentence) => `Since then: ${sentence}`),
    ...tellingChecks(work, store.today).map((check) => describeCheck(check, head.commit)),
    isLoose ? `Edited and not committed: ${listSome(work.uncommitted, 6)}` : '',
  ].filter(Boolean);
}
