// How the repository differs from what memory last saw.
import { join } from 'node:path';
import { isSameCommit, type Work } from '../diary/work.ts';
import type { Head } from '../store/git.ts';
import type { Project } from '../store/project.ts';
import { redactorFor } from '../store/redactor.ts';
import { statOf } from '../store/system.ts';
import { filesChangedSince, lastCommitInside, modifiedAt } from '../store/work-state.ts';
import { count, cut, listSome } from '../text/cut.ts';
import type { GitAnswers } from './git-answers.ts';

const SUBJECTS_SHOWN = 3;
const short = (commit: string): string => commit.slice(0, 7);

export const isCommitName = (text: string | undefined): text is string => /^[0-9a-f]{7,64}$/.test(text ?? '');

/**
 * The state, corrected for files that were written outside any turn. Git is started only if a file of the work is newer
 * than the last turn, or before a passed test is vouched for.
 */
export function checkedOnDisk(work: Work, project: Project): Work {
  const { endedAt = Infinity, checks, uncommitted } = work;
  const isNewer = (file: string): boolean => modifiedAt(project, file) > endedAt;
  const vouches = checks.some(
    ({ kind, passed, isEditedSince, at }) => kind === 'test' && passed && !isEditedSince && at,
  );
  const isDoubted = work.worktree === project.worktree && (vouches || work.files.some(isNewer));
  const dirty = isDoubted ? filesChangedSince(project, 0) : undefined;
  if (!dirty) return work;
  const lastWrite = Math.max(lastCommitInside(project), ...dirty.map((file) => modifiedAt(project, file)));
  const reverted = uncommitted.filter((file) => isNewer(file) && !dirty.includes(file));
  const written = dirty.filter(isNewer).map(redactorFor(project.memory));
  return {
    ...work,
    checks: checks.map((check) => {
      const isEditedSince = check.isEditedSince || reverted.length > 0 || lastWrite > (check.at ?? Infinity);
      return { ...check, isEditedSince };
    }),
    uncommitted: [...new Set([...written, ...uncommitted.filter((file) => !reverted.includes(file))])],
  };
}

export function driftSince(
  work: Work,
  head: Head,
  project: Project,
  git: GitAnswers,
  commits: readonly string[],
): string[] {
  const hasSwitched = project.checkout && work.branch && work.branch !== head.branch;
  const isHere = work.worktree === project.worktree || !hasSwitched;
  const missing = isHere ? work.files.filter((file) => !statOf(join(project.worktree, file))) : [];
  const hasMoved = isCommitName(work.commit) && head.commit && !isSameCommit(work.commit, head.commit);
  const remembered = [work.commit, ...commits].filter(isCommitName);
  return [
    hasSwitched ? `the checkout is now on ${head.branch ? `another branch, ${head.branch}` : 'a detached HEAD'}.` : '',
    ...(hasMoved ? historySince(work.commit ?? '', head.commit ?? '', git, remembered, !!hasSwitched) : []),
    missing.length > 0 ? `${listSome(missing, 2)} no longer ${missing.length === 1 ? 'exists' : 'exist'}.` : '',
  ].filter(Boolean);
}

function historySince(
  seen: string,
  head: string,
  git: GitAnswers,
  remembered: string[],
  hasSwitched: boolean,
): string[] {
  const counts = git.ask('rev-list', '--left-right', '--count', `${seen}...${head}`);
  if (!counts) {
    const canTell = git.ask('rev-parse', '--verify', head);
    return [canTell ? `commit ${short(seen)} is gone from this repository.` : `HEAD has moved to ${short(head)}.`];
  }
  const [lost = 0, gained = 0] = counts.split(/\s+/).map(Number);
  const log = (...options: string[]): string =>
    (gained > 0 && git.ask('log', '--no-show-signature', ...options, `${seen}..${head}`)) || '';
  const subjects = log(`-${SUBJECTS_SHOWN}`, '--format=%h %s').split('\n');
  const reverts = log('-20', '--grep=This reverts commit', '--format=%b').match(/(?<=reverts commit )[0-9a-f]+/g) ?? [];
  const reverted = reverts.filter((commit) => remembered.some((known) => isSameCommit(known, commit)));
  const absence = hasSwitched ? 'is not part of this branch' : 'is gone from this branch (reset, amended or rebased)';
  return [
    gained > 0
      ? `${count(gained, 'new commit')}, latest first: ${subjects.map((line) => cut(line, 80)).join('; ')}.`
      : '',
    lost > 0 ? `commit ${short(seen)} ${absence}.` : '',
    ...reverted.slice(0, 3).map((commit) => `commit ${short(commit)} was reverted.`),
  ];
}
