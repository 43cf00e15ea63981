// The model proposes, this decides: each proposal becomes a change to the log, or a reason for rejecting it.
import { ITEM_LIMIT, type Item, type Kind, passageId, TRUNKS, turnOf } from '../../old/memory/item.ts';
import { LASTING_WEIGHT, SURE_WEIGHT, weightOf } from '../../old/memory/value.ts';
import type { Redactor } from '../redact/redact.ts';
import { environmentFault } from '../shell/results.ts';
import { asSentence, cut, oneLine } from '../text/cut.ts';
import { byTime } from '../text/time.ts';
import { dedupeKey } from '../text/words.ts';
import type { BatchTurn } from './batch.ts';
import {
  type Evidence,
  echoes,
  foreignNumber,
  lackOfGround,
  literalsIn,
  literalsMissing,
  shareIn,
} from './grounding.ts';
import type { Operation } from './reply.ts';
import type { View } from './view.ts';

const FACT_LIMIT = 240;
const MOST_WHEN = 12;
const WEIGHTS = { project: SURE_WEIGHT, task: LASTING_WEIGHT - 1, operation: SURE_WEIGHT - 1 };
/** A logged item with this share of a fact's words may be where they came from. */
const DRAWN_ON = 1 / 3;
const ATTRIBUTION = /\s*\((?:user|agent|asked in \d+ sessions)\)(?=[.。]?$)/;

/** Every kind of reply comes down to these. `repeat` says again, in a new turn, what its targets said. */
export interface Proposal extends Omit<Operation, 'op' | 'kind'> {
  op: Operation['op'] | 'repeat';
  kind?: Kind;
  /** It says what the user asks for. */
  isAsked?: boolean;
  fact?: Required<Pick<Item, 'said' | 'scope' | 'when'>>;
}

export interface Decision {
  op: Proposal['op'];
  targets: Item[];
  /** The latest turn that it cites, by its Done item; or else the latest item. */
  witness: Item;
  written?: Item;
}

export interface Rejection {
  /** Its place in the reply, from 1. */
  operation: number;
  reason: string;
  /** What the model could correct. */
  text?: string;
}

export interface Grounds {
  view: View;
  turns: readonly BatchTurn[];
  /** The facts that the request showed, and that still stand. */
  shown: readonly Item[];
  redact: Redactor;
  isInProject(path: string): boolean;
}

class Rejected extends Error {}
/** A second try would do no better. */
class Needless extends Rejected {}

function reject(reason: string, Kind = Rejected): never {
  throw new Kind(reason);
}

const latest = (items: readonly Item[]): Item | undefined => items.toSorted(byTime).at(-1);
const rewords = (op: Proposal['op']): boolean => op === 'reword' || op === 'merge' || op === 'promote';
const joined = (some: readonly { text: string }[]): string => some.map(({ text }) => text).join('\n');
const unique = <Value>(values: readonly Value[]): Value[] => [...new Set(values)];

export const withoutAttribution = (text: string): string => text.replace(ATTRIBUTION, '');

export class Planner {
  readonly decisions: Decision[] = [];
  readonly rejections: Rejection[] = [];
  readonly grounds: Grounds;
  /** All that the request held of the project. */
  readonly evidence: Evidence;

  constructor(grounds: Grounds) {
    this.grounds = grounds;
    const lines = grounds.turns.flatMap(({ lines }) => lines);
    const isPersons = ({ by, said }: Item): boolean => by === 'user' || by === 'hand' || said === 'user';
    const persons = [...lines.filter(({ who }) => who === 'user'), ...grounds.shown.filter(isPersons)];
    const branches = grounds.turns.map(({ done }) => ({ text: `${done.branch ?? ''} ${done.date}` }));
    this.evidence = { all: joined([...lines, ...grounds.shown, ...branches]), persons: joined(persons) };
  }

  /** A string is the fault of an entry that could not be read. */
  consider(proposal: Proposal | string): Decision | undefined {
    try {
      const decision = typeof proposal === 'string' ? reject(proposal) : this.decide(proposal);
      this.decisions.push(decision);
      return decision;
    } catch (error) {
      if (!(error instanceof Rejected)) throw error;
      const isWorthRetrying = typeof proposal !== 'string' && proposal.text && !(error instanceof Needless);
      const text = isWorthRetrying ? cut(this.grounds.redact(proposal.text), ITEM_LIMIT) : undefined;
      this.rejections.push({
        operation: this.decisions.length + this.rejections.length + 1,
        reason: error.message,
        text,
      });
      return undefined;
    }
  }

  isChanged(id: string): boolean {
    return this.decisions.some(({ targets }) => targets.some((target) => target.id === id));
  }

  private decide(proposal: Proposal): Decision {
    const { op, sources } = proposal;
    const targets = op === 'add' ? [] : unique(proposal.ids).map((id) => this.target(id, op));
    if (op !== 'add' && targets.length === 0) reject('"ids" names no item');
    if (sources.length === 0) reject('it cites no source');
    // To cite an item of a new turn is to cite that turn.
    const turns = this.grounds.turns.filter(({ turn }) => sources.some((id) => turnOf(id) === turn));
    const items = sources.flatMap((id) => (turns.some(({ turn }) => turn === id) ? [] : this.source(id)));
    const turn = latest(turns.map(({ done }) => done));
    const witness = turn ?? latest([...items, ...targets]) ?? reject('it cites no source');
    const needsTurn = ['add', 'repeat', 'replace'].includes(op) || (op === 'close' && this.grounds.turns.length > 0);
    if (!turn && needsTurn) reject('it cites no new turn');
    this.checkTargets(op, targets, witness);
    if (op === 'drop' || op === 'close') return { op, targets, witness };
    // A fact does not grow younger by being reworded.
    const anchor = latest(rewords(op) ? targets : [...targets, witness]) ?? witness;
    const written = this.newItem(proposal, targets, anchor, turns);
    written.sources = this.lineage(written.text, turns, unique([...items, ...targets]));
    this.checkIsNew(written, op, turns);
    return { op, targets, witness, written };
  }

  private target(id: string, op: Proposal['op']): Item {
    const item =
      this.grounds.view.standing.get(id) ?? reject('"ids" names an item that is unknown or no longer current');
    const lock = this.grounds.view.lockOn(item);
    if (lock) reject(`${id} is ${lock}`, op === 'repeat' ? Needless : Rejected);
    if (this.isChanged(id)) reject(`an earlier operation changes ${id}`);
    return item;
  }

  private source(id: string): Item {
    const item = this.grounds.view.standing.get(id) ?? reject('"sources" names something unknown or no longer current');
    return item.by === 'tool' ? reject(`${id} is tool output`) : item;
  }

  private checkTargets(op: Proposal['op'], targets: readonly Item[], witness: Item): void {
    if (op === 'merge' && targets.length < 2) reject('a merge needs two items');
    if ((op === 'reword' || op === 'promote') && targets.length > 1) reject(`${op} takes one item`);
    for (const item of targets) {
      if (op === 'close' && item.section !== 'pending') reject(`${item.id} is not pending`);
      if (['replace', 'close', 'drop'].includes(op) && byTime(item, witness) > 0) {
        reject(`${item.id} is later than the turn cited`, Needless);
      }
      const isElsewhere = item.branch && witness.branch && ![witness.branch, ...TRUNKS].includes(item.branch);
      if (op === 'replace' && isElsewhere && !item.scope) reject(`${item.id} belongs to another branch`);
    }
  }

  private newItem(proposal: Proposal, targets: readonly Item[], anchor: Item, turns: readonly BatchTurn[]): Item {
    const { op, fact } = proposal;
    const { redact, isInProject } = this.grounds;
    // An old turn of history must not put its words in place of a later one's.
    const keepsWords = op === 'promote' || (op === 'repeat' && targets.includes(anchor));
    const proposed = oneLine(redact(withoutAttribution(keepsWords ? anchor.text : proposal.text)));
    const isOwnWording = !targets.some(({ text }) => withoutAttribution(text) === proposed);
    if (fact && isOwnWording && proposed.length > FACT_LIMIT) reject(`it is over ${FACT_LIMIT} characters`);
    const claim = cut(proposed, ITEM_LIMIT) || reject('"text" is missing');
    const section = proposal.section ?? targets[0]?.section ?? reject('"section" is missing');
    const original = targets.map(({ text }) => withoutAttribution(text)).join(' ');
    const lack = lackOfGround(claim, { ...this.evidence, all: `${this.evidence.all}\n${original}` });
    if (lack) reject(lack);
    const number = foreignNumber(claim, rewords(op) ? original : '', `${this.evidence.all} ${original}`);
    if (number) reject(`its sources do not mention ${number}`);
    // The agent may have had it from a web page.
    const [unasked] = proposal.isAsked ? literalsMissing(claim, `${this.evidence.persons} ${original}`) : [];
    if (unasked) reject(`it is given as the user's wish, but the user did not mention ${cut(unasked, 80)}`);
    if (section === 'encountered' && environmentFault(claim))
      reject('a failure of the environment is no lesson', Needless);

    const { date, time, tz, session, author, scripted } = anchor;
    const { kind, ref, files, expires, touched }: Partial<Item> =
      rewords(op) && section === anchor.section ? anchor : {};
    const hasOneBranch = !rewords(op) || targets.every(({ branch }) => branch === anchor.branch);
    const item: Item = {
      ...{ date, time, tz, session, author, scripted, files, expires, touched, section },
      id: '',
      text: redact(claim),
      by: 'model',
      branch: hasOneBranch ? anchor.branch : undefined,
      kind: fact ? proposal.kind : (section === 'encountered' && proposal.kind) || kind,
      ref: section === 'pending' ? ref : undefined,
      weight: Math.max(op === 'reword' || op === 'merge' ? 1 : WEIGHTS.operation, ...targets.map(weightOf)),
      replaces: targets.length > 0 ? targets.map(({ id }) => id) : undefined,
      restates: op === 'repeat' ? targets[0]?.id : undefined,
    };
    if (fact) {
      const again = op === 'replace' && proposal.kind !== 'habit' ? [] : targets;
      // What corrects a habit has not been asked for as often.
      const earlier = op === 'replace' ? [] : targets.filter(({ said, by }) => (said ?? by) === 'user');
      const askers = [...earlier, ...turns.map(({ done }) => done)];
      const sessions = fact.said === 'user' ? unique(askers.flatMap((it) => it.sessions ?? it.session ?? [])) : [];
      const isRecurring = proposal.kind === 'habit' && sessions.length > 1;
      const ending = ` (${isRecurring ? `asked in ${sessions.length} sessions` : fact.said})`;
      const scope = again.some((old) => old.scope === 'project') ? 'project' : fact.scope;
      const when = unique([...fact.when, ...again.flatMap((old) => old.when ?? [])]).slice(0, MOST_WHEN);
      const wasThere = (path: string): boolean => isInProject(path) || targets.some((old) => old.files?.includes(path));
      Object.assign(item, {
        text: redact(asSentence(claim).replace(/[.。]?$/, (stop) => ending + stop)),
        ...{ said: fact.said, scope, weight: WEIGHTS[scope], sessions: isRecurring ? sessions : undefined },
        when: when.map((words) => cut(oneLine(redact(words)), 60)),
        files: unique(literalsIn(claim).filter((name) => /[./]/.test(name) && wasThere(name))),
      });
    }
    item.id = passageId(turnOf(anchor.id), `${op} ${item.replaces?.join(' ') ?? ''} ${item.text}`);
    return item;
  }

  /** What was cited, and whatever else its words may have come from: forgetting any of these must reach it. */
  private lineage(text: string, cited: readonly BatchTurn[], items: readonly Item[]): string[] {
    const { turns, shown, view } = this.grounds;
    const borrowed = literalsMissing(text, joined([...cited.flatMap(({ lines }) => lines), ...items])).join(' ');
    const lends = (source: string): boolean => literalsMissing(borrowed, source).length < literalsIn(borrowed).length;
    const from = turns.filter((turn) => cited.includes(turn) || lends(joined(turn.lines)));
    const drawnOn = view.now.logged.filter(
      (item) => from.some(({ turn }) => item.id.startsWith(turn)) && shareIn(text, item.text) >= DRAWN_ON,
    );
    const echoed = shown.filter((item) => echoes(text, item.text) || lends(item.text));
    // A line's place in long memory is found through these, however often it has been repeated since.
    const forerunners = items.flatMap(({ seen, replaces = [] }) => (seen ? [] : replaces));
    return unique([
      ...[...from.map(({ done }) => done), ...items, ...drawnOn, ...echoed].map(({ id }) => id),
      ...forerunners,
    ]);
  }

  private checkIsNew(item: Item, op: Proposal['op'], turns: readonly BatchTurn[]): void {
    const { shown, view } = this.grounds;
    const staying = shown.filter(({ id }) => !this.isChanged(id) && !item.replaces?.includes(id));
    const others = [...staying, ...this.decisions.flatMap(({ written }) => written ?? [])];
    const words = dedupeKey(withoutAttribution(item.text));
    const isSame = (old: Item): boolean =>
      old.section === item.section && dedupeKey(withoutAttribution(old.text)) === words;
    if (others.some(isSame) || [...others, ...view.now.all].some(({ id }) => id === item.id)) {
      reject('memory already holds it', Needless);
    }
    if (op !== 'add') return;
    const logged = view.now.all.filter(
      ({ id, section }) => section !== 'done' && turns.some(({ turn }) => id.startsWith(turn)),
    );
    const isLogged = (pick: string): boolean => [...logged, ...shown].some((old) => shareIn(pick, old.text) > 0.9);
    const deleted = [
      ...logged
        .filter((old) => view.now.isDeleted(old) || old.replacedBy?.startsWith('dropped'))
        .map(({ text }) => text),
      ...turns.flatMap(({ picks }) => picks.filter((pick) => !isLogged(pick))),
    ];
    if (deleted.some((text) => echoes(item.text, text)))
      reject('it brings back what was deleted, closed or replaced', Needless);
  }
}
