// Whether what was done on another branch is part of this one.

import { TRUNKS } from '../memory/item.ts';
import { branchTip, type Head, hasMoved } from '../store/git.ts';
import type { Project } from '../store/project.ts';
import { workOnBranch } from '../store/work-state.ts';
import { isCommitName } from './drift.ts';
import type { GitAnswers } from './git-answers.ts';
import { isSameCommit } from './stopped.ts';

const BRANCHES_CHECKED = 8;

export function branchNotes(project: Project, head: Head, git: GitAnswers): (branch: string) => string | undefined {
  const { checkout, memory } = project;
  const notes = new Map<string, string | undefined>();
  const noteOn = (branch: string): string | undefined => {
    if (!checkout) return undefined;
    const liveTip = branchTip(checkout, branch);
    if (liveTip && !hasMoved(checkout, branch)) return `unmerged branch ${branch}`;
    const tip = liveTip ?? workOnBranch(memory, branch)[0]?.commit;
    if (!isCommitName(tip) || !head.commit || notes.size >= BRANCHES_CHECKED) return `branch ${branch}`;
    const answer = isSameCommit(tip, head.commit) ? '' : git.ask('merge-base', '--is-ancestor', tip, head.commit);
    if (answer === '') return undefined;
    // A branch that is gone may have been squashed in.
    return answer === null && liveTip ? `unmerged branch ${branch}` : `branch ${branch}`;
  };
  return (branch) => {
    if (branch === head.branch || TRUNKS.includes(branch)) return undefined;
    if (!notes.has(branch)) notes.set(branch, noteOn(branch));
    return notes.get(branch);
  };
}
