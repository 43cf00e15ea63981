// Whether what was done on another branch is part of this one.
import { isSameCommit } from '../diary/work.ts';
import { TRUNKS } from '../format/item.ts';
import { askGit, branchTip, type Head, hasMoved } from '../store/git.ts';
import type { Project } from '../store/project.ts';
import { workOnBranch } from '../store/work-state.ts';
import { isCommitName } from './drift.ts';
import type { GitAnswers } from './git-answers.ts';

const BRANCHES_CHECKED = 8;
const FILES_COMPARED = 20;

export type Fate = 'current' | 'merged' | 'unmerged' | 'deleted' | 'unknown';

/** A squash leaves no trace of the branch's commits, but each file that it changed is in HEAD's history as it left it. */
function isSquashed(folder: string, tip: string, head: string): boolean {
  const raw = ['--raw', '--no-abbrev', '--no-renames'];
  const changes = [...(askGit(folder, ['diff', ...raw, `${head}...${tip}`]) ?? '').matchAll(/(\w{40,}) \w\t(.+)/g)];
  const compared = changes.slice(0, FILES_COMPARED);
  const files = compared.map(([, , file = '']) => file);
  const history = files.length > 0 && askGit(folder, ['log', ...raw, '--format=', `${tip}..${head}`, '--', ...files]);
  return !!history && compared.every(([, blob]) => history.includes(`${blob} `));
}

export function branchFates(project: Project, head: Head, git: GitAnswers): (branch: string) => Fate {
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
