// The checkout as it is now, and the work that is open in it. The briefing, `open` and the views all start here.
import { canLapse, type Item, isLive, TRUNKS } from '#format';
import type { CheckRecord, Project, Store, Transaction, Work } from '#store';
import { atCommit, nearestWork, openDiaryLines } from '#store';
import { type Head, readHead } from '#system';
import { byTime, code, daysBetween, ifPossible, listSome, stampOf, weekdayOf } from '#text';
import { checkedOnDisk, driftSince, type Fate, fateOf, isSameCommit } from './repository.ts';
import type { Viewpoint } from './wording.ts';

/** After this long, a task or a result is history and not the state of the work. */
export const CURRENT_DAYS = 14;
const BRANCHES_ASKED = 8;

export interface Present {
  project: Project;
  store: Store;
  head: Head;
  /** The state of this branch, or else of the one that was worked on last. */
  work?: Work;
  fate(branch: string): Fate;
  viewpoint: Viewpoint;
}

/** Without `mayAskGit`, git is asked about other branches only if HEAD has moved since the last turn. */
export function readPresent(project: Project, mayAskGit = false, store = project.memory.open()): Present {
  const head = readHead(project.checkout);
  const work = nearestWork(project.memory, head.branch, project.worktree);
  const fates = new Map<string, Fate>();
  const fate = (branch: string): Fate => {
    const mayAsk = fates.size < BRANCHES_ASKED && (mayAskGit || !isSameCommit(work?.commit, head.commit));
    if (!fates.has(branch)) fates.set(branch, fateOf(project, head, branch, mayAsk));
    return fates.get(branch) as Fate;
  };
  const branchNote = (branch: string): string =>
    ['current', 'merged'].includes(fate(branch)) ? '' : `${fate(branch)} branch ${branch}`.replace(/^unknown /, '');
  const viewpoint = { today: store.today, author: project.author, branchNote, hasFile: project.hasFile };
  return { project, store, head, work, fate, viewpoint };
}

/** Oldest first. What the agent left open on a branch that has since been merged or deleted is marked as lapsed here. */
export function openWork({ project, store, head, fate, viewpoint }: Present): Item[] {
  // A branch that was begun on top of another has not shipped it.
  const endings = TRUNKS.includes(head.branch ?? '') ? ['deleted', 'merged'] : ['deleted'];
  const lines = openDiaryLines(store);
  const own = lines.filter((line) => canLapse(line) && (!line.author || line.author === viewpoint.author));
  const lapsed = own.filter(({ branch }) => branch && endings.includes(fate(branch)));
  const markLapsed = (writable: Transaction): void => {
    for (const { date, id } of lapsed) writable.day(date).mark(id, { lapsed: true });
    writable.saveLog();
  };
  // If the store is busy or read-only, the next reader finds the same.
  if (lapsed.length > 0) ifPossible(() => project.memory.transact(markLapsed, 0));
  const facts = store.shown(store.tolerate(() => store.factsAtHand.open()) ?? []);
  return [...facts, ...lines].filter((item) => isLive(item, store.today) && !lapsed.includes(item)).sort(byTime);
}

function describeCheck(check: CheckRecord, head: string | undefined): string {
  const result = `${code(check.command)}${check.folder && ` in ${check.folder}`} ${check.passed ? 'passed' : 'failed'}`;
  const change = check.isEditedSince ? 'files were edited' : !isSameCommit(check.commit, head) && 'HEAD has moved';
  const when = `${check.date}${atCommit(check)}${change ? `; out of date, ${change} since` : ''}`;
  return `Last ${check.kind} [tool output]: ${result}${check.summary && ` (${check.summary})`}, ${when}.`;
}

export const tellingChecks = (work: Work | undefined, today: string): CheckRecord[] =>
  (work?.checks ?? []).filter(({ kind, isEditedSince, date }, _, checks) => {
    const hasRunAtRoot = checks.some((later) => later.kind === kind && !later.folder && !later.isEditedSince);
    return !(isEditedSince && hasRunAtRoot) && daysBetween(date, today) <= CURRENT_DAYS;
  });

/** The state of the repository, in sentences. `commits` are those that recent turns made. */
export function describeState({ project, store, head, work: stored }: Present, commits: string[] = []): string[] {
  if (!stored) return [];
  const work = checkedOnDisk(stored, project);
  const { date, time } = stampOf(work.at);
  const age = daysBetween(date, store.today);
  const when = `${weekdayOf(date)} ${date} ${time}${age > CURRENT_DAYS ? ` (${age} days ago)` : ''}`;
  const [branch, commit] = [work.branch && ` on branch ${work.branch}`, work.commit?.slice(0, 7)];
  const isLoose = age <= CURRENT_DAYS && commit && isSameCommit(commit, head.commit) && work.uncommitted.length > 0;
  return [
    work.at > 0 ? `Last turn${branch ?? ''}: ${when}${commit ? `, at commit ${commit}` : ''}.` : '',
    ...driftSince(work, head, project, commits).map((sentence) => `Since then: ${sentence}`),
    ...tellingChecks(work, store.today).map((check) => describeCheck(check, head.commit)),
    isLoose ? `Edited and not committed: ${listSome(work.uncommitted, 6)}` : '',
  ].filter(Boolean);
}
