// "Where work stopped": the task, the state of the checkout, and what stands in the way.

import { atCommit, type CheckRecord, type Work } from '../../core/diary/work.ts';
import { alreadyRedacted } from '../../core/redact/redact.ts';
import { code, cut, listSome } from '../../core/text/cut.ts';
import { shortHash } from '../../core/text/hash.ts';
import { byTime, daysBetween, stampOf, weekdayOf } from '../../core/text/time.ts';
import { type Item, requestOf, sessionPrefix, turnOf } from '../memory/item.ts';
import type { Resolved } from '../memory/resolve.ts';
import type { Line } from './budget.ts';
import { datedItem, inert, isOtherSessionsWork, type Viewpoint } from './wording.ts';

export const STOPPED = 'Where work stopped';
const NEXT_STEPS = 5;
/** After this long, a task or a result is history and not the state of the work. */
const CURRENT_DAYS = 14;
/** After `/clear`, the new session starts within this time of the old one's end. */
const CLEAR_MS = 30_000;

export interface Situation {
  work?: Work;
  /** HEAD now. */
  commit?: string;
  /** How the repository differs from what memory last saw, in sentences. */
  drift: string[];
  /** The session that is being gone on with, as the log names it. Another's task is then not shown. */
  session?: string;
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

/** A session that was compacted or resumed goes on with its own work, and one that `/clear` began with its predecessor's. */
export function continuedSession(work?: Work, session?: string, isCompacted = false): string | undefined {
  if (!session) return undefined;
  if (isCompacted || work?.goals?.some((goal) => goal.session === session)) return sessionPrefix(session);
  return work?.closed && Date.now() - work.closed.at < CLEAR_MS ? sessionPrefix(work.closed.session) : undefined;
}

/** Of the curator's "task → state", only the task holds once its session has had another turn. */
export function withoutOldState(item: Item, items: readonly Item[]): Item {
  if (item.kind !== 'state') return item;
  const isLater = (done: Item): boolean =>
    done.section === 'done' &&
    done.session === item.session &&
    turnOf(done.id) !== turnOf(item.id) &&
    // Times are in minutes. Within one, the later turn is the one that the curator has not seen.
    (byTime(done, item) || +(done.by !== 'model' && !done.seen)) > 0;
  return items.some(isLater) ? { ...item, text: alreadyRedacted(requestOf(item)) } : item;
}

/** The curator's wording of the task and where it stands. `items` stand, and are oldest first. */
export function stateItemIn(items: readonly Item[], { work, session }: Situation): Item | undefined {
  const wanted = session ?? (work?.session && sessionPrefix(work.session));
  const state = items.findLast((item) => item.kind === 'state' && (wanted ? item.session === wanted : !item.scripted));
  return state && withoutOldState(state, items);
}

export function stateLines(
  { work, commit, drift, session }: Situation,
  { today, isOutdated }: Pick<Resolved, 'today' | 'isOutdated'>,
  state?: Item,
): Line[] {
  const isCurrent = ({ date }: { date: string }): boolean => daysBetween(date, today) <= CURRENT_DAYS;
  const facts: [label: string, fact: string][] = [];
  if (state && isCurrent(state)) {
    const label = state.text === requestOf(state) ? 'The task' : 'The task and where it stood';
    facts.push([`${label} on ${state.date} ${state.time}`, state.text]);
  }
  if (work) {
    const last = stampOf(work.at);
    const wanted = session ?? sessionPrefix(work.session ?? work.goals?.[0]?.session ?? '');
    const goal = isCurrent(last) ? work.goals?.find((own) => sessionPrefix(own.session) === wanted) : undefined;
    if (goal && facts.length === 0 && !isOutdated(goal.request, goal.turn))
      facts.push([`The task began on ${goal.date} with this request`, goal.request]);
    const place = [work.branch && `on branch ${work.branch}`, work.commit && `at commit ${work.commit.slice(0, 7)}`];
    const age = !isCurrent(last) && `(${daysBetween(last.date, today)} days ago)`;
    if (work.at > 0)
      facts.push([
        'Last turn',
        `${[weekdayOf(last.date), last.date, last.time, age, ...place].filter(Boolean).join(' ')}.`,
      ]);
    for (const sentence of drift) facts.push(['Since then', sentence]);
    for (const check of tellingChecks(work, today))
      facts.push([`Last ${check.kind} [tool output]`, describeCheck(check, commit)]);
    if (isCurrent(last)) facts.push(['Edited and not committed', listSome(stillUncommitted(work, commit), 6)]);
    for (const { text, turn } of goal?.constraints ?? []) {
      if (!isOutdated(text, turn) && !goal?.request.includes(text)) facts.push(['The user also said', text]);
    }
  }
  return facts.flatMap(([label, fact], order) => {
    const text = inert(`${label}: ${cut(fact, 600)}`);
    const key = state && fact === state.text ? state.id : shortHash(text, 10);
    return fact ? { key, heading: STOPPED, order, text, fact } : [];
  });
}

export const stillUncommitted = (work: Work | undefined, head: string | undefined): string[] =>
  work?.commit && isSameCommit(work.commit, head) ? work.uncommitted : [];

export const tellingChecks = (work: Work | undefined, today: string): CheckRecord[] =>
  (work?.checks ?? []).filter(({ kind, passed, folder, isEditedSince, date }, _, checks) => {
    const hasRunAtRoot = checks.some((later) => later.kind === kind && !later.folder && !later.isEditedSince);
    if ((isEditedSince && hasRunAtRoot) || daysBetween(date, today) > CURRENT_DAYS) return false;
    // Once tests have been run, the build matters only while it is known to fail.
    const isTested = checks.some((test) => test.kind === 'test' && test.folder === folder);
    return kind !== 'build' || !isTested || !(passed || isEditedSince);
  });

/** `open` is ranked. Blockers come first, and the session's own work before another's. */
export function openWorkLines(open: readonly Item[], viewpoint: Viewpoint): Line[] {
  const isOthers = (item: Item): boolean => isOtherSessionsWork(item, viewpoint);
  const blockers = open.filter(({ kind }) => kind === 'blocker');
  const steps = open.filter(({ kind }) => kind !== 'blocker').sort((a, b) => +isOthers(a) - +isOthers(b));
  return [...blockers, ...steps.slice(0, NEXT_STEPS)].map((item, index) => ({
    key: item.id,
    heading: STOPPED,
    order: 100 + index,
    text: `${item.kind === 'blocker' ? 'Blocker' : 'Left open'}: ${datedItem(item, viewpoint)}`,
    fact: item.text,
    restates: item.restates,
  }));
}
