// A turn's drafts as changes to the log, given what memory already holds.
import { ITEM_LIMIT, type Item, isLive, isReworded, passageId, sessionPrefix } from '../memory/item.ts';
import type { Redactor } from '../redact/redact.ts';
import { progressOn } from '../select/closing.ts';
import type { Draft } from '../select/draft.ts';
import type { Selection } from '../select/select.ts';
import { taskChanges } from '../select/tasks.ts';
import { isAnswered, type Turn } from '../select/turn.ts';
import { cut, oneLine } from '../text/cut.ts';
import type { Stamp } from '../text/time.ts';
import { Plan } from './plan.ts';

/** Where a turn goes in the log, and what is there already. */
export interface TurnContext {
  stamp: Stamp;
  /** The turn's own lines from an earlier capture, as their file has them. Empty unless the turn has grown since. */
  logged: readonly Item[];
  known: readonly Item[];
  author?: string;
  redact: Redactor;
}

export function planTurn(turn: Turn, selection: Selection, context: TurnContext): Plan {
  const { stamp, logged, known } = context;
  const plan = new Plan(known);
  const before = logged.find(({ id }) => id === `${turn.id}.0`);
  const earlier = known.filter(({ id }) => !id.startsWith(turn.id));
  if (isAnswered(turn)) for (const offer of offersTo(turn, earlier)) plan.remove(offer);

  const waiting = plan.known.filter((item) => !item.id.startsWith(turn.id) && isWaiting(item, turn, stamp.date));
  const tasks = taskChanges(turn, waiting);
  const { finished, touched } = progressOn(waiting, turn, selection.dialogue, selection.activity, tasks.finished);
  for (const item of finished) plan.close(item);
  for (const item of touched) if (item.date < stamp.date) plan.annotate(item, { touched: stamp.date });

  const toItem = (draft: Draft): Item => itemFrom(draft, turn, { ...context, stamp: before ?? stamp });
  const drafted = [...selection.drafts, ...tasks.open].map((draft) => ({ draft, item: toItem(draft) }));
  // Work that the turn had left open at a compaction may have been finished since.
  for (const old of logged) {
    const isGuess = old.section === 'pending' && old.by !== 'model' && !isReworded(old);
    if (isGuess && !drafted.some(({ item }) => item.id === old.id)) plan.close(old);
  }
  const stillKnown = plan.known.filter(({ id }) => !id.startsWith(turn.id));
  for (const { draft, item } of drafted) {
    const old = [...logged, ...plan.known].find(({ id }) => id === item.id);
    if (old && !isReworded(old)) plan.put({ ...old, ...item });
    // An item that is missing although its step was read before was deleted by a person.
    else if (!old && draft.step >= (before?.steps ?? -1) && !isRepeat(item, stillKnown)) plan.add(item);
  }

  const closes = [...(before?.closes ?? []), ...finished.map(({ id }) => id)];
  const progress = { steps: turn.steps.length, partial: turn.isInProgress, closes };
  if (before && isReworded(before)) plan.annotate(before, progress);
  else plan.put({ ...before, ...toItem(selection.done), ...progress });
  return plan;
}

/** Open work that this turn could finish: of its own branch, and not from a later day. */
const isWaiting = (item: Item, turn: Turn, date: string): boolean =>
  item.section === 'pending' &&
  item.date !== '' &&
  item.date <= date &&
  isLive(item, date) &&
  (!item.branch || item.branch === turn.branch);

/** The agent's offers that this turn answers, in words or by moving on. */
function offersTo(turn: Turn, earlier: readonly Item[]): Item[] {
  const session = turn.session && sessionPrefix(turn.session);
  return earlier.filter(
    (item) => item.kind === 'offer' && item.session === session && !item.ticked && !item.pin && !isReworded(item),
  );
}

function itemFrom(draft: Draft, turn: Turn, { stamp: { date, time, tz }, author, redact }: TurnContext): Item {
  const { source, step: _step, evidence: _evidence, ...fields } = draft;
  return {
    ...fields,
    id: draft.section === 'done' ? `${turn.id}.0` : passageId(turn.id, source ?? draft.text),
    date,
    time,
    tz,
    // Joining and unwrapping text can bring a name and its value together, so it is redacted once more.
    text: cut(redact(oneLine(draft.text)), ITEM_LIMIT),
    session: turn.session && sessionPrefix(turn.session),
    branch: turn.branch,
    author: author || undefined,
    scripted: turn.isScripted,
  };
}

/** The same failure or task again. */
function isRepeat(item: Item, earlier: readonly Item[]): boolean {
  const isAlike = (old: Item): boolean => old.section === item.section && old.branch === item.branch && !old.ticked;
  if (item.ref && item.section === 'pending') return earlier.some((old) => isAlike(old) && old.ref === item.ref);
  if (item.by !== 'tool') return false;
  const withoutCount = (text: string): string => text.replace(/ failed \d+ times/, ' failed');
  return earlier.some(
    (old) => isAlike(old) && old.date === item.date && withoutCount(old.text) === withoutCount(item.text),
  );
}
