// The state of the repository as memory last saw it, and how it has changed since.
import { atCommit, type CheckRecord, isSameCommit, type Work } from '../diary/work.ts';
import { code, listSome } from '../text/cut.ts';
import { daysBetween, stampOf, weekdayOf } from '../text/time.ts';
import { checkedOnDisk, driftSince } from './drift.ts';
import type { Present } from './present.ts';

/** After this long, a task or a result is history and not the state of the work. */
export const CURRENT_DAYS = 14;

export function describeCheck(check: CheckRecord, head: string | undefined): string {
  const where = check.folder ? ` in ${check.folder}` : '';
  const summary = check.summary ? ` (${check.summary})` : '';
  const change = check.isEditedSince ? 'files were edited' : !isSameCommit(check.commit, head) && 'HEAD has moved';
  const result = `${code(check.command)}${where} ${check.passed ? 'passed' : 'failed'}${summary}`;
  return `${result}, ${check.date}${atCommit(check)}${change ? `; out of date, ${change} since` : ''}.`;
}

export const tellingChecks = (work: Work | undefined, today: string): CheckRecord[] =>
  (work?.checks ?? []).filter(({ kind, passed, folder, isEditedSince, date }, _, checks) => {
    const hasRunAtRoot = checks.some((later) => later.kind === kind && !later.folder && !later.isEditedSince);
    if ((isEditedSince && hasRunAtRoot) || daysBetween(date, today) > CURRENT_DAYS) return false;
    // Once tests have been run, the build matters only while it is known to fail.
    const isTested = checks.some((test) => test.kind === 'test' && test.folder === folder);
    return kind !== 'build' || !isTested || !(passed || isEditedSince);
  });

/** In sentences. `commits` are those that recent turns made, which may have been reverted. */
export function describeState(
  { project, store: { today }, head, work: stored, git }: Present,
  commits: readonly string[] = [],
): string[] {
  if (!stored) return [];
  const work = checkedOnDisk(stored, project);
  const last = stampOf(work.at);
  const age = daysBetween(last.date, today);
  const when = `${weekdayOf(last.date)} ${last.date} ${last.time}${age > CURRENT_DAYS ? ` (${age} days ago)` : ''}`;
  const isLoose =
    age <= CURRENT_DAYS && work.commit && isSameCommit(work.commit, head.commit) && work.uncommitted.length > 0;
  return [
    work.at > 0
      ? `Last turn${work.branch ? ` on branch ${work.branch}` : ''}: ${when}${work.commit ? `, at commit ${work.commit.slice(0, 7)}` : ''}.`
      : '',
    ...driftSince(work, head, project, git, commits).map((sentence) => `Since then: ${sentence}`),
    ...tellingChecks(work, today).map(
      (check) => `Last ${check.kind} [tool output]: ${describeCheck(check, head.commit)}`,
    ),
    isLoose ? `Edited and not committed: ${listSome(work.uncommitted, 6)}` : '',
  ].filter(Boolean);
}
