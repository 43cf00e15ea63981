// The briefing's second part, where work stopped: the state of the repository, open work, handoffs, and the exchange.
import { headlineOf, isAside, statesTask } from '#diary';
import { type Item, statusOf, TRUNKS, turnOf } from '#format';
import { readTasks, recentSessions, type Session } from '#store';
import { cut, daysBetween, oneLine, shortHash, stampOf, unique, weekdayOf } from '#text';
import { exchangeLines, MOST_TURNS, type TurnSaid, turnsOf } from './exchange-lines.ts';
import { CURRENT_DAYS, describeState, type Present } from './present.ts';
import { describeItem, escapeForPrompt, isTeammates, type Line, linesWithin, marksOf } from './wording.ts';

/** The most that each section may take before the exchange has its turn. */
const ALLOWANCE = { state: 1500, open: 1100, handoffs: 1400, page: 4000, loose: 1000, named: 450, later: 1500 };
const WITHOUT_SESSION = /^[-*+•] (?!.* (?:session|fact)=)/gm;
const OTHER_SESSIONS = 3;
const LINE_LIMIT = 400;

/** A session that changed nothing is more than an aside if it has a few turns, or a long last reply. */
const didRealWork = (session: Session): boolean =>
  (session.last.body?.length ?? 0) >= 1000 || session.hasChanges || session.count() >= 3;

/** `line` names it by description, status and path. `findings` has the most valuable first. */
export type ActiveHandoff = { line: string; findings: string[] };

const bullet = (text: string, key = shortHash(text, 10)) => ({ key, text: `- ${escapeForPrompt(oneLine(text))}` });

/** Sections of whole lines within `room`, with nothing that the session has been `given`. */
export class WorkPart {
  text = '';
  /** The session that the briefing goes on from, and what it was asked to do. */
  lead?: Session;
  task?: string;
  private sessions: Session[];
  private turns: TurnSaid[] = [];

  constructor(
    private readonly present: Present,
    readonly given: Set<string>,
    private room: number,
    private readonly measure: (text: string) => number,
  ) {
    const { store, work } = present;
    this.sessions = recentSessions(store, OTHER_SESSIONS + 1, work?.at ? stampOf(work.at).date : undefined);
  }

  /** The latest of the sessions that come closest. A resumed session still has its own exchange. */
  chooseLead(folder: string | undefined, isResumed: boolean): void {
    const { head, viewpoint, store } = this.present;
    if (isResumed) this.sessions = this.sessions.filter(({ id }) => id !== viewpoint.session);
    const latest = (this.latestOwn ?? this.sessions[0]?.last)?.date ?? '';
    const wishes: ((session: Session) => boolean)[] = [
      ({ id }) => id === viewpoint.session,
      ({ last }) => !last.scripted,
      ({ last }) => !isTeammates(last, viewpoint),
      ({ last }) => daysBetween(last.date, latest) <= CURRENT_DAYS,
      ({ last }) => last.branch === head.branch || TRUNKS.includes(head.branch ?? ''),
      ({ last }) => !last.branch || !viewpoint.branchNote?.(last.branch),
      (session) => !folder || session.touches(folder),
      didRealWork,
    ];
    [this.lead] = wishes.reduce((left, wish) => (left.some(wish) ? left.filter(wish) : left), this.sessions);
    this.turns = this.lead ? turnsOf(this.lead, store) : [];
  }

  addState(): void {
    const { lead, turns, latestOwn, present } = this;
    const { store, work } = present;
    const isCurrent = lead && daysBetween(lead.last.date, store.today) <= CURRENT_DAYS;
    const worded = isCurrent ? readTasks(store.folder).find(({ session }) => session === lead.id) : undefined;
    const request = turns[0] && headlineOf(turns[0].entry).request;
    this.task = worded?.task || (request && statesTask(request) ? request : undefined);
    const commits = turns.flatMap(({ entry }) => entry.commit ?? []);
    const isElsewhere = work?.at && latestOwn?.branch && latestOwn.branch !== work.branch;
    const isLater = isElsewhere && latestOwn.date > stampOf(work.at).date;
    const sentences = [
      worded?.task && `The task: ${worded.task}`,
      // Where it stood holds only until the session's next turn.
      worded?.state && lead?.last.id.startsWith(worded.turn) && `Where it stood: ${worded.state}`,
      ...describeState(present, commits),
      isLater && `Later work, up to ${latestOwn.date}, was on another branch, ${latestOwn.branch}.`,
    ];
    const lines = sentences.flatMap((text) => (text ? bullet(text) : []));
    this.add('Where work stopped', lines, ALLOWANCE.state);
  }

  /** One's own work on this branch first, and the latest first. Returns how many items did not fit. */
  addOpenWork(open: readonly Item[]): number {
    const { viewpoint, work } = this.present;
    const inState = work?.checks.map(({ turn }) => turn) ?? [];
    const items = open.filter(({ kind, id }) => kind !== 'check' || !inState.includes(turnOf(id))).reverse();
    const isFar = (item: Item): number => Number(marksOf({ ...item, by: 'agent' }, viewpoint) !== '');
    return this.add('Open work', this.itemLines(items.sort((a, b) => isFar(a) - isFar(b))), ALLOWANCE.open);
  }

  /** Each by name as far as that goes, then the findings of the most relevant. Returns how many are not named. */
  addHandoffs(handoffs: readonly ActiveHandoff[]): number {
    const heading = 'Active handoffs (read the file before working on its topic)';
    const below = (text: string): Line => ({ ...bullet(text), text: `  ${bullet(text).text}` });
    const groups = handoffs.map(({ line, findings }) => [bullet(line), ...findings.map(below)]);
    const names = groups.flatMap((group) => group.slice(0, 1));
    const named = this.fitting(heading, names, ALLOWANCE.handoffs * 0.6);
    const wanted = [...named, ...groups.filter(([name]) => named.includes(name as Line)).flat(), ...names];
    const fitting = new Set(this.fitting(heading, unique(wanted), ALLOWANCE.handoffs));
    const shown = groups.flat().filter((line) => fitting.has(line));
    this.add(heading, shown, ALLOWANCE.handoffs);
    return names.filter(({ key }) => !this.given.has(key)).length;
  }

  /** Lines of the page that the session has no other way to get. Returns how many did not fit. */
  addPage(lines: readonly Line[]): number {
    return this.add('Long memory, continued', lines, ALLOWANCE.page);
  }

  /** What belongs to no session: lines that a person typed into the latest days, and what commands logged. */
  addLooseLines(): void {
    const { store } = this.present;
    const [latest = store.today] = store.latestDates();
    const days = unique([this.lead?.last.date ?? latest, latest]).map((date) => store.dayIfReadable(date));
    const lines = store.shown(days.flatMap((day) => day?.matching(WITHOUT_SESSION, undefined, 30) ?? []));
    const loose = lines.filter((line) => !line.session && !line.isFact && statusOf(line, store.today) === 'current');
    this.add('Also logged', this.itemLines(loose), ALLOWANCE.loose);
  }

  /** The lead's exchange, those of its day and later as far as they fit, and a line for each of the others. */
  addSessions(): void {
    const { lead, sessions } = this;
    if (!lead) return;
    const byPeople = sessions.filter((session) => session !== lead && !session.last.scripted);
    const others = unique([...byPeople, ...sessions])
      .filter((each) => each !== lead)
      .slice(0, OTHER_SESSIONS);
    const named = others.flatMap((session) => this.sessionLine(session));
    const forNames = Math.min(ALLOWANCE.named, this.measure(named.map(({ text }) => text).join('\n')) + 30);
    const hasLater = byPeople.some((session) => sessions.indexOf(session) < sessions.indexOf(lead));
    this.addExchange(lead, this.turns, Math.min(forNames + (hasLater ? ALLOWANCE.later : 0), this.room / 4));
    for (const session of others) {
      const isNear = byPeople.includes(session) && session.last.date >= lead.last.date;
      if (isNear && this.room > 2 * ALLOWANCE.named)
        this.addExchange(session, turnsOf(session, this.present.store), forNames);
    }
    this.add('Other recent sessions', named, this.room);
  }

  private get latestOwn(): Item | undefined {
    return this.sessions.find(({ last }) => !last.scripted && !isTeammates(last, this.present.viewpoint))?.last;
  }

  private itemLines(items: readonly Item[]): Line[] {
    return items.map((item) => bullet(describeItem(item, this.present.viewpoint, LINE_LIMIT), item.id));
  }

  private sessionLine({ opening, last }: Session): Line[] {
    const [first, latest] = this.present.store.shown([opening, last]);
    if (!first || !latest || first.replacedBy || latest.replacedBy) return [];
    const outcome = headlineOf(isAside(latest) ? first : latest).outcome.replaceAll('**', '');
    const words = `${cut(headlineOf(first).request, 60)} → ${cut(outcome, 60)}`;
    return [bullet(`${last.date} ${marksOf(last, this.present.viewpoint)}${words} (${turnOf(last.id)})`, last.id)];
  }

  private addExchange(session: Session, turns: readonly TurnSaid[], reserve: number): void {
    const { viewpoint } = this.present;
    const unseen = turns.filter(({ entry }) => !this.given.has(entry.id));
    const date = unseen[0]?.entry.date;
    if (!date) return;
    const name = session.id === viewpoint.session ? 'This session' : session.last.scripted ? 'Scripted run' : 'Session';
    const heading = `${name}, ${weekdayOf(date)} ${date} ${marksOf(session.last, viewpoint)}`.trim();
    const room = this.room - reserve - this.measure(`\n## ${heading}\n`);
    const total = unseen.length < MOST_TURNS ? unseen.length : session.count();
    this.add(heading, exchangeLines(unseen, room, this.measure, total), this.room);
    for (const { entry, ids } of unseen) if (this.given.has(entry.id)) for (const id of ids) this.given.add(id);
  }

  /** Of the lines that are new, those that fit. */
  private fitting(heading: string, lines: readonly Line[], allowance: number): Line[] {
    const fresh = lines.filter(({ key }) => !this.given.has(key));
    return linesWithin(fresh, Math.min(allowance, this.room) - this.measure(`\n## ${heading}\n`), this.measure);
  }

  /** Returns how many of the lines the session is left without. */
  private add(heading: string, lines: readonly Line[], allowance: number): number {
    const fitting = this.fitting(heading, lines, allowance);
    const body = fitting.map(({ text }) => `${text}\n`).join('');
    const section = body && `\n## ${escapeForPrompt(heading)}\n${body}`;
    this.text += section;
    this.room -= this.measure(section);
    for (const { key } of fitting) this.given.add(key);
    return lines.filter(({ key }) => !this.given.has(key)).length;
  }
}
