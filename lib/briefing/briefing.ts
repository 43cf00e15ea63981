// The one builder behind SessionStart, /reload-memory and `carryover reload`.
import { type Item, isPersons, titleOf } from '../memory/item.ts';
import { headingFor, LONG_LAYOUT } from '../memory/long-memory.ts';
import { count } from '../text/cut.ts';
import { shortHash } from '../text/hash.ts';
import { byTime, spokenDay, stampOf, weekdayOf } from '../text/time.ts';
import { currentAmong, withCommitsSince } from './current.ts';
import { type ActiveHandoff, HANDOFFS, HandoffLines } from './handoffs.ts';
import { datedItem, describeItem, frame, inert, isOthers, type Viewpoint } from './lines.ts';
import { rankLasting, rankRecent } from './rank.ts';
import { type Line, Sheet } from './sheet.ts';
import { openWorkLines, type Situation, STOPPED, stateLines } from './stopped.ts';

export const BRIEFING_LIMIT = 9500;
/** Kept for the daily logs, however full long memory is. */
const LOG_RESERVE = 3500;
/** Kept for a long last day, at the cost of what the rules alone put into long memory. */
const LAST_DAY_RESERVE = 6800;
const ALLOWANCE = { state: 1700, openWork: 1100, ownSession: 4500, handoffs: 1000, personal: 900 };

const OWN_SESSION = 'Earlier in this session';
const PERSONAL = "The user's notes for all projects";
const PROSE = 'Long memory: written by hand';
const longHeading = (name: string): string => `Long memory: ${titleOf(name)}`;
const dayHeading = (date: string): string => `Log of ${weekdayOf(date)} ${date}`;

export interface Material extends Situation {
  viewpoint: Viewpoint;
  branch?: string;
  /** The most relevant first. */
  handoffs: ActiveHandoff[];
  long: Item[];
  /** What a person wrote into long memory outside its lists. */
  prose: string[];
  personal: Item[];
  /** Of the latest days. */
  recent: Item[];
  /** The session whose own items come first, as the log names it. */
  compactedSession?: string;
  /** Keys that the session still has from an earlier briefing. */
  given: readonly string[];
  /** How the agent can run Carryover. */
  program: string;
  measure(text: string): number;
}

export interface Briefing {
  /** Empty when there is nothing to hand back. */
  text: string;
  /** One line for the user. */
  notice: string;
  given: string[];
  leftOut: number;
}

export function buildBriefing(material: Material): Briefing {
  const { viewpoint, measure, program } = material;
  const { holds, isOutdated } = currentAmong([...material.recent, ...material.long], viewpoint.today);
  const isShown = (item: Item): boolean => holds(item) && !isShownAsCheck(item, material);
  const recent = withCommitsSince(material.recent.filter(isShown).sort(byTime));
  const dates = [...new Set(recent.map(({ date }) => date))].sort().reverse();
  const long = material.long.filter((item) => isShown(item) && !(item.kind === 'day' && dates.includes(item.date)));
  const open = [...new Map([...long, ...recent].map((item) => [item.id, item])).values()].filter(isPending);
  const ranked = rankRecent(recent, viewpoint);
  const own = ranked.filter(({ session }) => session && session === material.compactedSession);
  const logLines = (items: Item[], heading?: string): Line[] =>
    items.map((item) => logLine(item, heading ?? dayHeading(item.date), recent.indexOf(item), material));

  const budget = BRIEFING_LIMIT - measure(frame(viewpoint.today, footer(99_999, material.handoffs.length, program)));
  const sheet = new Sheet(budget, measure, material.given);
  sheet.take(stateLines(material, isOutdated), ALLOWANCE.state);
  sheet.take(openWorkLines(rankOpenWork(open, viewpoint), viewpoint), ALLOWANCE.openWork);
  const forOwn = sheet.take(logLines(own, OWN_SESSION), ALLOWANCE.ownSession);
  const handoffs = new HandoffLines(material.handoffs);
  handoffs.addFirst(sheet, ALLOWANCE.handoffs);
  sheet.take(lastingLines(material.personal, viewpoint, PERSONAL), ALLOWANCE.personal);
  const lasting = [...plainLines(material.prose, PROSE), ...lastingLines(long, viewpoint)];
  const lastDay = ranked.filter(({ date }) => date === dates[0]);
  const vouchedFor = [...plainLines(material.prose, PROSE), ...lastingLines(long.filter(isVouchedFor), viewpoint)];
  sheet.take(vouchedFor, sheet.room - Math.max(0, LOG_RESERVE - forOwn));
  const forLastDay = Math.min(LAST_DAY_RESERVE, sheet.costOfAll(logLines(lastDay)));
  sheet.take(lasting, sheet.room - Math.max(0, Math.max(LOG_RESERVE, forLastDay) - forOwn));
  sheet.take(logLines(ranked));
  sheet.take([...lasting, ...handoffs.rest, ...lastingLines(material.personal, viewpoint, PERSONAL)]);

  const hasMemory =
    recent.length + long.length + material.personal.length + material.handoffs.length + material.prose.length > 0;
  if (sheet.lines.length === 0 || (!hasMemory && !material.work?.checks.length)) {
    return { text: '', notice: '', given: [], leftOut: 0 };
  }
  const longHeadings = Object.keys(LONG_LAYOUT).map(longHeading);
  const body = sheet.render([
    STOPPED,
    OWN_SESSION,
    HANDOFFS,
    PERSONAL,
    PROSE,
    ...longHeadings,
    ...dates.map(dayHeading),
  ]);
  return {
    text: frame(viewpoint.today, `${body}${footer(sheet.leftOut, handoffs.unnamed(sheet, material.given), program)}`),
    notice: noticeOf(material, dates[0], open.length),
    given: sheet.lines.map(({ key }) => key),
    leftOut: sheet.leftOut,
  };
}

/** A person or the curator chose to keep it. */
const isVouchedFor = (item: Item): boolean =>
  !!item.pin || isPersons(item) || item.kind === 'note' || item.by === 'model';

const isPending = (item: Item): boolean => item.section === 'pending';

const isShownAsCheck = (item: Item, { work }: Material): boolean =>
  item.kind === 'check' && !!work?.checks.some(({ turn, passed }) => !passed && item.id.startsWith(turn));

/** One's own, on this branch. The rest stays under long memory, with its marks. */
function rankOpenWork(open: readonly Item[], viewpoint: Viewpoint): Item[] {
  const isNear = (item: Item): boolean =>
    !isOthers(item, viewpoint) && !item.scripted && !(item.branch && viewpoint.branchNote(item.branch));
  return rankRecent(open.filter(isNear).sort(byTime), viewpoint);
}

const plainLines = (texts: readonly string[], heading: string): Line[] =>
  texts.map((text, order) => ({ key: shortHash(text, 10), heading, order, text: inert(text) }));

function lastingLines(items: readonly Item[], viewpoint: Viewpoint, heading?: string): Line[] {
  return rankLasting(items, viewpoint).map((item) => ({
    key: item.id,
    heading: heading ?? longHeading(headingFor(item)),
    order: items.indexOf(item) + (isPending(item) && isOthers(item, viewpoint) ? items.length : 0),
    text: datedItem(item, viewpoint),
    fact: item.text,
    restates: item.restates,
  }));
}

function logLine(item: Item, heading: string, order: number, { viewpoint, work }: Material): Line {
  const request = `${work?.goals[0]?.request} →`;
  // The task's request stands at the top already.
  const shown = item.text.startsWith(request)
    ? { ...item, text: item.text.replace(request, 'The task above →') }
    : item;
  const text = `${item.time} ${titleOf(item.section)}: ${describeItem(shown as Item, viewpoint)}`.trim();
  return { key: item.id, heading, order, text, fact: item.text, restates: item.restates };
}

function footer(leftOut: number, unnamed: number, program: string): string {
  const omitted = leftOut > 0 ? `Left out: ${count(leftOut, 'item')} and older days.` : 'Older days are left out.';
  const handoffs =
    unnamed > 0 ? ` Not named: ${count(unnamed, 'more active handoff')}; see \`${program} handoff list\`.` : '';
  return `\n\n${omitted}${handoffs} All of it is in .memory/; to search it, run \`${program} search <words>\` at the project's root.`;
}

function noticeOf({ work, viewpoint, handoffs }: Material, lastDay: string | undefined, open: number): string {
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
