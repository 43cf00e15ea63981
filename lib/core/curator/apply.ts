// What a reply does to the facts. The model proposes, and these checks decide. The diary's entries are never touched.
import { isPersons, type NewFact } from '#facts';
import { OPEN_DAYS, turnOf } from '#format';
import { curatedIds, keepQueued, markCurated, type Project, type Transaction, writeTask } from '#store';
import { LOCAL } from '#system';
import { addDays, byTime, dedupeKey, Problem, shortHash, unique } from '#text';
import { asSentence, count, cut, listSome, oneLine } from '../text/cut.ts';
import { endedSchema, factSchema, type Proposal, parseReply, type Reply, SHAPE_FIX } from './reply.ts';
import { instructionLines, isRankable, type Known, knownFacts } from './request.ts';
import type { Asked } from './state.ts';
import { type DiaryTurn, foreignNumber, isQuoted, isTypedByUser, readTurn, spokenIn } from './turns.ts';

const FACT_LIMIT = 400;
/** This many lasting facts may always end, or nothing in a young memory could be corrected. */
const LEAST_LOSS = 3;
const ATTRIBUTION = /\s*\((?:user|agent|asked in \d+ sessions)\)(?=[.。]?$)/;
const NOT_USERS = "its quote is not in the user's own words";
const UNDO = 'To undo: `carryover drop <id>` what was kept, or `carryover note` what was ended.';
const SETTLE = 'It stands until you run `carryover drop <id>`, or `carryover note --replaces <id> <text>`.';

/** It is void if all that it proposed was refused. Then nothing has changed, and the turns go on waiting. */
export type Outcome = Pick<Changes, 'applied' | 'rejected'> & { kind: Asked['kind']; turns: number; isVoid: boolean };

/** Nobody's failure: the same turns can simply be asked about again. */
export class StaleReply extends Problem {}
/** The model answered, but not with anything that can be applied. */
export class RefusedReply extends Problem {}

export function assertNothingForgotten(store: Transaction, { forgettings }: Asked): void {
  if (store.ledger.byId('forgotten').size === forgettings && !store.folder.stat(LOCAL.forgetting)) return;
  const fix = 'Ask again, with `carryover curate` or `carryover curate --print`.';
  throw new StaleReply('Something was forgotten after the request was made, so its reply was discarded.', fix);
}

/** It takes the store's lock itself, and judges the reply by the memory as it is now. */
export function applyReply(project: Project, asked: Asked, answer: unknown): Outcome {
  const reply = parseReply(answer, asked.kind);
  return project.memory.transact((store) => {
    assertNothingForgotten(store, asked);
    const changes = new Changes(project, store, asked);
    const { applied, rejected, turns } = changes;
    if (asked.kind === 'write') changes.write(reply);
    else changes.choosePage(reply);
    changes.endAll();
    const isVoid = asked.kind === 'write' && applied.length === 0 && rejected.length > 0;
    if (!isVoid) {
      store.save({ always: true });
      changes.tell(reply);
      // A turn that has grown meanwhile has more to say.
      const read = asked.turns.filter(({ steps }, at) => turns[at]?.entry.steps === steps).map(({ turn }) => turn);
      markCurated(store.folder, read);
      keepQueued(store.folder, ({ turn }) => !read.includes(turn));
    }
    return { kind: asked.kind, turns: turns.length, applied, rejected, isVoid };
  });
}

export const describeOutcome = ({ kind, turns, applied, rejected }: Outcome): string[] => [
  `${kind === 'write' ? `Reviewed ${count(turns, 'turn')}` : 'Consolidated long memory'}: ${count(applied.length, 'change')} applied, ${rejected.length} rejected.`,
  ...applied.map(({ op, ids, id, text }) => `  ${op.padEnd(9)}${ids[0] ?? id} ${text}`),
  ...rejected.map(({ text, reason }) => `  rejected ${text && `${text} — `}${reason}`),
];

const claimOf = (text: string): string => text.replace(ATTRIBUTION, '');
const latestOf = (turns: readonly DiaryTurn[]): DiaryTurn['entry'] =>
  turns.map(({ entry }) => entry).reduce((latest, entry) => (byTime(entry, latest) >= 0 ? entry : latest));
const byHandle = <Value>(list: readonly (Value | undefined)[], letter: string, handles: readonly string[]): Value[] =>
  unique(handles.flatMap((handle) => list[Number(handle.toUpperCase().split(letter)[1]) - 1] ?? []));

/** A method that can refuse returns its reason. */
class Changes {
  /** `ids` are the known facts that a change ends or marks, and `id` is the fact that stands now. */
  readonly applied: { op: string; ids: string[]; id: string | null; text: string }[] = [];
  readonly rejected: { operation: number; text: string; reason: string }[] = [];
  /** By handle. One that has gone since the request was made leaves a gap. */
  readonly turns: (DiaryTurn | undefined)[] = [];
  private readonly known: Known[];
  private readonly instructions: string[];
  private readonly shown: (Known | undefined)[];
  private readonly endings = new Map<Known, { turn: string; successor?: string }>();

  constructor(
    private readonly project: Project,
    private readonly store: Transaction,
    asked: Asked,
  ) {
    this.known = knownFacts(project, store);
    this.instructions = instructionLines(project, store);
    this.shown = asked.facts.map((id) => this.known.find((fact) => fact.id === id));
    for (const turn of asked.turns) this.turns.push(readTurn(store, turn, this.turns));
  }

  /** Joining lines can bring a name and its value together, so it is redacted twice. */
  clean(text: unknown, limit = FACT_LIMIT) {
    return cut(this.store.redact(typeof text === 'string' ? oneLine(this.store.redact(text)) : ''), limit);
  }

  /** Each entry is checked alone, so that a malformed one costs only itself. */
  write({ facts, ended }: Reply): void {
    for (const [at, entry] of [...facts, ...ended].entries()) {
      const { data, error } = (at < facts.length ? factSchema : endedSchema).safeParse(entry);
      const flaw = `"${String(error?.issues[0]?.path[0])}" is missing or not valid`;
      const reason = !data ? flaw : 'fact' in data ? this.end(data.fact, data.from, data.quote) : this.keep(data);
      if (reason) this.rejected.push({ operation: at + 1, text: this.clean(entry.text ?? entry.fact), reason });
    }
  }

  private keep(proposal: Proposal): string | undefined {
    const { kind, scope, quote } = proposal;
    const turns = byHandle(this.turns, 'T', proposal.from);
    const text = claimOf(this.clean(proposal.text, Infinity));
    const isPersonal = scope === 'personal';
    // What holds in one project does not overturn what holds in all.
    const replaced = byHandle(this.shown, 'M', proposal.replaces).filter((old) => isPersonal || !old.isPersonal);
    const number = foreignNumber(text, turns, replaced.map((old) => claimOf(old.text)).join('\n'));
    const said = proposal.said === 'user' && isTypedByUser(quote, turns) ? 'user' : 'agent';
    if (!isQuoted(quote, spokenIn(turns))) return 'its quote is not in the turns cited';
    if (!text || text.length > FACT_LIMIT) return `its text is empty or over ${FACT_LIMIT} characters`;
    if (number) return `the turns cited do not mention ${number}`;
    if (said !== 'user' && (kind === 'habit' || isPersonal)) return NOT_USERS;

    const fact = this.toFact({ ...proposal, said, text }, turns, replaced);
    if (this.store.ledger.has('deleted', fact.id)) return 'it has been ended before';
    const isTwin = (old: Known): boolean => dedupeKey(claimOf(old.text)) === dedupeKey(text);
    const twins = knownFacts(this.project, this.store).filter(isTwin);
    // Each person's habits are counted apart.
    const isOwnHabit = (old: Known): boolean => old.kind === 'habit' && (!old.author || old.author === fact.author);
    const isAlike = (old: Known) => (kind === 'habit' ? isOwnHabit(old) || isPersons(old) : old.kind !== 'habit');
    const repeated = replaced.length > 0 ? [] : byHandle(this.shown, 'M', proposal.repeats);
    const same = [...twins, ...repeated].find((old) => isAlike(old) && (old.isPersonal || !isPersonal));
    if (!same) this.edit(isPersonal, (store) => store.addFact(fact));
    else if (!same.isLocked) this.edit(same.isPersonal, (store) => this.repeat(store, same.id, fact));
    const kept = same ?? fact;
    for (const old of replaced) if (old.id !== kept.id) this.planEnd(old, turns, quote, kept.id);
    this.applied.push({ op: same ? 'repeat' : 'add', ids: [], id: kept.id, text: kept.text });
    return undefined;
  }

  private end(fact: string, from: string[], quote: string): string | undefined {
    const [known] = byHandle(this.shown, 'M', [fact]);
    const turns = byHandle(this.turns, 'T', from);
    if (!known) return 'it names no fact that stands';
    return isQuoted(quote, spokenIn(turns)) ? this.planEnd(known, turns, quote) : 'its quote is not in the turn cited';
  }

  /** Ranks the facts, and merges those of one line into its first. */
  choosePage({ lines }: Reply): void {
    const facts = this.shown.flatMap((fact) => (fact && isRankable(fact) ? fact : []));
    const ranked: Known[] = [];
    const isFree = (fact: Known): boolean => facts.includes(fact) && !ranked.includes(fact) && !this.endings.has(fact);
    for (const handles of lines) {
      const [first, ...others] = byHandle(this.shown, 'M', handles).filter(isFree);
      if (!first) continue;
      ranked.push(first);
      for (const other of others.filter(({ kind }) => (kind === 'habit') === (first.kind === 'habit')))
        this.endings.set(other, { turn: '', successor: first.id });
    }
    for (const fact of facts) this.store.facts.update(fact.id, { rank: ranked.indexOf(fact) + 1 });
    const least = Math.max(1, facts.filter(({ file }) => file === 'page').length / 2);
    if (ranked.length < least) throw new RefusedReply('The reply lists too few facts for a page.', SHAPE_FIX);
  }

  /** Ends all that was planned, or nothing if that is too much. What is locked is only marked, once. */
  endAll(): void {
    const lasting = this.known.filter(({ scope }) => scope !== 'task');
    const lost = lasting.filter((fact) => this.endings.has(fact)).length;
    if (lost > Math.max(LEAST_LOSS, lasting.length / 4)) {
      this.rejected.push({ operation: 0, text: '', reason: `it would end ${lost} of ${lasting.length} lasting facts` });
      return;
    }
    for (const [fact, { turn, successor }] of this.endings) {
      if (fact.isLocked && fact.doubtedBy) continue;
      const isDone = fact.section === 'pending' && !successor;
      const op = fact.isLocked ? 'doubt' : isDone ? 'close' : !successor ? 'drop' : turn ? 'replace' : 'merge';
      this.edit(fact.isPersonal, (store) => {
        if (op === 'doubt') store.facts.update(fact.id, { doubtedBy: turn });
        else store.end(fact, isDone ? { ticked: true } : { replacedBy: successor ?? `dropped:${turn}` });
        if (op === 'merge' && successor) this.repeat(store, successor, fact);
      });
      this.applied.push({ op, ids: [fact.id], id: successor ?? null, text: fact.text });
    }
  }

  /** Notes the task for the briefing, and what the person is to be told. A conflict is told once. */
  tell({ task, state, conflicts }: Reply): void {
    const { memory, health } = this.project;
    const [turns, last] = [this.turns.filter((turn) => !!turn), this.turns.at(-1)?.entry];
    const worded = { task: this.clean(task), state: this.clean(state) };
    const isSound = worded.task && !foreignNumber(`${worded.task} ${worded.state}`, turns);
    if (isSound && last?.session) writeTask(memory, { session: last.session, turn: turnOf(last.id), ...worded });
    for (const { text, quote } of conflicts) {
      const line = this.instructions.find((each) => isQuoted(this.clean(quote), [each]));
      if (!line || curatedIds(memory).has(shortHash(line, 12))) continue;
      markCurated(memory, [shortHash(line, 12)]);
      health.addNews(`an instruction file says “${this.clean(line)}”, but memory says “${this.clean(text)}”`);
    }
    const listed = (label: string, ...ops: string[]): string[] => {
      const changes = this.applied.filter(({ op }) => ops.includes(op));
      const named = changes.map(({ id, ids, text }) => `“${this.clean(text, 90)}” (${ids[0] ?? id})`);
      return named.length > 0 ? [`${label} ${listSome(named, 3)}`] : [];
    };
    for (const line of listed('perhaps out of date:', 'doubt')) health.addNews(`${line}. ${SETTLE}`);
    const changed = [...listed('kept', 'add'), ...listed('ended', 'replace', 'close', 'drop', 'merge')].join('; ');
    if (changed) health.addNews(`${changed}. ${UNDO}`);
  }

  private toFact(proposal: Proposal, turns: readonly DiaryTurn[], replaced: readonly Known[]): NewFact {
    const { kind, said, text } = proposal;
    const isDocumented = proposal.documented || isQuoted(text, this.instructions);
    const { id, date, time, tz, session, branch, author } = latestOf(turns);
    const isPersonal = proposal.scope === 'personal';
    // The correction of a lasting fact lasts too, and takes its place on the page.
    const lasting = replaced.find((old) => old.scope !== 'task' && old.section !== 'pending');
    const scope = proposal.scope === 'task' && !lasting ? 'task' : 'project';
    const paths = unique(text.match(/[\w@.-]*[./][\w@./-]*\w/g) ?? []);
    return {
      // One digit longer than the ids of the turn's own lines, so that it can take the place of none.
      id: `${turnOf(id)}.${shortHash(dedupeKey(text), 5)}`,
      ...{ date, time, tz, session, kind, said, scope, by: 'model' },
      ...(!isPersonal && { branch, author, files: paths.filter((path) => this.project.hasFile(path)) }),
      section: kind === 'open' ? 'pending' : kind === 'lesson' || kind === 'wrong-turn' ? 'encountered' : 'decided',
      text: this.attributed(text, said),
      quote: this.clean(proposal.quote),
      when: proposal.when.slice(0, 12).map((words) => this.clean(words, 60)),
      sources: unique(turns.flatMap(({ sources }) => sources)),
      sessions: kind === 'habit' ? unique(turns.flatMap(({ entry }) => entry.session ?? [])) : undefined,
      rank: !isPersonal && isDocumented ? 0 : lasting?.rank || undefined,
      expires: kind === 'open' && scope === 'task' && said === 'agent' ? addDays(date, OPEN_DAYS) : undefined,
    };
  }

  private attributed(text: string, note: string) {
    return this.store.redact(asSentence(claimOf(text)).replace(/[.。]?$/, (stop) => ` (${note})${stop}`));
  }

  /** The fact keeps its wording. A habit that another session asked for is counted, and competes for the page anew. */
  private repeat({ facts }: Transaction, id: string, again: NewFact): void {
    const fact = facts.get(id);
    const sessions = unique([...(fact?.sessions ?? []), ...(again.sessions ?? [])]);
    const isRecurring = fact?.kind === 'habit' && sessions.length > Math.max(1, fact.sessions?.length ?? 0);
    if (isRecurring) {
      facts.remove(id);
      const text = this.attributed(fact.text, `asked in ${sessions.length} sessions`);
      facts.add({ ...fact, text, sessions, rank: fact.rank || again.rank });
    }
    const mustLast = fact?.scope === 'task' && (isRecurring || again.scope !== 'task');
    if (mustLast) facts.update(id, { scope: 'project', expires: undefined });
  }

  private planEnd(fact: Known, turns: readonly DiaryTurn[], quote: string, successor?: string): string | undefined {
    const entry = latestOf(turns);
    if (fact.time && byTime(fact, entry) > 0) return 'the fact is later than the turn cited';
    if ((fact.kind === 'habit' || fact.isPersonal) && !isTypedByUser(quote, turns)) return NOT_USERS;
    if (!this.endings.has(fact)) this.endings.set(fact, { turn: turnOf(entry.id), successor });
    return undefined;
  }

  private edit(isPersonal: boolean | undefined, change: (store: Transaction) => void): void {
    if (!isPersonal) change(this.store);
    else this.project.personal.change(change);
  }
}
