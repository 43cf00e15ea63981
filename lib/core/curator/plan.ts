// The model proposes, this decides: each operation becomes a change to the log, or a reason for rejecting it.

import { ITEM_LIMIT, type Item, passageId, TRUNKS, turnOf } from '../memory/item.ts';
import { weightOf } from '../memory/value.ts';
import type { Redactor } from '../redact/redact.ts';
import { environmentFault } from '../select/results.ts';
import { cut, oneLine } from '../text/cut.ts';
import { byTime } from '../text/time.ts';
import { gist } from '../text/words.ts';
import type { BatchTurn } from './batch.ts';
import { changedNumber, type Evidence, echoes, lackOfGround, shareIn } from './grounding.ts';
import type { Operation } from './reply.ts';
import type { View } from './view.ts';

/** Enough for long memory, and below what a person states. */
const MODEL_WEIGHT = 6;

export interface Change {
  op: Operation['op'];
  targets: Item[];
  /** The latest turn that it cites, by its Done item; or else the latest item. */
  witness: Item;
  written?: Item;
}

export interface Rejection {
  /** Its place in the reply, from 1. */
  operation: number;
  reason: string;
}

interface Cited {
  turns: BatchTurn[];
  items: Item[];
}

class Rejected extends Error {}

function reject(reason: string): never {
  throw new Rejected(reason);
}

const latest = (items: readonly Item[]): Item | undefined => items.toSorted(byTime).at(-1);
const restates = (op: Operation['op']): boolean => op === 'reword' || op === 'merge' || op === 'promote';

export class Planner {
  readonly changes: Change[] = [];
  readonly rejections: Rejection[] = [];
  private readonly turns: readonly BatchTurn[];
  private readonly view: View;
  private readonly redact: Redactor;

  constructor(turns: readonly BatchTurn[], view: View, redact: Redactor) {
    this.turns = turns;
    this.view = view;
    this.redact = redact;
  }

  /** The new items that say again what their targets said. */
  get rewordings(): Item[] {
    return this.changes.flatMap(({ op, written }) => (restates(op) && written) || []);
  }

  /** A string is the fault of an operation that could not be read. */
  consider(operation: Operation | string): void {
    try {
      this.changes.push(typeof operation === 'string' ? reject(operation) : this.changeFor(operation));
    } catch (error) {
      if (!(error instanceof Rejected)) throw error;
      this.rejections.push({ operation: this.changes.length + this.rejections.length + 1, reason: error.message });
    }
  }

  private changeFor(operation: Operation): Change {
    const { op } = operation;
    const targets = op === 'add' ? [] : [...new Set(operation.ids)].map((id) => this.target(id));
    if (op !== 'add' && targets.length === 0) reject('"ids" names no item');
    const cited = this.cited(operation.sources, targets);
    const turn = latest(cited.turns.map(({ done }) => done));
    const witness = turn ?? latest(cited.items) ?? reject('it cites no source');
    if (!turn && ['add', 'replace', 'close'].includes(op)) reject('it cites no new turn');
    this.checkTargets(op, targets, witness);
    if (op === 'drop' || op === 'close') return { op, targets, witness };
    const written = this.newItem(operation, targets, cited, (restates(op) && latest(targets)) || witness);
    return { op, targets, witness, written };
  }

  private target(id: string): Item {
    const { item, lock } =
      this.view.entries.get(id) ?? reject('"ids" names an item that is unknown or no longer current');
    if (lock) reject(`${id} is ${lock}`);
    if (this.isChanged(item)) reject(`an earlier operation changes ${id}`);
    return item;
  }

  private isChanged(item: Item): boolean {
    return this.changes.some(({ targets }) => targets.includes(item));
  }

  /** To cite an item of a new turn is to cite that turn. */
  private cited(sources: readonly string[], targets: readonly Item[]): Cited {
    if (sources.length === 0) reject('it cites no source');
    const turns = this.turns.filter(({ turn }) => sources.some((id) => turnOf(id) === turn));
    const items = sources.flatMap((id) => {
      if (turns.some(({ turn }) => turn === id)) return [];
      const { item } = this.view.entries.get(id) ?? reject('"sources" names something unknown or no longer current');
      return item.by === 'tool' ? reject(`${id} is tool output`) : item;
    });
    return { turns, items: [...new Set([...items, ...targets])] };
  }

  private checkTargets(op: Operation['op'], targets: readonly Item[], witness: Item): void {
    if (op === 'merge' && targets.length < 2) reject('a merge needs two items');
    if ((op === 'reword' || op === 'promote') && targets.length > 1) reject(`${op} takes one item`);
    if (op === 'merge' && new Set(targets.map(({ section }) => section)).size > 1)
      reject('the items differ in section');
    if (op === 'merge' && new Set(targets.map(({ branch }) => branch)).size > 1) reject('the items differ in branch');
    for (const item of targets) {
      if (op === 'close' && item.section !== 'pending') reject(`${item.id} is not pending`);
      if (op === 'promote' && this.view.entries.get(item.id)?.isInLongMemory) reject(`${item.id} is in long memory`);
      if (op !== 'replace' && op !== 'close') continue;
      if (byTime(item, witness) > 0) reject(`${item.id} is later than the turn cited`);
      const isElsewhere = item.branch && witness.branch && ![witness.branch, ...TRUNKS].includes(item.branch);
      if (op === 'replace' && isElsewhere) reject(`${item.id} belongs to another branch`);
    }
  }

  /** It takes its turn, time and branch from `anchor`, so that a fact does not grow younger by being reworded. */
  private newItem(operation: Operation, targets: readonly Item[], cited: Cited, anchor: Item): Item {
    const { op } = operation;
    const proposed = op === 'promote' ? anchor.text : operation.text;
    const text = this.redact(cut(oneLine(this.redact(proposed)), ITEM_LIMIT)) || reject('"text" is missing');
    const section = operation.section ?? targets[0]?.section ?? reject('"section" is missing');
    const related = [...this.view.entries.values()]
      .map(({ item }) => item)
      .filter((item) => item.by !== 'tool' && cited.turns.some(({ turn }) => turn === turnOf(item.id)));
    const evidence = evidenceOf(cited.turns, [...cited.items, ...related]);
    const lack = lackOfGround(text, evidence);
    if (lack) reject(lack);
    const number = changedNumber(text, targets.map((target) => target.text).join(' '), evidence.all);
    if (number) reject(`its sources do not mention ${number}`);
    if (section === 'encountered' && environmentFault(text)) reject('a failure of the environment is no lesson');

    const { date, time, tz, session, branch, author, scripted } = anchor;
    const inherited: Partial<Item> = restates(op) && section === anchor.section ? anchor : {};
    const { kind, ref, files, expires, touched } = inherited;
    const isKeptAsItWas = op === 'reword' || op === 'merge';
    const item: Item = {
      ...{ date, time, tz, session, branch, author, scripted, ref, files, expires, touched, section, text },
      id: passageId(turnOf(anchor.id), `${op} ${targets.map(({ id }) => id).join(' ')} ${text}`),
      by: 'model',
      kind: (section === 'encountered' && operation.kind) || kind,
      weight: Math.max(isKeptAsItWas ? 1 : MODEL_WEIGHT, ...targets.map(weightOf)),
      replaces: targets.length > 0 ? targets.map(({ id }) => id) : undefined,
      sources: this.lineage(text, cited, related),
    };
    this.checkIsNew(item, op, cited.turns);
    return item;
  }

  /** What was cited, and whatever else its words may have come from: forgetting any of these must reach it. */
  private lineage(text: string, { turns, items }: Cited, related: readonly Item[]): string[] {
    const echoed = [...this.view.entries.values()].map(({ item }) => item).filter((item) => echoes(text, item.text));
    const drawnOn = related.filter((item) => shareIn(item.text, text) > 0);
    return [...new Set([...turns.map(({ done }) => done), ...items, ...drawnOn, ...echoed].map(({ id }) => id))];
  }

  private checkIsNew(item: Item, op: Operation['op'], turns: readonly BatchTurn[]): void {
    const shown = [...this.view.entries.values()].map((entry) => entry.item);
    const staying = shown.filter((old) => !this.isChanged(old) && !item.replaces?.includes(old.id));
    const others = [...staying, ...this.changes.flatMap(({ written }) => written ?? [])];
    const isSame = (old: Item): boolean => old.section === item.section && gist(old.text) === gist(item.text);
    if (others.some(isSame) || [...others, ...this.view.retired].some(({ id }) => id === item.id)) {
      reject('memory already holds it');
    }
    if (op !== 'add') return;
    const isShown = (pick: string): boolean =>
      shown.some((old) => old.section !== 'done' && shareIn(pick, old.text) > 0.9);
    const gone = [
      ...this.view.retired.flatMap((old) => (turns.some(({ turn }) => turn === turnOf(old.id)) ? old.text : [])),
      ...turns.flatMap(({ picks }) => picks.filter((pick) => !isShown(pick))),
    ];
    if (gone.some((text) => echoes(item.text, text))) reject('it brings back what was deleted, closed or replaced');
  }
}

function evidenceOf(turns: readonly BatchTurn[], items: readonly Item[]): Evidence {
  const lines = [...turns.flatMap(({ lines }) => lines), ...items.map(({ by, text }) => ({ who: by, text }))];
  const join = (some: readonly { text: string }[]): string => some.map(({ text }) => text).join('\n');
  return { all: join(lines), persons: join(lines.filter(({ who }) => who === 'user' || who === 'hand')) };
}
