// What a reply does to the facts. The model proposes, and these checks decide. The diary's entries are never touched.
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
import type { Ended, Proposal } from './reply.ts';
import { instructionLines, isRankable, type Known, knownFacts } from './request.ts';
import { foreignNumber, isQuoted, isUsers, readTurn, spokenIn, type Turn } from './turns.ts';

const FACT_LIMIT = 400;
/** This many lasting facts may always end, or nothing in a young memory could be corrected. */
const LEAST_LOSS = 3;
const ATTRIBUTION = /\s*\((?:user|agent|asked in \d+ sessions)\)(?=[.。]?$)/;
const NOT_USERS = "its quote is not in the user's own words";

/** `ids` are the known facts that it ends or marks, and `id` is the fact that stands now. */
export type Change = { op: string; ids: string[]; id: string | null; text: string };

const unique = <Value>(values: readonly Value[]): Value[] => [...new Set(values)];
const claimOf = (text: string): string => text.replace(ATTRIBUTION, '');
const latestOf = (turns: readonly Turn[]): Turn['entry'] =>
  turns.map(({ entry }) => entry).reduce((latest, entry) => (byTime(entry, latest) >= 0 ? entry : latest));
const byHandle = <Value>(list: readonly (Value | undefined)[], letter: string, handles: readonly string[]): Value[] =>
  unique(handles.flatMap((handle) => list[Number(handle.toUpperCase().split(letter)[1]) - 1] ?? []));

/** A method that can refuse returns its reason. */
export class Changes {
  readonly applied: Change[] = [];
  /** By handle. One that has gone since the request was made leaves a gap. */
  readonly turns: (Turn | undefined)[] = [];
  readonly instructions: string[];
  private readonly known: Known[];
  private readonly shown: (Known | undefined)[];
  private readonly endings = new Map<Known, { turn: string; successor?: string }>();
  private readonly project: Project;
  private readonly store: Transaction;

  constructor(project: Project, store: Transaction, asked: Asked) {
    this.project = project;
    this.store = store;
    this.known = knownFacts(project, store);
    this.shown = asked.facts.map((id) => this.known.find((fact) => fact.id === id));
    this.instructions = instructionLines(project, store);
    for (const turn of asked.turns) this.turns.push(readTurn(store, turn, this.turns));
  }

  /** Joining lines can bring a name and its value together, so it is redacted twice. */
  clean(text: unknown, limit = FACT_LIMIT): Redacted {
    return cut(this.store.redact(typeof text === 'string' ? oneLine(this.store.redact(text)) : ''), limit);
  }

  keep(proposal: Proposal): string | undefined {
    const { kind, scope, quote } = proposal;
    const turns = byHandle(this.turns, 'T', proposal.from);
    const text = claimOf(this.clean(proposal.text, Infinity));
    const isPersonal = scope === 'personal';
    // What holds in one project does not overturn what holds in all.
    const replaced = byHandle(this.shown, 'M', proposal.replaces).filter((old) => isPersonal || !old.isPersonal);
    const number = foreignNumber(text, turns, replaced.map((old) => claimOf(old.text)).join('\n'));
    const said = proposal.said === 'user' && isUsers(quote, turns) ? 'user' : 'agent';
    if (!isQuoted(quote, spokenIn(turns))) return 'its quote is not in the turns cited';
    if (!text || text.length > FACT_LIMIT) return `its text is empty or over ${FACT_LIMIT} characters`;
    if (number) return `the turns cited do not mention ${number}`;
    if (said !== 'user' && (kind === 'habit' || isPersonal)) return NOT_USERS;

    const fact = this.toFact({ ...proposal, said, text }, turns, replaced);
    if (this.store.ledger.has('deleted', fact.id)) return 'it has been ended before';
    const twins = knownFacts(this.project, this.store).filter(
      (old) => dedupeKey(claimOf(old.text)) === dedupeKey(text),
    );
    // Each person's habits are counted apart.
    const isAlike = (old: Known): boolean =>
      old.kind === 'habit'
        ? kind === 'habit' && (!old.author || old.author === fact.author)
        : old.isLocked || kind !== 'habit';
    const repeated = replaced.length > 0 ? [] : byHandle(this.shown, 'M', proposal.repeats);
    const same = [...twins, ...repeated].find((old) => isAlike(old) && (old.isPersonal || !isPersonal));
    if (!same) this.edit(isPersonal, (store) => store.addFact(fact));
    else if (!same.isLocked) this.edit(same.isPersonal, (store) => this.repeat(store, same.id, fact));
    const { id } = same ?? fact;
    for (const old of replaced) if (old.id !== id) this.planEnd(old, turns, quote, id);
    this.applied.push({ op: same ? 'repeat' : 'add', ids: [], id, text: (same ?? fact).text });
    return undefined;
  }

  end({ fact, from, quote }: Ended): string | undefined {
    const [known] = byHandle(this.shown, 'M', [fact]);
    const turns = byHandle(this.turns, 'T', from);
    if (!known) return 'it names no fact that stands';
    return isQuoted(quote, spokenIn(turns)) ? this.planEnd(known, turns, quote) : 'its quote is not in the turn cited';
  }

  /** Ranks the facts, and merges those of one line into its first. False if the page is too short to be believed. */
  choosePage(lines: readonly string[][]): boolean {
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
    return ranked.length >= Math.max(1, facts.filter(({ file }) => file === 'page').length / 2);
  }

  /** Ends all that was planned, or nothing if that is too much. What is locked is only marked, once. */
  finish(): string | undefined {
    const [lost = 0, lasting = 0] = [[...this.endings.keys()], this.known].map(
      (facts) => facts.filter(({ scope }) => scope !== 'task').length,
    );
    if (lost > Math.max(LEAST_LOSS, lasting / 4)) return `it would end ${lost} of ${lasting} lasting facts`;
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
    return undefined;
  }

  private toFact(proposal: Proposal, turns: readonly Turn[], replaced: readonly Known[]): NewFact {
    const { kind, said, text, documented } = proposal;
    const { id, date, time, tz, session, branch, author } = latestOf(turns);
    const isPersonal = proposal.scope === 'personal';
    // The correction of a lasting fact lasts too, and takes its place on the page.
    const lasting = replaced.find((old) => old.scope !== 'task' && old.section !== 'pending');
    const scope = proposal.scope === 'task' && !lasting ? 'task' : 'project';
    const files = unique(text.match(/[\w@.-]*[./][\w@./-]*\w/g) ?? []).filter((path) =>
      isInProject(this.project, path),
    );
    return {
      // One digit longer than the ids of the turn's own lines, so that it can take the place of none.
      id: `${turnOf(id)}.${shortHash(dedupeKey(text), 5)}`,
      ...{ date, time, tz, session, kind, said, scope, by: 'model' },
      ...(!isPersonal && { branch, author, files }),
      section: kind === 'open' ? 'pending' : kind === 'lesson' || kind === 'wrong-turn' ? 'encountered' : 'decided',
      text: this.attributed(text, said),
      quote: this.clean(proposal.quote),
      when: proposal.when.slice(0, 12).map((words) => this.clean(words, 60)),
      sources: unique(turns.flatMap(({ sources }) => sources)),
      sessions: kind === 'habit' ? unique(turns.flatMap(({ entry }) => entry.session ?? [])) : undefined,
      replaces: replaced.filter(({ isLocked }) => !isLocked).map((old) => old.id),
      rank: !isPersonal && (documented || isQuoted(text, this.instructions)) ? 0 : lasting?.rank || undefined,
      expires: kind === 'open' && scope === 'task' && said === 'agent' ? addDays(date, OPEN_DAYS) : undefined,
    };
  }

  private attributed(text: string, note: string): Redacted {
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
    if (fact?.scope === 'task' && (isRecurring || again.scope !== 'task'))
      facts.update(id, { scope: 'project', expires: undefined });
  }

  private planEnd(fact: Known, turns: readonly Turn[], quote: string, successor?: string): string | undefined {
    const entry = latestOf(turns);
    if (fact.time && byTime(fact, entry) > 0) return 'the fact is later than the turn cited';
    if ((fact.kind === 'habit' || fact.isPersonal) && !isUsers(quote, turns)) return NOT_USERS;
    if (!this.endings.has(fact)) this.endings.set(fact, { turn: turnOf(entry.id), successor });
    return undefined;
  }

  private edit(isPersonal: boolean | undefined, change: (store: Transaction) => void): void {
    if (!isPersonal) change(this.store);
    else
      transact(personalStore(), (store) => {
        change(store);
        store.save(PERSONAL_CAP);
      });
  }
}
