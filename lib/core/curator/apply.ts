// Applies a reply under the store's lock, to the memory as it is now, which may not be what the model saw.
import { isInProject } from '../../old/briefing/lost-files.ts';
import { turnOf } from '../../old/memory/item.ts';
import { isLasting } from '../../old/memory/value.ts';
import { Memory } from '../../old/store/memory.ts';
import { type Transaction, transact } from '../../old/store/transaction.ts';
import { LOCAL, LONG_MEMORY } from '../store/layout.ts';
import type { Project } from '../store/project.ts';
import { hasQueued, keepQueued, readQueue } from '../store/queue.ts';
import type { Settings } from '../store/settings.ts';
import { Problem } from '../text/problem.ts';
import { stampOf } from '../text/time.ts';
import { type BatchTurn, doneItemOf, readTurns } from './batch.ts';
import { type Decision, Planner, type Rejection } from './plan.ts';
import { planReply } from './plan-reply.ts';
import { parseReply, type Reply } from './reply.ts';
import { forgettingsIn, nextRequest, RETRY_FILE, type Request } from './request.ts';
import { type Asked, readState, updateState } from './state.ts';
import { viewOf } from './view.ts';

const BACKUPS_KEPT = 10;
const TRANSCRIPTS_FOLLOWED = 8;

export interface Outcome {
  kind: Asked['kind'];
  turns: number;
  decisions: Decision[];
  rejections: Rejection[];
  /** Every operation was rejected, so the turns go on waiting for a corrected reply. */
  isVoid: boolean;
}

/** Nobody's failure: the same turns can simply be asked about again. */
export class StaleReply extends Problem {}

export function assertNothingForgotten(store: Memory, { forgettings }: Asked): void {
  if (forgettingsIn(store) === forgettings && !store.folder.stat(LOCAL.forgetting)) return;
  throw new StaleReply(
    'Something was forgotten after the request was made, so its reply was discarded.',
    'Ask again, with `carryover curate` or `carryover curate --print`.',
  );
}

/** Notes what the request shows, so that the reply's handles keep their meaning whatever is captured meanwhile. */
export function printRequest(project: Project, settings: Settings): Request {
  const request = nextRequest(project, settings, new Memory(project.memory));
  transact(project.memory, () => updateState(project.memory, () => ({ asked: request.asked })));
  return request;
}

/** Applies the answer to the request that was last printed. */
export function applyPrinted(project: Project, settings: Settings, answer: string): Outcome {
  const reply = parseReply(answer);
  const store = new Memory(project.memory);
  const printed = readState(project.memory).asked;
  // Its handles would name other turns and facts than those that the model saw.
  if (!printed && !('operations' in reply)) {
    throw new Problem(
      'No request is waiting for this reply: it was applied already, or none was printed.',
      'Run `carryover curate --print`, and apply the answer to that.',
    );
  }
  const asked = printed ?? nextRequest(project, settings, store).asked;
  // An operation names turns by id, so it may cite one that has come since.
  const cited =
    'operations' in reply ? reply.operations.flatMap((it) => (typeof it === 'string' ? [] : it.sources)) : [];
  const wanted = new Set([...asked.turns, ...cited.map(turnOf)]);
  const turns = readTurns(
    project,
    store,
    readQueue(project.memory).filter(({ turn }) => wanted.has(turn)),
    Infinity,
  );
  return transact(project.memory, (locked) => applyReply(project, settings, locked, { asked, turns }, reply));
}

export function applyReply(
  project: Project,
  settings: Settings,
  store: Transaction,
  request: Pick<Request, 'asked' | 'turns'>,
  reply: Reply,
): Outcome {
  const { asked } = request;
  assertNothingForgotten(store, asked);
  store.adoptLongMemoryEdits();
  const turns = request.turns.filter((turn) => doneItemOf(store, turn));
  // A consolidation ends every earlier one, on whatever day that was.
  const dates =
    asked.kind === 'write'
      ? [...asked.dates, ...turns.map(({ date }) => date)]
      : [...asked.dates, ...store.watchedDates()];
  const view = viewOf(store, project.marker?.author, dates);
  const shown = asked.items.flatMap((id) => view.standing.get(id) ?? []);
  const planner = new Planner({
    view,
    turns,
    shown,
    redact: store.redact,
    isInProject: (path) => isInProject(project, path),
  });
  const changes = planReply(reply, asked, planner, stampOf(Date.now()));
  const { decisions, rejections } = planner;
  const isVoid = 'operations' in reply && decisions.length === 0 && rejections.length > 0;
  if (!isVoid) {
    if (decisions.length > 0 || 'page' in reply) backUp(store);
    // A turn that has grown meanwhile has more to say.
    const finished = turns.filter((turn) => doneItemOf(store, turn)?.steps === turn.done.steps);
    store.apply(changes);
    store.save(settings.longMemoryBytes);
    moveOn(store, asked, finished, 'facts' in reply ? planner : undefined);
  }
  return { kind: asked.kind, turns: turns.length, decisions, rejections, isVoid };
}

/** Takes the turns off the queue, unless some of their facts deserve a second try. */
function moveOn({ folder }: Transaction, asked: Asked, finished: readonly BatchTurn[], written?: Planner): void {
  const rejected = (written?.rejections ?? []).flatMap(({ text, reason }) =>
    text ? `${JSON.stringify(text)}: ${reason}` : [],
  );
  const isRetried = rejected.length > 0 && !asked.isRetry;
  const through = isRetried ? [] : finished;
  if (isRetried) folder.writeState(RETRY_FILE, { turns: asked.turns, rejected });
  else folder.remove(RETRY_FILE);
  keepQueued(folder, (queued) => !through.some(({ turn }) => turn === queued.turn));
  const arrived = written?.decisions.filter((decision) => decision.written && isLasting(decision.written)).length ?? 0;
  updateState(folder, ({ newFacts = 0, lastTurns = [], day }) => {
    // One that was made in the middle of a backlog is followed by another at its end.
    if (asked.kind === 'consolidate')
      return { asked: undefined, newFacts: 0, consolidatedOn: hasQueued(folder, 1) ? '' : day };
    const places = through.map(({ turn, date, host, path, offset }) => ({ turn, date, host, path, offset }));
    const byPath = new Map([...lastTurns, ...places].map((place) => [place.path, place]));
    return {
      asked: undefined,
      newFacts: newFacts + arrived,
      lastTurns: [...byPath.values()].slice(-TRANSCRIPTS_FOLLOWED),
    };
  });
}

function backUp({ folder, redact }: Transaction): void {
  const text = folder.read(LONG_MEMORY)?.text;
  if (text === undefined) return;
  const older = folder.list(LOCAL.backups).filter((name) => name.endsWith(LONG_MEMORY));
  folder.write(`${LOCAL.backups}/${new Date().toISOString().replaceAll(':', '-')}-${LONG_MEMORY}`, redact(text));
  for (const name of older.slice(0, 1 - BACKUPS_KEPT)) folder.remove(`${LOCAL.backups}/${name}`);
}
