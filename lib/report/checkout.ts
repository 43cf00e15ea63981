import { readHead } from '../store/checkout.ts';
import type { Project } from '../store/project.ts';
import { nearestWork } from '../store/work-state.ts';
import type { Checkout } from './progress.ts';

export function readCheckout({ checkout, memory, worktree }: Project): Checkout {
  const { branch, commit } = readHead(checkout);
  return { branch, commit, work: nearestWork(memory, branch, worktree) };
}
