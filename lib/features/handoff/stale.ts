import { existsSync } from 'node:fs';
import type { Project } from '../../core/store/project.ts';

import { listSome } from '../../core/text/cut.ts';
import { daysBetween, localToday } from '../../core/text/time.ts';

const STALE_DAYS = 30;

/** What staleness is judged by. */
export interface Freshness {
  date: string;
  cited: string[];
  /** The cited files are known to have existed. */
  wereSeen: boolean;
}

/** A handoff may be about the work in either tree. */
export const isInProject = ({ worktree, root }: Project, path: string): boolean =>
  existsSync(`${worktree}/${path}`) || (root !== worktree && existsSync(`${root}/${path}`));

export function whyStale(project: Project, { date, cited, wereSeen }: Freshness): string | undefined {
  const missing = cited.filter((path) => !isInProject(project, path));
  // Among files that do exist, a path that starts in no folder of the project is relative to something else.
  const isSure = wereSeen || missing.length === cited.length;
  const gone = missing.filter((path) => isSure || isInProject(project, path.split('/')[0] ?? ''));
  const age = daysBetween(date, localToday());
  const reasons = [
    age >= STALE_DAYS && `untouched for ${age} days`,
    gone.length > 0 && `${listSome(gone, 2)} ${gone.length === 1 ? 'is' : 'are'} gone`,
  ];
  return reasons.filter(Boolean).join(', and ') || undefined;
}
