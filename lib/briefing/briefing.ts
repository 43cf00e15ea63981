// The one builder behind SessionStart, /reload-memory and `carryover reload`.
import { type Item, isPersons } from '../memory/item.ts';
import { LONG_LAYOUT } from '../memory/long-memory.ts';
import { SURE_WEIGHT, weightOf } from '../memory/value.ts';
import { count } from '../text/cut.ts';
import { byTime, spokenDay, stampOf, weekdayOf } from '../text/time.ts';
import { currentAmong, withCommitsSince } from './current.ts';
import { type ActiveHandoff, HANDOFFS, HandoffLines } from './handoffs.ts';
import { lastingLines, logLine, longHeading, plainLines } from './item-lines.ts';
import { frame, inert, type Viewpoint } from './lines.ts';
import { isNear, rankRecent } from './rank.ts';
import { type Line, Sheet } from './sheet.ts';
import { openWorkLines, type Situation, STOPPED, stateLines } from './stopped.ts';

export const BRIEFING_LIMIT = 9500;
/** Kept for the daily logs, however full long memory is. */
const LOG_RESERVE = 3500;
/** Kept for older facts, however long the last day is. */
const OLDER_FACTS = 400;
/** About what the headings over the last day's items use. */
const HEADINGS = 150;
const ALLOWANCE = { state: 1700, openWork: 1100, ownSession: 4500, handoffs: 1000, personal: 900 };

const OWN_SESSION = 'Earlier in this session';
const PERSONAL = "The user's notes for all projects";
const PROSE = 'Long memory: written by hand';
const dayHeading = (date: string): string => `Log of ${weekdayOf(date)} ${date}`;

export interface Material extends Situation {
  viewpoint: Viewpoint;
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
  /** Where it finds the memory. */
  folder: string;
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
  const { viewpoint, measure } = material;
  const { holds, isOutdated } = currentAmong([...material.recent, ...material.long], viewpoint.today);
  const isShown = (item: Item): boolean => holds(item) && !isShownAsCheck(item, material);
  const recent = withCommitsSince(material.recent.filter(isShown).sort(byTime));
  const dates = [...new Set(recent.map(({ date }) => date))].sort().reverse();
  const long = material.long.filter((item) => isShown(item) && !(item.kind === 'day' && dates.includes(item.date)));
  const open = [...new Map([...long, ...recent].map((item) => [item.id, item])).values()].filter(isPending);
  const ranked = rankRecent(recent, viewpoint);
  const own = ranked.filter(({ session }) => session && session === material.compactedSession);
  const places = new Map(recent.map((item, place) => [item, place]));
  const dayHeadings = new Map(dates.map((date) => [date, dayHeading(date)]));
  const logLines = (items: Item[], heading?: string): Line[] =>
    items.map((item) =>
      logLine(
        item,
        heading ?? dayHeadings.get(item.date) ?? '',
        places.get(item) ?? 0,
        viewpoint,
        material.work?.goals[0]?.request,
      ),
    );

  const budget = BRIEFING_LIMIT - measure(frame(viewpoint.today, footer(99_999, material.handoffs.length, material)));
  const sheet = new Sheet(budget, measure, material.given);
  sheet.take(stateLines(material, isOutdated), ALLOWANCE.state);
  sheet.take(openWorkLines(rankOpenWork(open, viewpoint), viewpoint), ALLOWANCE.openWork);
  const forOwn = sheet.take(logLines(own, OWN_SESSION), ALLOWANCE.ownSession);
  const handoffs = new HandoffLines(material.handoffs);
  handoffs.addFirst(sheet, ALLOWANCE.handoffs);
  const personal = lastingLines(material.personal, viewpoint, PERSONAL);
  sheet.take(personal, ALLOWANCE.personal);
  const prose = plainLines(material.prose, PROSE);
  const lasting = lastingLines(long, viewpoint);
  const lastingOf = (isWanted: (item: Item) => boolean): Line[] => {
    const ids = new Set(long.filter(isWanted).map(({ id }) => id));
    return lasting.filter(({ key }) => ids.has(key));
  };
  const log = logLines(ranked);
  const outsideReserve = (): number => sheet.room - Math.max(0, LOG_RESERVE - forOwn);
  sheet.take([...prose, ...lastingOf(isVouchedFor)], outsideReserve());
  const lastDay = sheet.costOfAll(
    log.filter((_, index) => ranked[index]?.date === dates[0]),
    sheet.room,
  );
  const isOlder = ({ date }: Item): boolean => date !== dates[0];
  const forSure = sheet.take(
    lastingOf((item) => isOlder(item) && weightOf(item) >= SURE_WEIGHT && isNear(item, viewpoint)),
    outsideReserve(),
  );
  // The rules' lesser finds give way to a long last day.
  sheet.take(
    lastingOf(isOlder),
    Math.min(outsideReserve(), Math.max(OLDER_FACTS - forSure, sheet.room - lastDay - HEADINGS)),
  );
  sheet.take(
    lastingOf((item) => !isOlder(item)),
    outsideReserve(),
  );
  sheet.take(log);
  sheet.take([...prose, ...lasting, ...handoffs.rest, ...personal]);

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
    ...dayHeadings.values(),
  ]);
  return {
    text: frame(viewpoint.today, `${body}${footer(sheet.leftOut, handoffs.unnamed(sheet, material.given), material)}`),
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

/** The rest stays under long memory, with its marks. */
const rankOpenWork = (open: readonly Item[], viewpoint: Viewpoint): Item[] =>
  rankRecent(open.filter((item) => isNear(item, viewpoint)).sort(byTime), viewpoint);

function footer(leftOut: number, unnamed: number, { program, folder }: Material): string {
  const omitted =
    leftOut > 0 ? `Left out: ${count(leftOut, 'item')} and any older days.` : 'Any older days are left out.';
  const handoffs =
    unnamed > 0 ? ` Not named: ${count(unnamed, 'more active handoff')}; see \`${program} handoff list\`.` : '';
  return `\n\n${omitted}${handoffs} All of it is in ${inert(folder)}/; to search it, run \`${program} search <words>\` at the project's root.`;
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
