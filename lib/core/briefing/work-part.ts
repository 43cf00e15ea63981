// The briefing's second part, where work stopped: the state of the repository, open work, handoffs, and the exchange.
import { headlineOf, isAside, statesTask } from '../diary/exchange.ts';
import { type Item, statusOf, turnOf } from '../format/item.ts';
import { recentSessions, type Session } from '../store/sessions.ts';
import { readTasks } from '../store/tasks.ts';
import { cut, oneLine } from '../text/cut.ts';
import { shortHash } from '../text/hash.ts';
import { daysBetween, stampOf, weekdayOf } from '../text/time.ts';
import { exchangeLines, MOST_TURNS, type TurnSaid, turnsOf } from './exchange-lines.ts';
import { leadSession } from './lead-session.ts';
import type { Present } from './present.ts';
import { CURRENT_DAYS, describeState } from './state.ts';
import { describeItem, escapeForPrompt, isTeammates, type Line, linesWithin, marksOf } from './wording.ts';

/** The most that each section may take before the exchange has its turn. */
const ALLOWANCE = {
  state: 1500,
  openWork: 1100,
  handoffs: 1400,
  page: 4000,
  loose: 1000,
  sessions: 450,
  laterSessions: 1500,
};
const WITHOUT_SESSION = /^[-*+•] (?!.* (?:session|fact)=)/gm;
const SESSIONS_NAMED = 3;
const OPEN_LINE_LIMIT = 400;
const HANDOFFS_WITH_FINDINGS = 3;

export interface ActiveHandoff {
  /** Names it by description, status, revision count and path. */
  line: string;
  /** What it has found, the most valuable first. */
  findings: string[];
}

export interface WorkInput {
  present: Present;
  /** Where the session starts, from the project's root. */
  folder: string;
  open: readonly Item[];
  /** The most relevant first. */
  handoffs: readonly ActiveHandoff[];
  /** Lines of the page that the session has no other way to get. */
  page: readonly Line[];
  /** The keys of what the session has been given. */
  given: readonly string[];
  /** A resumed session still has its own exchange. */
  isResumed: boolean;
  room: number;
  measure(text: string): number;
}

export interface WorkPart {
  body: string;
  given: string[];
  lead?: Session;
  /** What the lead session was asked to do. */
  task?: string;
  /** How many open items, handoffs and lines of the page did not fit. */
  leftOut: { open: number; handoffs: number; page: number };
}

const bullet = (text: string, key = shortHash(text, 10)): Line => ({
  key,
  text: `- ${escapeForPrompt(oneLine(text))}`,
});

/** Sections of whole lines within a budget, with nothing that the session has had. */
class Sections {
  readonly given: Set<string>;
  room: number;
  private readonly texts: string[] = [];
  private readonly measure: (text: string) => number;

  constructor({ given, room, measure }: WorkInput) {
    this.given = new Set(given);
    this.room = room;
    this.measure = measure;
  }

  /** Of the lines that are new, those that fit. */
  fitting(heading: string, lines: readonly Line[], allowance: number): Line[] {
    const room = Math.min(allowance, this.room) - this.measure(`\n## ${heading}\n`);
    return linesWithin(
      lines.filter(({ key }) => !this.given.has(key)),
      room,
      this.measure,
    );
  }

  /** Sections are shown by `place`, and otherwise in the order of adding. */
  add(heading: string, lines: readonly Line[], allowance: number, place: number): void {
    const fitting = this.fitting(heading, lines, allowance);
    if (fitting.length === 0) return;
    const text = `\n## ${escapeForPrompt(heading)}\n${fitting.map((line) => `${line.text}\n`).join('')}`;
    this.texts[place] = (this.texts[place] ?? '') + text;
    this.room -= this.measure(text);
    for (const { key } of fitting) this.given.add(key);
  }

  missing(lines: readonly Line[]): number {
    return lines.filter(({ key }) => !this.given.has(key)).length;
  }

  toString(): string {
    return this.texts.join('');
  }
}

/** The curator's wording of the task. Where it stood holds only until the session's next turn. */
function taskLines({ store }: Present, lead: Session | undefined): { lines: Line[]; task?: string } {
  const worded = lead && readTasks(store.folder).find(({ session }) => session === lead.id);
  if (!lead || !worded?.task || daysBetween(lead.last.date, store.today) > CURRENT_DAYS) return { lines: [] };
  const state = worded.state && worded.turn === turnOf(lead.last.id) ? [bullet(`Where it stood: ${worded.state}`)] : [];
  return { lines: [bullet(`The task: ${worded.task}`), ...state], task: worded.task };
}

/** One's own work on this branch first, and the latest first. A failing check is in the state already. */
function openLines({ open, present: { viewpoint, work } }: WorkInput): Line[] {
  const isInState = ({ kind, id }: Item): boolean =>
    kind === 'check' && !!work?.checks.some(({ turn }) => turn === turnOf(id));
  const isFar = (item: Item): number => Number(marksOf({ ...item, by: 'agent' }, viewpoint) !== '');
  const items = open
    .filter((item) => !isInState(item))
    .reverse()
    .sort((a, b) => isFar(a) - isFar(b));
  return items.map((item) => bullet(describeItem(item, viewpoint, OPEN_LINE_LIMIT), item.id));
}

/** Each by name as far as that goes, then the findings of the most relevant, each below its name. */
function addHandoffs(sections: Sections, handoffs: readonly ActiveHandoff[]): Line[] {
  const heading = 'Active handoffs (read the file before working on its topic)';
  const names = handoffs.map(({ line }) => bullet(line));
  const findings = handoffs.map(({ findings }, index) =>
    index < HANDOFFS_WITH_FINDINGS
      ? findings.map((text) => ({ key: shortHash(text, 10), text: `  ${bullet(text).text}` }))
      : [],
  );
  const named = sections.fitting(heading, names, ALLOWANCE.handoffs * 0.6);
  const wanted = [...named, ...findings.filter((_, index) => named.includes(names[index] as Line)).flat(), ...names];
  const fitting = sections.fitting(heading, [...new Set(wanted)], ALLOWANCE.handoffs);
  const inOrder = names.flatMap((name, index) => [name, ...(findings[index] ?? [])]);
  sections.add(
    heading,
    inOrder.filter((line) => fitting.includes(line)),
    ALLOWANCE.handoffs,
    2,
  );
  return names;
}

/** What belongs to no session: lines that a person typed into these days, and what commands logged. */
function looseLines({ store, viewpoint }: Present, dates: readonly string[]): Line[] {
  const lines = [...new Set(dates)].flatMap(
    (date) => store.dayIfReadable(date)?.matching(WITHOUT_SESSION, undefined, 30) ?? [],
  );
  const loose = store
    .shown(lines)
    .filter((line) => !line.session && !line.isFact && statusOf(line, store.today) === 'current');
  return loose.map((line) => bullet(describeItem(line, viewpoint, OPEN_LINE_LIMIT), line.id));
}

function sessionLine({ opening, last }: Session, { store, viewpoint }: Present): Line[] {
  const [first, latest] = store.shown([opening, last]);
  if (!first || !latest || first.replacedBy || latest.replacedBy) return [];
  const words = `${cut(headlineOf(first).request, 60)} → ${cut(headlineOf(isAside(latest) ? first : latest).outcome.replaceAll('**', ''), 60)}`;
  return [bullet(`${last.date} ${marksOf(last, viewpoint)}${words} (${turnOf(last.id)})`, last.id)];
}

function addExchange(
  sections: Sections,
  input: WorkInput,
  session: Session,
  turns: TurnSaid[],
  room: number,
  place: number,
): void {
  const { viewpoint } = input.present;
  const unseen = turns.filter(({ entry }) => !sections.given.has(entry.id));
  const date = unseen[0]?.entry.date;
  if (!date) return;
  const name =
    session.id === viewpoint.session ? 'This session so far' : session.last.scripted ? 'Scripted run' : 'Session';
  const heading =
    `${name}, ${weekdayOf(date)} ${date} ${marksOf(session.last, { ...viewpoint, session: undefined })}`.trim();
  const total = unseen.length < turns.length || turns.length < MOST_TURNS ? unseen.length : session.count();
  sections.add(
    heading,
    exchangeLines(unseen, room - input.measure(`\n## ${heading}\n`), input.measure, total),
    room,
    place,
  );
  for (const { entry, ids } of unseen) if (sections.given.has(entry.id)) for (const id of ids) sections.given.add(id);
}

export function workPart(input: WorkInput): WorkPart {
  const { present, isResumed } = input;
  const { store, work, viewpoint } = present;
  const all = recentSessions(store, SESSIONS_NAMED + 1, work?.at ? stampOf(work.at).date : undefined);
  const sessions = all.filter(({ id }) => !isResumed || id !== viewpoint.session);
  const lead = leadSession(sessions, present, input.folder);
  const turns = lead ? turnsOf(lead, store) : [];
  const others = sessions
    .filter((session) => session !== lead)
    .sort((a, b) => Number(!!a.last.scripted) - Number(!!b.last.scripted));
  const worded = taskLines(present, lead);
  const latest = sessions.find(({ last }) => !last.scripted && !isTeammates(last, viewpoint))?.last;
  const isLater = work?.at && latest?.branch && latest.branch !== work.branch && latest.date > stampOf(work.at).date;
  const state = [
    ...describeState(
      present,
      turns.flatMap(({ entry }) => entry.commit ?? []),
    ),
    ...(isLater ? [`Later work, up to ${latest.date}, was on another branch, ${latest.branch}.`] : []),
  ];
  const open = openLines(input);

  const sections = new Sections(input);
  sections.add('Where work stopped', [...worded.lines, ...state.map((text) => bullet(text))], ALLOWANCE.state, 0);
  sections.add('Open work', open, ALLOWANCE.openWork, 1);
  const handoffs = addHandoffs(sections, input.handoffs);
  sections.add('Long memory, continued', input.page, ALLOWANCE.page, 3);
  const [latestDate = store.today] = store.latestDates();
  sections.add('Also logged', looseLines(present, [lead?.last.date ?? latestDate, latestDate]), ALLOWANCE.loose, 6);
  const sameDay = others
    .filter(({ last }) => !last.scripted && last.date >= (lead?.last.date ?? ''))
    .slice(0, SESSIONS_NAMED);
  const named = others.slice(0, SESSIONS_NAMED).flatMap((session) => sessionLine(session, present));
  const forLines = Math.min(ALLOWANCE.sessions, input.measure(named.map(({ text }) => `${text}\n`).join('')) + 30);
  const forLater = sameDay.some((session) => sessions.indexOf(session) < sessions.indexOf(lead as Session))
    ? ALLOWANCE.laterSessions
    : 0;
  if (lead)
    addExchange(sections, input, lead, turns, sections.room - Math.min(forLines + forLater, sections.room / 4), 4);
  for (const session of sameDay) {
    const room = sections.room - forLines;
    if (room > ALLOWANCE.sessions) addExchange(sections, input, session, turnsOf(session, store), room, 5);
  }
  sections.add('Other recent sessions', named, sections.room, 7);

  const request = turns[0] && headlineOf(turns[0].entry).request;
  return {
    body: sections.toString(),
    given: [...sections.given].slice(new Set(input.given).size),
    lead,
    task: worded.task ?? (request && statesTask(request) ? request : undefined),
    leftOut: { open: sections.missing(open), handoffs: sections.missing(handoffs), page: sections.missing(input.page) },
  };
}
