// The briefing's second part: where work stopped. It also takes whatever of long memory the session has not been given.
import type { Item } from '../memory/item.ts';
import type { Resolved } from '../memory/resolve.ts';
import { NOT_COMMITTED } from '../memory/timeline.ts';
import { alreadyRedacted } from '../redact/redact.ts';
import { count } from '../text/cut.ts';
import { byTime, spokenDay, stampOf, weekdayOf } from '../text/time.ts';
import { Budget, type Line, namesOf } from './budget.ts';
import { type ActiveHandoff, HANDOFFS, HandoffLines } from './handoffs.ts';
import { logLine } from './item-lines.ts';
import { LONG_HEADINGS, type LongInput, takeLongMemory } from './long-part.ts';
import { isNear, rankRecent } from './rank.ts';
import { openWorkLines, type Situation, STOPPED, stateLines } from './stopped.ts';
import { BRIEFING_LIMIT, frame, inert, type Viewpoint } from './wording.ts';

/** Kept for the daily logs when long memory has to fit in the same part. */
const LOG_RESERVE = 3500;
const ALLOWANCE = { state: 1700, openWork: 1100, ownSession: 4500, handoffs: 1000 };

const OWN_SESSION = 'Earlier in this session';
const dayHeading = (date: string): string => `Log of ${weekdayOf(date)} ${date}`;

export interface BriefingInput extends Situation, LongInput, Pick<Resolved, 'stands' | 'isOutdated'> {
  /** The most relevant first. */
  handoffs: ActiveHandoff[];
  /** Of the latest days. */
  recent: Item[];
  /** The session whose own items come first, as the log names it. */
  compactedSession?: string;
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
  const isShown = (item: Item): boolean => stands(item) && !isShownAsCheck(item, input);
  const recent = withCommitsSince(input.recent.filter(isShown).sort(byTime));
  const dates = [...new Set(recent.map(({ date }) => date))].sort().reverse();
  const open = [...new Map([...long, ...recent].map((item) => [item.id, item])).values()].filter(isPending);
  const ranked = rankRecent(recent, viewpoint);
  const own = ranked.filter(({ session }) => session && session === input.compactedSession);
  const places = new Map(recent.map((item, place) => [item, place]));
  const dayHeadings = new Map(dates.map((date) => [date, dayHeading(date)]));
  const logLines = (items: Item[], heading?: string): Line[] =>
    items.map((item) =>
      logLine(
        item,
        heading ?? dayHeadings.get(item.date) ?? '',
        places.get(item) ?? 0,
        viewpoint,
        input.work?.goals[0]?.request,
      ),
    );

  const room = BRIEFING_LIMIT - measure(frame(viewpoint.today, footer(99_999, input.handoffs.length, input)));
  const budget = new Budget(room, measure, [...input.given, ...input.beside.flatMap(namesOf)]);
  const handoffs = new HandoffLines(input.handoffs);
  budget.take(stateLines(input, isOutdated), ALLOWANCE.state);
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
  const body = budget.render([STOPPED, OWN_SESSION, HANDOFFS, ...LONG_HEADINGS, ...dayHeadings.values()]);
  return {
    text: frame(viewpoint.today, `${body}${footer(budget.leftOut, handoffs.unnamed(budget, input.given), input)}`),
    notice: noticeOf(input, dates[0], open.length),
    given,
    leftOut: budget.leftOut,
  };
}

const isPending = (item: Item): boolean => item.section === 'pending';

const isShownAsCheck = (item: Item, { work }: BriefingInput): boolean =>
  item.kind === 'check' && !!work?.checks.some(({ turn, passed }) => !passed && item.id.startsWith(turn));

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

/** "Not committed" was true when it was written, and stops being so at the branch's next commit. `items` are oldest first. */
function withCommitsSince(items: readonly Item[]): Item[] {
  const lastCommit = new Map<string | undefined, number>();
  items.forEach(({ commit, branch }, index) => {
    if (commit) lastCommit.set(branch, index);
  });
  return items.map((item, index) =>
    item.files && index < (lastCommit.get(item.branch) ?? -1)
      ? { ...item, text: alreadyRedacted(item.text.replace(NOT_COMMITTED, '')) }
      : item,
  );
}
