// The briefing's second part: where work stopped. It also takes whatever of long memory the session has not been given.

import { alreadyRedacted } from '../../core/redact/redact.ts';
import { count } from '../../core/text/cut.ts';
import { byTime, spokenDay, stampOf, weekdayOf } from '../../core/text/time.ts';
import { type Item, requestOf, turnOf } from '../memory/item.ts';
import type { Resolved } from '../memory/resolve.ts';
import { isLasting } from '../memory/value.ts';
import { NOT_COMMITTED } from '../work.ts';
import { Budget, type Line, namesOf } from './budget.ts';
import { type ActiveHandoff, HANDOFFS, HandoffLines } from './handoffs.ts';
import { logLine } from './item-lines.ts';
import { LONG_HEADINGS, type LongInput, takeLongMemory } from './long-part.ts';
import { isNear, rankRecent } from './rank.ts';
import {
  openWorkLines,
  type Situation,
  STOPPED,
  stateItemIn,
  stateLines,
  stillUncommitted,
  withoutOldState,
} from './stopped.ts';
import { BRIEFING_LIMIT, frame, inert, type Viewpoint } from './wording.ts';

/** Kept for the daily logs when long memory has to fit in the same part. */
const LOG_RESERVE = 3500;
const ALLOWANCE = { state: 1700, openWork: 1100, ownSession: 4500, handoffs: 1000 };

const OWN_SESSION = 'Earlier in this session';

function dayHeading({ date, branch }: Item, { branchNote }: Viewpoint): string {
  const note = branch && branchNote(branch);
  return inert(`Log of ${weekdayOf(date)} ${date}${note ? ` [${note}]` : ''}`);
}

export interface BriefingInput extends Situation, LongInput, Pick<Resolved, 'stands' | 'isOutdated'> {
  /** The most relevant first. */
  handoffs: ActiveHandoff[];
  /** Of the latest days. */
  recent: Item[];
  /** The session's own items then come first. */
  isCompacted?: boolean;
  /** Keys that the session still has from an earlier briefing. */
  given: readonly string[];
  /** The lines that it gets from the other part. */
  beside: readonly Line[];
  /** How the agent can run Carryover. */
  program: string;
  /** Where it finds the memory. */
  folder: string;
}

export interface Briefing {
  /** Empty when there is nothing to hand back. */
  text: string;
  /** One line for the user. */
  notice: string;
  given: string[];
  leftOut: number;
}

export function buildBriefing(input: BriefingInput): Briefing {
  const { viewpoint, measure, stands, isOutdated, long } = input;
  const standing = input.recent.filter(stands).sort(byTime);
  const state = stateItemIn(standing, input);
  const top = stateLines(input, { today: viewpoint.today, isOutdated }, state);
  const recent = withoutOldMarks(worthShowing(standing, input), input).map((item) => withoutOldState(item, standing));
  const open = [...new Map([...long, ...recent].map((item) => [item.id, item])).values()].filter(isPending);
  const ranked = rankRecent(recent, viewpoint);
  const own = ranked.filter(({ session }) => input.isCompacted && session === input.session);
  const places = new Map(recent.map((item, place) => [item, { place, heading: dayHeading(item, viewpoint) }]));
  const dayHeadings = [...new Set([...places.values()].reverse().map(({ heading }) => heading))];

  const room = BRIEFING_LIMIT - measure(frame(viewpoint.today, footer(99_999, input.handoffs.length, input)));
  const budget = new Budget(room, measure, [...input.given, ...input.beside.flatMap(namesOf)]);
  const handoffs = new HandoffLines(input.handoffs);
  budget.take(top, ALLOWANCE.state);
  const task = budget.lines.find((line) => line === top[0])?.fact;
  const logLines = (items: Item[], ownHeading?: string): Line[] =>
    items.map((item) => {
      const { place = 0, heading = '' } = places.get(item) ?? {};
      return logLine(item, ownHeading ?? heading, place, viewpoint, task);
    });
  budget.take(openWorkLines(rankOpenWork(open, viewpoint), viewpoint), ALLOWANCE.openWork);
  const forOwn = budget.take(logLines(own, OWN_SESSION), ALLOWANCE.ownSession);
  handoffs.addFirst(budget, ALLOWANCE.handoffs);
  takeLongMemory(budget, input, budget.room - Math.max(0, LOG_RESERVE - forOwn));
  budget.take(logLines(ranked));
  takeLongMemory(budget, input);
  budget.take(handoffs.rest);

  const given = [...input.beside, ...budget.lines].map(({ key }) => key);
  const hasMemory =
    recent.length + long.length + input.personal.length + input.handoffs.length + input.prose.length > 0;
  if (given.length === 0 || (!hasMemory && !input.work?.checks.length)) {
    return { text: '', notice: '', given: [], leftOut: 0 };
  }
  const body = budget.render([STOPPED, OWN_SESSION, HANDOFFS, ...LONG_HEADINGS, ...dayHeadings]);
  return {
    text: frame(viewpoint.today, `${body}${footer(budget.leftOut, handoffs.unnamed(budget, input.given), input)}`),
    notice: noticeOf(input, recent.at(-1)?.date, open.length),
    given,
    leftOut: budget.leftOut,
  };
}

const isPending = (item: Item): boolean => item.section === 'pending';

/** Without what is over, said elsewhere or only of passing interest. `items` stand, and are oldest first. */
function worthShowing(items: readonly Item[], { work, recent, session: own }: BriefingInput): Item[] {
  const last = items.findLast(({ section, scripted }) => section === 'done' && !scripted) ?? items.at(-1);
  const corrected = new Set(recent.flatMap(({ id, replacedBy }) => (replacedBy ? turnOf(id) : [])));
  const failing = new Set(items.flatMap(({ kind, ref }) => (kind === 'check' ? [ref] : [])));
  const polls = items.filter(({ scripted, id, files }) => scripted && id.endsWith('.0') && !files);
  const lastPolls = new Set(new Map(polls.map((item) => [requestOf(item).replace(/\d+/g, ''), item])).values());
  const repeated = new Set(polls.flatMap((item) => (lastPolls.has(item) ? [] : turnOf(item.id))));
  return items.filter((item) => {
    const { id, kind, ref, session } = item;
    if (repeated.has(turnOf(id)) && !isLasting(item)) return false;
    if (kind === 'check') return !work?.checks.some(({ turn, passed }) => !passed && id.startsWith(turn));
    const isLatest = session === last?.session || session === own;
    if (kind === 'failure') return ref ? failing.has(ref) : isLatest || !item.text.includes('; passed ');
    return kind !== 'excerpt' || (isLatest && item.weight !== 1 && !corrected.has(turnOf(id)));
  });
}

/** The rest stays under long memory, with its marks. */
const rankOpenWork = (open: readonly Item[], viewpoint: Viewpoint): Item[] =>
  rankRecent(open.filter((item) => isNear(item, viewpoint)).sort(byTime), viewpoint);

function footer(leftOut: number, unnamed: number, { program, folder }: BriefingInput): string {
  const omitted =
    leftOut > 0 ? `Left out: ${count(leftOut, 'item')} and any older days.` : 'Any older days are left out.';
  const handoffs =
    unnamed > 0 ? ` Not named: ${count(unnamed, 'more active handoff')}; see \`${program} handoff list\`.` : '';
  return `\n\n${omitted}${handoffs} All of it is in ${inert(folder)}/. You may run \`${program} search <words>\`, \`show <id>\` and \`open\` at the project's root without asking.`;
}

function noticeOf({ work, viewpoint, handoffs }: BriefingInput, lastDay: string | undefined, open: number): string {
  const date = work?.at ? stampOf(work.at).date : lastDay;
  const failing = work?.checks.filter(({ passed }) => !passed).length ?? 0;
  const parts = [
    date ? `${spokenDay(date, viewpoint.today)}${work?.branch ? ` on ${inert(work.branch)}` : ''}` : 'memory loaded',
    open > 0 && `${open} open`,
    failing > 0 && count(failing, 'failing check'),
    handoffs.length > 0 && count(handoffs.length, 'handoff'),
  ];
  return `Carryover: ${parts.filter(Boolean).join(', ')}`;
}

/** "Not committed" was true when it was written. It is shown only while the state of the work bears it out. */
function withoutOldMarks(items: readonly Item[], { work, commit }: Situation): Item[] {
  const uncommitted = stillUncommitted(work, commit);
  const lastCommit = items.findLastIndex((item) => item.commit && item.branch === work?.branch);
  return items.map((item, index) =>
    !item.files ||
    (index >= lastCommit && item.branch === work?.branch && item.files.some((file) => uncommitted.includes(file)))
      ? item
      : { ...item, text: alreadyRedacted(item.text.replace(NOT_COMMITTED, '')) },
  );
}
