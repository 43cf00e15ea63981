// Whether what was done on another branch is part of this one, and what that means for its open work.

import { isCommitName } from '../../core/briefing/drift.ts';
import type { GitAnswers } from '../../core/briefing/git-answers.ts';
import { askGit, branchTip, type Head, hasMoved } from '../../core/store/git.ts';
import type { Project } from '../../core/store/project.ts';
import { readWork, workOnBranch } from '../../core/store/work-state.ts';
import { isPersons, TRUNKS } from '../memory/item.ts';
import type { Resolved } from '../memory/resolve.ts';
import { Plan } from '../plan.ts';
import { type Transaction, transact } from '../store/transaction.ts';
import { isAboutCommitting, isAboutShipping } from '../work.ts';
import { isSameCommit } from './stopped.ts';

const BRANCHES_CHECKED = 8;
const FILES_COMPARED = 20;

type Fate = 'current' | 'merged' | 'unmerged' | 'deleted' | 'unknown';

/** A squash leaves no trace of the branch's commits, but each file that it changed is in HEAD's history as it left it. */
function isSquashed(folder: string, tip: string, head: string): boolean {
  const raw = ['--raw', '--no-abbrev', '--no-renames'];
  const changes = [...(askGit(folder, ['diff', ...raw, `${head}...${tip}`]) ?? '').matchAll(/(\w{40,}) \w\t(.+)/g)];
  const compared = changes.slice(0, FILES_COMPARED);
  const files = compared.map(([, , file = '']) => file);
  const history = files.length > 0 && askGit(folder, ['log', ...raw, '--format=', `${tip}..${head}`, '--', ...files]);
  return !!history && compared.every(([, blob]) => history.includes(`${blob} `));
}

function branchFates(project: Project, head: Head, git: GitAnswers): (branch: string) => Fate {
  const { checkout, memory, worktree } = project;
  const fates = new Map<string, Fate>();
  const fateOf = (branch: string): Fate => {
    if (!checkout || branch === head.branch || TRUNKS.includes(branch)) return 'current';
    const liveTip = branchTip(checkout, branch);
    if (liveTip && !hasMoved(checkout, branch)) return 'unmerged';
    const [tip, { commit }] = [liveTip ?? workOnBranch(memory, branch)[0]?.commit, head];
    if (!isCommitName(tip) || !commit) return 'unknown';
    if (isSameCommit(tip, commit)) return 'merged';
    const isMerged = (): boolean =>
      askGit(worktree, ['merge-base', '--is-ancestor', tip, commit]) === '' || isSquashed(worktree, tip, commit);
    const answer =
      fates.size < BRANCHES_CHECKED ? git.remembered(`merged ${tip} ${commit}`, () => `${isMerged()}`) : '';
    return answer === 'true' ? 'merged' : !liveTip ? 'deleted' : answer ? 'unmerged' : 'unknown';
  };
  return (branch) => {
    if (!fates.has(branch)) fates.set(branch, fateOf(branch));
    return fates.get(branch) ?? 'unknown';
  };
}

export function branchNotes(project: Project, head: Head, git: GitAnswers): (branch: string) => string | undefined {
  const fateOf = branchFates(project, head, git);
  return (branch) => {
    const fate = fateOf(branch);
    if (fate === 'current' || fate === 'merged') return undefined;
    return `${fate === 'unknown' ? '' : `${fate} `}branch ${branch}`;
  };
}

/** Ends the open work that a commit, a merge or the deletion of its branch has overtaken outside any session. */
export function endOvertakenWork(
  { all, stands, today }: Resolved,
  project: Project,
  head: Head,
  git: GitAnswers,
): void {
  const open = all.filter((item) => item.section === 'pending' && stands(item));
  const plan = new Plan(open);
  const fateOf = branchFates(project, head, git);
  const wasCommitted = (): boolean =>
    !isSameCommit(readWork(project.memory, head.branch, project.worktree)?.commit, head.commit);
  for (const item of open) {
    const { branch, text, by, pin, author } = item;
    if (!branch || pin || isPersons(item) || (author && author !== project.marker?.author)) continue;
    // A branch that was begun on top of another has not shipped it.
    const fate = fateOf(branch);
    const isOver = fate === 'deleted' || (fate === 'merged' && TRUNKS.includes(head.branch ?? ''));
    if (isOver ? isAboutShipping(text) : branch === head.branch && isAboutCommitting(text) && wasCommitted())
      plan.close(item);
    else if (isOver && by !== 'user' && item.kind !== 'note' && item.scope !== 'project') plan.lapse(item, today);
  }
  if (plan.changes.length === 0) return;
  for (const [at, item] of open.entries()) Object.assign(item, plan.known[at]);
  const save = (store: Transaction): void => {
    store.apply(plan.changes);
    store.saveLog();
  };
  try {
    transact(project.memory, save, 0);
  } catch {
    // The store is busy or read-only. The next briefing finds the same.
  }
}
