// The checkout as it is now, and the work that is open in it. The briefing, `open` and the views all start here.
import { isSameCommit, type Work } from '../diary/work.ts';
import { canLapse, type Item, isLive, TRUNKS } from '../format/item.ts';
import { type Head, readHead } from '../store/git.ts';
import { openDiaryLines } from '../store/open-lines.ts';
import type { Project } from '../store/project.ts';
import { Store } from '../store/store.ts';
import { ifPossible } from '../store/system.ts';
import { transact } from '../store/transaction.ts';
import { nearestWork } from '../store/work-state.ts';
import { byTime } from '../text/time.ts';
import { branchFates, type Fate } from './branches.ts';
import { GitAnswers } from './git-answers.ts';
import { isInProject } from './page-part.ts';
import type { Viewpoint } from './wording.ts';

export interface Present {
  project: Project;
  store: Store;
  head: Head;
  /** The state of this branch, or else of the one that was worked on last. */
  work?: Work;
  git: GitAnswers;
  fateOf(branch: string): Fate;
  viewpoint: Viewpoint;
}

/** `mayAskGit`: nobody is waiting, so git may be started even though HEAD has not moved. */
export function readPresent(project: Project, mayAskGit = false, store = new Store(project.memory)): Present {
  const head = readHead(project.checkout);
  const work = nearestWork(project.memory, head.branch, project.worktree);
  const git = new GitAnswers(project, mayAskGit || !isSameCommit(work?.commit, head.commit));
  const fateOf = branchFates(project, head, git);
  const branchNote = (branch: string): string | undefined => {
    const fate = fateOf(branch);
    return fate === 'current' || fate === 'merged'
      ? undefined
      : `${fate === 'unknown' ? '' : `${fate} `}branch ${branch}`;
  };
  const hasFile = (path: string): boolean => isInProject(project, path);
  return {
    project,
    store,
    head,
    work,
    git,
    fateOf,
    viewpoint: { today: store.today, author: project.marker?.author, branchNote, hasFile },
  };
}

/** Oldest first. What the agent left open on a branch that has since been merged or deleted is marked as lapsed here. */
export function openWork({ project, store, head, fateOf, viewpoint }: Present): Item[] {
  const hasLapsed = (line: Item): boolean => {
    const isOwn = !line.author || line.author === viewpoint.author;
    const fate = line.branch && isOwn && canLapse(line) ? fateOf(line.branch) : undefined;
    // A branch that was begun on top of another has not shipped it.
    return fate === 'deleted' || (fate === 'merged' && TRUNKS.includes(head.branch ?? ''));
  };
  const lines = openDiaryLines(store);
  const lapsed = lines.filter(hasLapsed);
  // If the store is busy or read-only, the next reader finds the same.
  if (lapsed.length > 0) ifPossible(() => markLapsed(project, lapsed));
  const facts = store
    .shown(store.tolerate(() => store.factsAtHand.open()) ?? [])
    .filter((fact) => isLive(fact, store.today));
  return [...facts, ...lines.filter((line) => !lapsed.includes(line))].sort(byTime);
}

const markLapsed = ({ memory }: Project, lines: readonly Item[]): void =>
  transact(
    memory,
    (store) => {
      for (const { date, id } of lines) store.day(date).mark(id, { lapsed: true });
      store.saveLog();
    },
    0,
  );
