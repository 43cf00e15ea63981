// Applies a reply under the store's lock, to the memory as it is now, and tells the person what has changed.
import type * as z from 'zod/mini';
import { turnOf } from '../format/item.ts';
import { LOCAL } from '../store/layout.ts';
import { addNews } from '../store/news.ts';
import type { Project } from '../store/project.ts';
import { keepQueued } from '../store/queue.ts';
import type { Settings } from '../store/settings.ts';
import type { Store } from '../store/store.ts';
import { writeTask } from '../store/tasks.ts';
import { transact } from '../store/transaction.ts';
import { count, cut, listSome } from '../text/cut.ts';
import { shortHash } from '../text/hash.ts';
import { Problem } from '../text/problem.ts';
import type { Asked } from './asked.ts';
import { type Change, Changes } from './changes.ts';
import { curatedIds, markCurated } from './history.ts';
import { endedSchema, factSchema, listOf, namesIn, parseReply, type Reply, SHAPE_FIX, tidied } from './reply.ts';
import { foreignNumber, isQuoted } from './turns.ts';

const UNDO = 'To undo: `carryover drop <id>` what was kept, or `carryover note` what was ended.';
const SETTLE_DOUBT = 'It stands until you run `carryover drop <id>`, or `carryover note --replaces <id> <text>`.';

export interface Outcome {
  kind: Asked['kind'];
  turns: number;
  applied: Change[];
  /** `operation` is the entry's place in the reply, from 1. */
  rejected: { operation: number; text: string; reason: string }[];
  /** All that it proposed was refused, so nothing changed and the turns go on waiting. */
  isVoid: boolean;
}

/** Nobody's failure: the same turns can simply be asked about again. */
export class StaleReply extends Problem {}
/** The model answered, but not with anything that can be applied. */
export class RefusedReply extends Problem {}

export function assertNothingForgotten(store: Store, { forgettings }: Asked): void {
  if (store.ledger.idsOf('forgotten').size === forgettings && !store.folder.stat(LOCAL.forgetting)) return;
  throw new StaleReply(
    'Something was forgotten after the request was made, so its reply was discarded.',
    'Ask again, with `carryover curate` or `carryover curate --print`.',
  );
}

/** It takes the store's lock itself. */
export function applyReply(project: Project, settings: Settings, asked: Asked, answer: unknown): Outcome {
  const reply = parseReply(answer);
  const { memory } = project;
  return transact(memory, (store) => {
    assertNothingForgotten(store, asked);
    const changes = new Changes(project, store, asked);
    const { applied, turns } = changes;
    const rejected = [
      ...(asked.kind === 'write' ? write(changes, reply) : consolidate(changes, reply)),
      { text: 'the endings', reason: changes.finish() },
    ].flatMap(({ text, reason }, at) => (reason ? { operation: at + 1, text: changes.clean(text), reason } : []));
    const isVoid = asked.kind === 'write' && applied.length === 0 && rejected.length > 0;
    if (!isVoid) {
      store.save(settings.longMemoryBytes);
      noteTask(project, changes, reply);
      for (const line of [...conflictNews(project, changes, reply), ...newsOf(applied)]) addNews(memory, line);
      // A turn that has grown meanwhile has more to say.
      const read = asked.turns.filter(({ steps }, at) => turns[at]?.entry.steps === steps).map(({ turn }) => turn);
      markCurated(memory, read);
      keepQueued(memory, ({ turn }) => !read.includes(turn));
    }
    return { kind: asked.kind, turns: turns.length, applied, rejected, isVoid };
  });
}

type Verdict = { text: unknown; reason?: string };

function write(changes: Changes, { task, facts, ended }: Reply): Verdict[] {
  if (!Array.isArray(facts) && !task) throw new RefusedReply('The reply holds no list of facts.', SHAPE_FIX);
  const judge = <Entry>(list: unknown, schema: z.ZodMiniType<Entry>, decide: (entry: Entry) => string | undefined) =>
    listOf(list).map((given): Verdict => {
      const entry = tidied(given);
      const { data, error } = schema.safeParse(entry);
      const reason = data ? decide(data) : `"${String(error?.issues[0]?.path[0])}" is missing or not valid`;
      return { text: entry.text ?? entry.fact, reason };
    });
  return [...judge(facts, factSchema, (it) => changes.keep(it)), ...judge(ended, endedSchema, (it) => changes.end(it))];
}

function consolidate(changes: Changes, { page }: Reply): Verdict[] {
  if (changes.choosePage(listOf(page).map((line) => namesIn(tidied(line).from ?? line)))) return [];
  throw new RefusedReply('The reply lists too few facts for a page.', SHAPE_FIX);
}

function noteTask({ memory }: Project, changes: Changes, reply: Reply): void {
  const turns = changes.turns.flatMap((turn) => turn ?? []);
  const last = changes.turns.at(-1)?.entry;
  const given = [reply.task, reply.state].map((text) => changes.clean(text));
  const [task, state = ''] = given.map((text) => (foreignNumber(text, turns) ? '' : text));
  if (task && last?.session) writeTask(memory, { session: last.session, turn: turnOf(last.id), task, state });
}

/** Each line of an instruction file is complained of once. */
function conflictNews({ memory }: Project, changes: Changes, { conflicts }: Reply): string[] {
  return listOf(conflicts).flatMap((conflict) => {
    const { text, quote } = tidied(conflict);
    const line = changes.instructions.find((each) => isQuoted(changes.clean(quote), [each]));
    if (!line || !changes.clean(text) || curatedIds(memory).has(shortHash(line, 12))) return [];
    markCurated(memory, [shortHash(line, 12)]);
    return `an instruction file says “${changes.clean(line)}”, but memory says “${changes.clean(text)}” Correct one.`;
  });
}

function newsOf(applied: readonly Change[]): string[] {
  const listed = (label: string, ...ops: string[]): string[] => {
    const changes = applied.filter(({ op }) => ops.includes(op));
    const named = changes.map(({ id, ids, text }) => `“${cut(text, 90)}” (${ids[0] ?? id})`);
    return named.length > 0 ? [`${label} ${listSome(named, 3)}`] : [];
  };
  const changed = [...listed('kept', 'add'), ...listed('ended', 'replace', 'close', 'drop', 'merge')].join('; ');
  const doubted = listed('perhaps out of date:', 'doubt').map((line) => `${line}. ${SETTLE_DOUBT}`);
  return changed ? [...doubted, `${changed}. ${UNDO}`] : doubted;
}

/** For `curate`: every change, and every refusal with its reason. */
export const describeOutcome = ({ kind, turns, applied, rejected }: Outcome): string[] => [
  `${kind === 'write' ? `Reviewed ${count(turns, 'turn')}` : 'Consolidated long memory'}: ${count(applied.length, 'change')} applied, ${rejected.length} rejected.`,
  ...applied.map(({ op, ids, id, text }) => `  ${op.padEnd(9)}${ids[0] ?? id} ${text}`),
  ...rejected.map(({ text, reason }) => `  rejected ${text && `${text} — `}${reason}`),
];
