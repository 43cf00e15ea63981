import { checkedOnDisk } from '../../core/briefing/drift.ts';
import { readHead } from '../../core/store/git.ts';
import type { Project } from '../../core/store/project.ts';
import { nearestWork } from '../../core/store/work-state.ts';
import type { Checkout } from './progress.ts';

export function readCheckout(project: Project): Checkout {
  const { branch, commit } = readHead(project.checkout);
  const work = nearestWork(project.memory, branch, project.worktree);
  return { branch, commit, work: work && checkedOnDisk(work, project) };
}
