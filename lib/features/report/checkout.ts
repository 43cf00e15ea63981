import { readHead } from '../../core/store/git.ts';
import type { Project } from '../../core/store/project.ts';
import { nearestWork } from '../../core/store/work-state.ts';
import type { Checkout } from './progress.ts';

export function readCheckout({ checkout, memory, worktree }: Project): Checkout {
  const { branch, commit } = readHead(checkout);
  return { branch, commit, work: nearestWork(memory, branch, worktree) };
}
