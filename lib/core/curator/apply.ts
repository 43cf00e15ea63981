// Applies a reply under the store's lock, to the memory as it is now, which may not be what the model saw.
import { condense } from '../memory/condense.ts';
import { type Item, turnOf } from '../memory/item.ts';
import { parseLongMemory } from '../memory/long-memory.ts';
import { itemsOf } from '../memory/page.ts';
import { LASTING_WEIGHT } from '../memory/value.ts';
import { LOCAL, LONG_MEMORY } from '../store/layout.ts';
import type { Memory } from '../store/memory.ts';
import { keepQueued } from '../store/queue.ts';
import type { Transaction } from '../store/transaction.ts';
import { Problem } from '../text/problem.ts';
import { localToday } from '../text/time.ts';
import type { Batch } from './batch.ts';
import { allowedLoss, lostLines } from './loss.ts';
import { type Change, Planner, type Rejection } from './plan.ts';
import type { Operation } from './reply.ts';
import { doneItemOf, forgettingsIn, viewOf } from './view.ts';

const BACKUPS_KEPT = 10;

export interface Outcome {
  turns: number;
  changes: Change[];
  rejections: Rejection[];
}

/** The model answered in due form, and the answer as a whole will not do. */
export class RefusedReply extends Problem {}

/** Nobody's failure: the same turns can simply be asked about again. */
export class StaleReply extends Problem {}

export function assertNothingForgotten(store: Memory, { forgettings }: Pick<Batch, 'forgettings'>): void {
  if (forgettingsIn(store) === forgettings && !store.folder.stat(LOCAL.forgetting)) return;
  throw new StaleReply(
    'Something was forgotten after the request was made, so its reply was discarded.',
    'Ask again, with `carryover curate` or `carryover curate --print`.',
  );
}

export interface Applying {
  batch: Batch;
  operations: readonly (Operation | string)[];
  author?: string;
  cap: number;
}

/** Changes only what `store` holds in memory; `saveOutcome` writes it. */
export function stageReply(store: Transaction, { batch, operations, author, cap }: Applying): Outcome {
  assertNothingForgotten(store, batch);
  store.adoptLongMemoryEdits();
  const turns = batch.turns.filter((turn) => doneItemOf(store, turn));
  const view = viewOf(store, turns, author);
  const planner = new Planner(turns, view, store.redact);
  for (const operation of operations) planner.consider(operation);
  const { changes, rejections, rewordings } = planner;

  const dates = [...new Set([...view.entries.values()].map(({ item }) => item.date))];
  const before = longMemoryFrom(store, dates, cap);
  for (const change of changes) write(store, change);
  const loss = (): number => lostLines(before, longMemoryFrom(store, dates, cap), rewordings).length;
  // In a full memory new lines push old ones out. The last ones stay in the log, rather than cost the whole reply.
  const additions = changes.flatMap(({ op, written }) => (['add', 'promote'].includes(op) && written) || []);
  while (loss() > allowedLoss(before)) {
    const { id, date } = additions.pop() ?? refuse(loss(), before.length);
    store.day(date).annotate(id, { weight: LASTING_WEIGHT - 1 });
  }
  return { turns: turns.length, changes, rejections };
}

export function saveOutcome(store: Transaction, { batch, cap }: Applying, { changes }: Outcome): void {
  if (changes.length > 0) {
    backUp(store);
    store.save(cap);
  }
  // A turn that has grown meanwhile has more to say.
  const finished = batch.turns.filter((turn) => (doneItemOf(store, turn) ?? turn.done).steps === turn.done.steps);
  keepQueued(store.folder, (queued) => !finished.some(({ turn }) => turn === queued.turn));
}

function refuse(lost: number, lines: number): never {
  throw new RefusedReply(
    `The reply was refused: it would lose ${lost} of the ${lines} lines of long memory, which is over a quarter.`,
    'Nothing was changed. If this goes on, check that .memory/criteria.md does not ask for so much to go.',
  );
}

function write(store: Transaction, { op, targets, witness, written }: Change): void {
  if (written) store.day(written.date).put(written);
  for (const target of targets) {
    if (op === 'close') store.close(target);
    else store.replace(target, written?.id ?? `dropped:${turnOf(witness.id)}`);
  }
  if (op !== 'close') return;
  const day = store.day(witness.date);
  day.annotate(witness.id, { closes: [...(day.find(witness.id)?.closes ?? []), ...targets.map(({ id }) => id)] });
}

/** The lines that saving would give. */
function longMemoryFrom(store: Transaction, dates: readonly string[], cap: number): Item[] {
  const days = new Map(dates.filter((date) => date && store.hasDay(date)).map((date) => [date, store.itemsOn(date)]));
  const { text } = condense({ current: store.longMemory(), days, ledger: store.ledger, cap, today: localToday() });
  return itemsOf(parseLongMemory(text));
}

function backUp({ folder, redact }: Transaction): void {
  const text = folder.read(LONG_MEMORY)?.text;
  if (text === undefined) return;
  const older = folder.list(LOCAL.backups).filter((name) => name.endsWith(LONG_MEMORY));
  folder.write(`${LOCAL.backups}/${new Date().toISOString().replaceAll(':', '-')}-${LONG_MEMORY}`, redact(text));
  for (const name of older.slice(0, 1 - BACKUPS_KEPT)) folder.remove(`${LOCAL.backups}/${name}`);
}
