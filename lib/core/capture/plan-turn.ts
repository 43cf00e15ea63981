// A turn's drafts as changes to the log, given what memory already holds.
import {
  DAYS_LEFT_ALONE,
  ITEM_LIMIT,
  type Item,
  isLive,
  isReworded,
  passageId,
  sessionPrefix,
  turnOf,
} from '../memory/item.ts';
import type { Redactor } from '../redact/redact.ts';
import { progressOn } from '../select/closing.ts';
import type { Selection } from '../select/select.ts';
import { taskChanges } from '../select/tasks.ts';
import { type Draft, isAnswered, type Turn } from '../select/turn.ts';
import { cut, oneLine } from '../text/cut.ts';
import { shortHash } from '../text/hash.ts';
import { addDays, daysBetween, type Stamp } from '../text/time.ts';
import { Plan } from './plan.ts';

const RUNS = / \((\d+) runs\)$/;

/** Where a turn goes in the log, and what is there already. */
export interface TurnContext {
  stamp: Stamp;
  /** The turn's own lines from an earlier capture, as their file has them. Empty unless the turn has grown since. */
  logged: readonly Item[];
  known: readonly Item[];
  /** What `rewoundBy` found. It is not among `known`. */
  rewound: readonly Item[];
  author?: string;
  redact: Redactor;
}

export function planTurn(turn: Turn, selection: Selection, context: TurnContext): Plan {
  const { stamp, logged, known } = context;
  const plan = new Plan(known);
  const before = logged.find(({ id }) => id === `${turn.id}.0`);
  const earlier = known.filter(({ id }) => !id.startsWith(turn.id));
  for (const item of context.rewound) plan.replace(item, `dropped:${turn.id}`);
  if (isAnswered(turn)) for (const offer of offersTo(turn, earlier)) plan.remove(offer);
  const done = { ...itemFrom(selection.done, turn, { ...context, stamp: before ?? stamp }), ref: parentRef(turn) };
  const lastRun = before ? undefined : earlier.findLast((item) => isSameRun(item, done));
  if (lastRun) {
    plan.remove(lastRun);
    done.text = context.redact(`${done.text} (${Number(RUNS.exec(lastRun.text)?.[1] ?? 1) + 1} runs)`);
  }

  const open = plan.known.filter((item) => !item.id.startsWith(turn.id) && isOpenOn(item, stamp.date));
  const waiting = open.filter(({ branch }) => !branch || branch === turn.branch);
  const tasks = taskChanges(turn, waiting);
  const { finished, touched } = progressOn(waiting, turn, selection, tasks.finished);
  for (const item of finished) plan.close(item);
  for (const item of touched) if (item.date < stamp.date) plan.annotate(item, { touched: stamp.date });
  for (const item of open)
    if (!finished.includes(item) && !touched.includes(item) && isLeft(item, done)) plan.lapse(item, stamp.date);

  const toItem = (draft: Draft): Item => itemFrom(draft, turn, { ...context, stamp: before ?? stamp });
  const drafted = (lastRun ? [] : [...selection.drafts, ...tasks.open]).map((draft) => ({
    draft,
    item: toItem(draft),
  }));
  // Work that the turn had left open at a compaction may have been finished since, and its paragraphs outdone.
  for (const old of logged) {
    if (old.by === 'model' || old.pin || isReworded(old) || drafted.some(({ item }) => item.id === old.id)) continue;
    if (old.section === 'pending') plan.close(old);
    else if (old.kind === 'excerpt') plan.remove(old);
  }
  const stillKnown = plan.known.filter(({ id }) => !id.startsWith(turn.id));
  for (const { draft, item } of drafted) {
    const old = [...logged, ...plan.known].find(({ id }) => id === item.id);
    if (old && !isReworded(old)) plan.put({ ...old, ...item });
    // An item that is missing although its step was read before was deleted by a person.
    if (old || draft.step < (before?.steps ?? -1) || isRepeat(item, stillKnown)) continue;
    if (item.kind === 'excerpt') plan.put(item);
    else plan.add(item);
  }

  const closes = [...(before?.closes ?? []), ...finished.map(({ id }) => id)];
  const progress = { steps: turn.steps.length, partial: turn.isInProgress, closes };
  if (before && isReworded(before)) plan.annotate(before, progress);
  else plan.put({ ...before, ...done, ...progress });
  return plan;
}

const isOpenOn = (item: Item, date: string): boolean =>
  item.section === 'pending' && item.date !== '' && item.date <= date && isLive(item, date);

/** Whether the work has moved on from what the agent left open. What a person or the curator opened does not lapse. */
function isLeft(item: Item, done: Item): boolean {
  if (item.by !== 'agent' || item.pin || item.expires || item.kind === 'note' || isReworded(item)) return false;
  if (done.scripted || item.session === done.session || item.author !== done.author) return false;
  const days = daysBetween(item.touched ?? item.date, done.date);
  return item.kind === 'offer' ? days > 0 || done.files !== undefined : days >= DAYS_LEFT_ALONE;
}

const parentRef = ({ session, parent }: Turn): string | undefined => parent && shortHash(`${session} ${parent}`, 6);

/** The items of the turns that the person took back by rewinding the conversation. `known` is in the order of the log. */
export function rewoundBy(turn: Turn, known: readonly Item[]): Item[] {
  const ref = parentRef(turn);
  const own = known.filter(({ id, session }) => id.endsWith('.0') && session === sessionPrefix(turn.session ?? ''));
  const from = ref ? own.findIndex((item) => item.ref === ref) : -1;
  const turns = from < 0 ? [] : own.slice(from).map(({ id }) => turnOf(id));
  const isRewound = (item: Item): boolean =>
    turns.includes(turnOf(item.id)) && !item.pin && !item.replacedBy && !isReworded(item);
  return turns.includes(turn.id) ? [] : known.filter(isRewound);
}

/** A scripted run that changed nothing, and went as an earlier one of that day did, give or take its numbers. */
function isSameRun(old: Item, done: Item): boolean {
  const isPoll = (item: Item): boolean => !!item.scripted && item.id.endsWith('.0') && !item.files && !item.commit;
  const wording = ({ text }: Item): string => text.replace(RUNS, '').replace(/\d+/g, '0');
  return isPoll(done) && isPoll(old) && old.date === done.date && !old.pin && wording(old) === wording(done);
}

/** The agent's offers that this turn answers, in words or by moving on. */
function offersTo(turn: Turn, earlier: readonly Item[]): Item[] {
  const session = turn.session && sessionPrefix(turn.session);
  return earlier.filter(
    (item) => item.kind === 'offer' && item.session === session && !item.ticked && !item.pin && !isReworded(item),
  );
}

function itemFrom(draft: Draft, turn: Turn, { stamp: { date, time, tz }, known, author, redact }: TurnContext): Item {
  const { source, borrows, step: _step, ...fields } = draft;
  const session = turn.session && sessionPrefix(turn.session);
  const isEarlierTurn = (item: Item): boolean =>
    item.session === session && item.id.endsWith('.0') && turnOf(item.id) !== turn.id;
  const lender = borrows ? known.findLast(isEarlierTurn) : undefined;
  return {
    ...fields,
    id: draft.section === 'done' ? `${turn.id}.0` : passageId(turn.id, source ?? draft.text),
    date,
    time,
    tz,
    // Joining and unwrapping text can bring a name and its value together, so it is redacted once more.
    text: cut(redact(oneLine(draft.text)), ITEM_LIMIT),
    session,
    // Forgetting that turn must reach its words here.
    sources: lender && [turnOf(lender.id)],
    branch: turn.branch,
    author: author || undefined,
    scripted: turn.isScripted || undefined,
    // Tool output stays out of long memory, so no turn of a later week would come across it.
    expires: draft.kind === 'check' ? addDays(date, DAYS_LEFT_ALONE) : undefined,
  };
}

/** The same failure, task or paragraph again. */
function isRepeat(item: Item, earlier: readonly Item[]): boolean {
  const isAlike = (old: Item): boolean =>
    old.section === item.section && old.branch === item.branch && isLive(old, item.date);
  if (item.ref && item.section === 'pending') return earlier.some((old) => isAlike(old) && old.ref === item.ref);
  if (item.by !== 'tool' && item.kind !== 'excerpt') return false;
  const withoutCount = (text: string): string => text.replace(/ failed \d+ times/, ' failed');
  return earlier.some(
    (old) => isAlike(old) && old.date === item.date && withoutCount(old.text) === withoutCount(item.text),
  );
}
