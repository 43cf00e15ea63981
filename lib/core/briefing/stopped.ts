// "Where work stopped": the task, the state of the checkout, and what stands in the way.
import type { Item } from '../memory/item.ts';
import type { Resolved } from '../memory/resolve.ts';
import { atCommit, type CheckRecord, type Work } from '../memory/work.ts';
import { code, cut, listSome } from '../text/cut.ts';
import { shortHash } from '../text/hash.ts';
import { stampOf, weekdayOf } from '../text/time.ts';
import type { Line } from './budget.ts';
import { datedItem, inert, type Viewpoint } from './wording.ts';

export const STOPPED = 'Where work stopped';
const NEXT_STEPS = 5;

export interface Situation {
  work?: Work;
  /** HEAD now. */
  commit?: string;
  /** How the repository differs from what memory last saw, in sentences. */
  drift: string[];
}

export const isSameCommit = (first?: string, second?: string): boolean =>
  !first || !second || first.startsWith(second) || second.startsWith(first);

export function describeCheck(check: CheckRecord, head: string | undefined): string {
  const where = check.folder ? ` in ${check.folder}` : '';
  const summary = check.summary ? ` (${check.summary})` : '';
  const when = `${check.date}${atCommit(check)}`;
  const change = check.isEditedSince ? 'files were edited' : !isSameCommit(check.commit, head) && 'HEAD has moved';
  const result = `${code(check.command)}${where} ${check.passed ? 'passed' : 'failed'}${summary}`;
  return `${result}, ${when}${change ? `; out of date, ${change} since` : ''}.`;
}

export function stateLines({ work, commit, drift }: Situation, isOutdated: Resolved['isOutdated']): Line[] {
  if (!work) return [];
  const [goal] = work.goals;
  const { date, time } = stampOf(work.at);
  const place = [work.branch && `on branch ${work.branch}`, work.commit && `at commit ${work.commit.slice(0, 7)}`];
  const hasEdits = work.uncommitted.length > 0 && work.commit && isSameCommit(work.commit, commit);
  const constraints = (goal?.constraints ?? []).filter(
    ({ text, turn }) => !isOutdated(text, turn) && !goal?.request.includes(text),
  );
  // That the build passed goes without saying once the tests have been run.
  const hasTests = (folder: string): boolean =>
    work.checks.some((check) => check.kind === 'test' && check.folder === folder);
  const checks = work.checks.filter(({ kind, passed, folder }) => kind !== 'build' || !passed || !hasTests(folder));
  const facts: [label: string, fact: string][] = [
    [
      `The task began on ${goal?.date} with this request`,
      goal && !isOutdated(goal.request, goal.turn) ? goal.request : '',
    ],
    ['Last turn', work.at > 0 ? `${[weekdayOf(date), date, time, ...place].filter(Boolean).join(' ')}.` : ''],
    ...drift.map((sentence): [string, string] => ['Since then', sentence]),
    ...checks.map((check): [string, string] => [`Last ${check.kind} [tool output]`, describeCheck(check, commit)]),
    ['Edited and not committed', hasEdits ? listSome(work.uncommitted, 6) : ''],
    ...constraints.map(({ text }): [string, string] => ['Constraint', text]),
  ];
  return facts.flatMap(([label, fact], order) => {
    const text = inert(`${label}: ${cut(fact, 600)}`);
    return fact ? { key: shortHash(text, 10), heading: STOPPED, order, text, fact } : [];
  });
}

/** `open` is ranked. */
export function openWorkLines(open: readonly Item[], viewpoint: Viewpoint): Line[] {
  const blockers = open.filter(({ kind }) => kind === 'blocker');
  const steps = open.filter(({ kind }) => kind !== 'blocker').slice(0, NEXT_STEPS);
  return [...blockers, ...steps].map((item, index) => ({
    key: item.id,
    heading: STOPPED,
    order: 100 + index,
    text: `${item.kind === 'blocker' ? 'Blocker' : 'Left open'}: ${datedItem(item, viewpoint)}`,
    fact: item.text,
    restates: item.restates,
  }));
}
