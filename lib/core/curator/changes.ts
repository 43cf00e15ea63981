// What a reply does to the facts. The model proposes, and these checks decide. The diary's entries are never touched.
import type * as z from 'zod/mini';
import { isInProject } from '../briefing/page-part.ts';
import type { NewFact } from '../facts/facts.ts';
import { OPEN_DAYS, turnOf } from '../format/item.ts';
import type { Redacted } from '../redact/redact.ts';
import { type Project, personalStore } from '../store/project.ts';
import { PERSONAL_CAP } from '../store/settings.ts';
import { type Transaction, transact } from '../store/transaction.ts';
import { asSentence, cut, oneLine } from '../text/cut.ts';
import { shortHash } from '../text/hash.ts';
import { addDays, byTime } from '../text/time.ts';
import { dedupeKey } from '../text/words.ts';
import type { Asked } from './asked.ts';
import { endedSchema, factSchema, listOf, type Proposal, type Reply, tidied } from './reply.ts';
import { instructionLines, isRankable, type Known, knownFacts } from './request.ts';
import { foreignNumber, isQuoted, isUsers, readTurn, spokenIn, type Turn } from './turns.ts';

const FACT_LIMIT = 400;
const MOST_WHEN = 12;
/** This many lasting facts may always end, or nothing in a young memory could be corrected. */
const LEAST_LOSS = 3;
const ATTRIBUTION = /\s*\((?:user|agent|asked in \d+ sessions)\)(?=[.。]?$)/;
const SECTION_OF = { open: 'pending', lesson: 'encountered', 'wrong-turn': 'encountered' } as Record<
  string,
  NewFact['section']
>;

export interface Change {
  op: 'add' | 'replace' | 'repeat' | 'close' | 'drop' | 'doubt' | 'merge';
  /** The known facts that it bears on. */
  ids: string[];
  /** The fact that stands for it now, if any. */
  id: string | null;
  text: string;
}

/** `turn` gave the evidence. `successor` is the fact that takes its place. */
type Ending = { fact: Known; turn: string; successor?: string };

const unique = <Value>(values: readonly Value[]): Value[] => [...new Set(values)];
const claimOf = (text: string): string => text.replace(ATTRIBUTION, '');
const byHandle = <Value>(list: readonly (Value | undefined)[], letter: string, handles: readonly string[]): Value[] =>
  unique(handles.flatMap((handle) => list[Number(handle.toUpperCase().split(letter)[1]) - 1] ?? []));

export class Changes {
  readonly applied: Change[] = [];
  /** `operation` is the entry's place in the reply, from 1. */
  readonly rejected: { operation: number; text: string; reason: string }[] = [];
  /** By handle. One that has gone since the request was made leaves a gap. */
  readonly turns: (Turn | undefined)[];
  readonly instructions: string[];
  private readonly shown: (Known | undefined)[];
  private readonly known: Known[];
  private readonly endings = new Map<string, Ending>();
  private readonly project: Project;
  private readonly store: Transaction;
  private operation = 0;

  constructor(project: Project, store: Transaction, asked: Asked) {
    this.project = project;
    this.store = store;
    this.known = knownFacts(project, store);
    this.shown = asked.facts.map((id) => this.known.find((fact) => fact.id === id));
    this.turns = asked.turns.map((turn) => readTurn(store, turn, asked.turns));
    this.instructions = instructionLines(project, store);
  }

  /** Joining lines can bring a name and its value together, so it is redacted twice. */
  clean(text: unknown): Redacted {
    return this.store.redact(typeof text === 'string' ? oneLine(this.store.redact(text)) : '');
  }

  write({ facts, ended }: Reply): void {
    this.consider(facts, factSchema, (fact) => this.keep(fact));
    this.consider(ended, endedSchema, ({ fact, from, quote }) => {
      const [known] = byHandle(this.shown, 'M', [fact]);
      const turns = byHandle(this.turns, 'T', from);
      if (!known) return 'it names no fact that stands';
      return isQuoted(quote, spokenIn(turns))
        ? this.planEnd(known, turns, quote)
        : 'its quote is not in the turn cited';
    });
    this.endAll();
  }

  /** Ranks the facts, and merges those of one line into its first. False if the page is too short to be believed. */
  choosePage({ page }: Reply): boolean {
    const facts = this.shown.flatMap((fact) => (fact && isRankable(fact) ? fact : []));
    const ranked: string[] = [];
    for (const line of listOf(page)) {
      const { from = [] } = tidied(typeof line === 'string' || Array.isArray(line) ? { from: line } : line);
      const isFree = (fact: Known): boolean =>
        facts.includes(fact) && !ranked.includes(fact.id) && !this.endings.has(fact.id);
      const [first, ...others] = byHandle(this.shown, 'M', from as string[]).filter(isFree);
      if (!first) continue;
      ranked.push(first.id);
      for (const fact of others.filter(({ kind }) => (kind === 'habit') === (first.kind === 'habit')))
        this.endings.set(fact.id, { fact, turn: turnOf(first.id), successor: first.id });
    }
    if (ranked.length < Math.max(1, facts.filter(({ file }) => file === 'page').length / 2)) return false;
    for (const { fact, successor = '' } of this.endAll()) {
      this.countAgain(this.store, successor, fact.sessions ?? []);
      this.applied.push({ op: 'merge', ids: [fact.id], id: successor, text: fact.text });
    }
    for (const { id } of facts) {
      const rank = ranked.indexOf(id) + 1;
      if (rank > 0) this.countAgain(this.store, id, [], true);
      this.store.facts.update(id, { rank });
    }
    return true;
  }

  /** `decide` returns its reason for refusing an entry. */
  private consider<Entry>(
    entries: unknown,
    schema: z.ZodMiniType<Entry>,
    decide: (entry: Entry) => string | undefined,
  ): void {
    for (const entry of listOf(entries).map(tidied)) {
      const { data, error } = schema.safeParse(entry);
      const reason = data ? decide(data) : `"${String(error?.issues[0]?.path[0])}" is missing or not valid`;
      const text = cut(this.clean(entry.text ?? entry.fact), FACT_LIMIT);
      this.operation++;
      if (reason) this.rejected.push({ operation: this.operation, text, reason });
    }
  }

  private keep(proposal: Proposal): string | undefined {
    const { kind, scope, quote } = proposal;
    const turns = byHandle(this.turns, 'T', proposal.from);
    const claim = claimOf(this.clean(proposal.text));
    const isPersonal = scope === 'personal';
    // What holds in one project does not overturn what holds in all.
    const replaced = byHandle(this.shown, 'M', proposal.replaces).filter((old) => isPersonal || !old.isPersonal);
    const dates = turns.map(({ entry }) => `${entry.date} ${entry.branch ?? ''}`);
    const number = foreignNumber(claim, [...spokenIn(turns), ...dates, ...replaced.map(({ text }) => claimOf(text))]);
    const said = proposal.said === 'user' && isUsers(quote, turns) ? 'user' : 'agent';
    if (!isQuoted(quote, spokenIn(turns))) return 'its quote is not in the turns cited';
    if (!claim || claim.length > FACT_LIMIT) return `its text is empty or over ${FACT_LIMIT} characters`;
    if (number) return `the turns cited do not mention ${number}`;
    if (said !== 'user' && (kind === 'habit' || isPersonal)) return "its quote is not in the user's own words";

    const fact = this.toFact({ ...proposal, said, text: claim }, turns, replaced);
    if (this.store.ledger.has('deleted', fact.id)) return 'it has been ended before';
    const repeated = replaced.length > 0 ? [] : byHandle(this.shown, 'M', proposal.repeats);
    const twins = this.known.filter(({ text }) => dedupeKey(claimOf(text)) === dedupeKey(claim));
    const same = [...twins, ...repeated].find(
      (old) =>
        (old.isPersonal || !isPersonal) &&
        (old.kind === 'habit'
          ? kind === 'habit' && (!old.author || old.author === fact.author)
          : old.isLocked || kind !== 'habit'),
    );
    this.edit(same ? same.isPersonal : isPersonal, (store) => {
      if (!same) store.addFact(fact);
      else if (!same.isLocked) this.countAgain(store, same.id, fact.sessions ?? [], scope !== 'task');
    });
    if (!same) this.known.push({ ...fact, isPersonal, isLocked: false, file: 'rest', under: '', raw: '' });
    const { id, text } = same ?? fact;
    const ids = replaced.filter((old) => old.id !== id && !this.planEnd(old, turns, quote, id)).map((old) => old.id);
    this.applied.push({ op: same ? 'repeat' : 'add', ids, id, text });
    return undefined;
  }

  private toFact(proposal: Proposal, turns: readonly Turn[], replaced: readonly Known[]): NewFact {
    const { kind, said, text, documented } = proposal;
    const { id, date, time, tz, session, branch, author } = latestOf(turns);
    const isPersonal = proposal.scope === 'personal';
    // The correction of a lasting fact lasts too, and takes its place on the page.
    const lasting = replaced.find((old) => old.scope !== 'task' && old.section !== 'pending');
    const scope = proposal.scope === 'task' && !lasting ? 'task' : 'project';
    const paths = text.match(/[\w@.-]*[./][\w@./-]*\w/g) ?? [];
    return {
      // One digit longer than the ids of the turn's own lines, so that it can take the place of none.
      id: `${turnOf(id)}.${shortHash(dedupeKey(text), 5)}`,
      ...{ date, time, tz, session, kind, said, scope, by: 'model' },
      ...(!isPersonal && { branch, author, files: unique(paths).filter((path) => isInProject(this.project, path)) }),
      section: SECTION_OF[kind] ?? 'decided',
      text: this.attributed(text, said),
      quote: cut(this.clean(proposal.quote), FACT_LIMIT),
      when: proposal.when.slice(0, MOST_WHEN).map((words) => cut(this.clean(words), 60)),
      sources: unique(turns.flatMap(({ sources }) => sources)),
      sessions: kind === 'habit' ? unique(turns.flatMap(({ entry }) => entry.session ?? [])) : undefined,
      replaces: replaced.length > 0 ? replaced.filter(({ isLocked }) => !isLocked).map((old) => old.id) : undefined,
      rank: !isPersonal && (documented || isQuoted(text, this.instructions)) ? 0 : lasting?.rank || undefined,
      expires: kind === 'open' && scope === 'task' && said === 'agent' ? addDays(date, OPEN_DAYS) : undefined,
    };
  }

  private attributed(text: string, note: string): Redacted {
    return this.clean(asSentence(claimOf(text)).replace(/[.。]?$/, (stop) => ` (${note})${stop}`));
  }

  /** The fact keeps its wording. A habit that another session asked for is counted, and competes for the page anew. */
  private countAgain(store: Transaction, id: string, more: readonly string[], isLasting = false): void {
    const fact = store.facts.get(id);
    if (!fact) return;
    const sessions = unique([...(fact.sessions ?? []), ...more]);
    const isRecurring = fact.kind === 'habit' && sessions.length > Math.max(1, fact.sessions?.length ?? 0);
    const lasting = fact.scope === 'task' &&
      (isLasting || isRecurring) && { scope: 'project' as const, expires: undefined };
    if (lasting) store.facts.update(id, lasting);
    if (!isRecurring) return;
    const text = this.attributed(fact.text, `asked in ${sessions.length} sessions`);
    store.facts.remove(id);
    store.facts.add({ ...fact, ...lasting, text, sessions, rank: fact.rank || undefined });
  }

  /** Returns its reason if the fact cannot end. */
  private planEnd(fact: Known, turns: readonly Turn[], quote: string, successor?: string): string | undefined {
    const entry = latestOf(turns);
    if (fact.time && byTime(fact, entry) > 0) return 'the fact is later than the turn cited';
    if ((fact.kind === 'habit' || fact.isPersonal) && !isUsers(quote, turns))
      return "its quote is not in the user's own words";
    if (!this.endings.has(fact.id)) this.endings.set(fact.id, { fact, turn: turnOf(entry.id), successor });
    return undefined;
  }

  /** Ends all that was planned, or nothing if that is too much. What is locked is only marked. */
  private endAll(): Ending[] {
    const endings = [...this.endings.values()];
    const lost = endings.filter(({ fact }) => fact.scope !== 'task').length;
    const lasting = this.known.filter(({ scope, raw }) => scope !== 'task' && raw).length;
    if (lost > Math.max(LEAST_LOSS, lasting / 4)) {
      this.rejected.push({
        operation: this.operation,
        text: '',
        reason: `it would end ${lost} of ${lasting} lasting facts`,
      });
      return [];
    }
    for (const { fact, turn, successor } of endings.filter(({ fact }) => !fact.isLocked || !fact.doubtedBy)) {
      const isDone = fact.section === 'pending' && !successor;
      this.edit(fact.isPersonal, (store) => {
        if (fact.isLocked) store.facts.update(fact.id, { doubtedBy: turn });
        else store.end(fact, isDone ? { ticked: true } : { replacedBy: successor ?? `dropped:${turn}` });
      });
      const op = fact.isLocked ? 'doubt' : isDone ? 'close' : successor ? 'replace' : 'drop';
      if (this.turns.length > 0) this.applied.push({ op, ids: [fact.id], id: successor ?? null, text: fact.text });
    }
    return endings;
  }

  private edit(isPersonal: boolean | undefined, change: (store: Transaction) => void): void {
    if (!isPersonal) return void change(this.store);
    transact(personalStore(), (store) => {
      change(store);
      store.save(PERSONAL_CAP);
    });
  }
}

const latestOf = (turns: readonly Turn[]): Turn['entry'] =>
  turns.map(({ entry }) => entry).reduce((latest, entry) => (byTime(entry, latest) >= 0 ? entry : latest));
