// What git says has happened since memory last saw the checkout.
import { join } from 'node:path';
import { TRUNKS } from '#format';
import { filesChangedSince, lastCommitInside, type Project, type Work, workOnBranch } from '#store';
import { branchTip, type Head, hasMoved, modifiedAt, statOf } from '#system';
import { count, cut, joinSome, listSome } from '#text';

export type Fate = 'current' | 'merged' | 'unmerged' | 'deleted' | 'unknown';

const FILES_COMPARED = 20;

export const isSameCommit = (first?: string, second?: string): boolean =>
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

export function fateOf(project: Project, head: Head, branch: string, mayAskGit: boolean): Fate {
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

/**
 * The state, corrected for files that were written outside any turn. Git is started only if a file of the work is newer
 * than the last turn, or before a passed test is vouched for.
 */
export function checkedOnDisk(work: Work, project: Project): Work {
  const isNewer = (file: string): boolean => modifiedAt(project.worktree, file) > (work.endedAt ?? Infinity);
  const vouches = work.checks.some((check) => check.kind === 'test' && check.passed && !check.isEditedSince);
  const isDoubted = work.worktree === project.worktree && (vouches || work.files.some(isNewer));
  const dirty = isDoubted ? filesChangedSince(project, 0) : undefined;
  if (!dirty) return work;
  const reverted = work.uncommitted.filter((file) => isNewer(file) && !dirty.includes(file));
  const writes = [lastCommitInside(project), ...[...dirty, ...reverted].map((it) => modifiedAt(project.worktree, it))];
  const wasEdited = (at = Infinity): boolean => Math.max(...writes) > at;
  const checks = work.checks.map((check) => ({ ...check, isEditedSince: check.isEditedSince || wasEdited(check.at) }));
  const files = new Set([...dirty.filter(isNewer).map(project.memory.redact), ...work.uncommitted]);
  return { ...work, checks, uncommitted: [...files].filter((file) => !reverted.includes(file)) };
}

/** In sentences. `commits` are those that recent turns made, which may have been reverted. */
export function driftSince(work: Work, head: Head, project: Project, commits: readonly string[]): unknown[] {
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
