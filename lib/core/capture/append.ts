// Appends a turn's entry to the diary, and marks the earlier lines that it ends. No other line of the day is read.
import { type CheckRun, checkRef, type Draft, type Entry, settles, stepsOf, type Turn } from '#diary';
import { entryId, type Item, isHandEdited, passageId, sessionPrefix, TEXT_LIMIT, turnOf } from '#format';
import { type Cursor, type Ending, type OpenLine, type Transaction, toOpenLine } from '#store';
import { cut, oneLine, type Stamp, shortHash, uniqueBy } from '#text';

const RUNS = / \((\d+) runs\)$/;
const MOST_TASKS = 20;

/** `before` is the turn's entry from an earlier capture, and `open` are the lines that were open until now. */
type Place = Stamp & { author?: string; before?: Item; open: readonly OpenLine[] };
/** Each task that a turn touched, as it left it, by its `ref`. */
type Tasks = Map<string, { subject: string; isDone: boolean }>;

export function appendEntry(store: Transaction, turn: Turn, entry: Entry, { before, ...place }: Place) {
  const { date, time, tz } = before ?? place;
  const day = store.day(date);
  const [session, scripted] = [turn.session && sessionPrefix(turn.session), turn.isScripted || undefined];
  const origin = { date, time, tz, session, branch: turn.branch, author: place.author, scripted };
  const toItem = (draft: Draft, id = passageId(turn.id, draft.source ?? draft.text)): Item => ({
    ...draft,
    ...origin,
    id,
    // Joining lines can bring a name and its value together, so the words are redacted once more.
    text: cut(store.redact(draft.text), TEXT_LIMIT),
    body: draft.body === undefined ? undefined : store.redact(draft.body),
  });
  const progress = { steps: turn.steps.length, partial: turn.isInProgress };
  const done = { ...toItem(entry.done, entryId(turn.id)), folder: turn.folder, ...progress };
  const tasks = tasksOf(turn);
  const open = endOpenLines(store, place.open, { ...turn, session, tasks, checks: entry.activity.checks });
  const drafts = !before && collapseRun(store, done) ? [] : [...entry.filed, ...taskDrafts(tasks, open)];
  const items = drafts.map((draft) => toItem(draft));
  // A task whose words were withheld counts as open without a line, so that the host's next list does not log it.
  const filed = uniqueBy(items, ({ id }) => id).filter(({ text }) => text);

  const logged = before ? day.itemsOfTurn(turn.id) : [];
  for (const item of [done, ...filed]) {
    const old = logged.find(({ id }) => id === item.id);
    if (old && isHandEdited(old)) day.mark(old.id, item === done ? progress : {});
    else day.put({ ...item, ticked: old?.ticked, replacedBy: old?.replacedBy }, !old);
  }
  // What the turn had left open at a compaction may have been finished since.
  for (const { id, kind, ticked } of logged)
    if ((kind === 'check' || kind === 'task' || kind === 'steps') && !ticked && !filed.some((item) => item.id === id))
      day.remove(id);
  const rule = entry.rule && !before && toItem({ text: entry.rule, section: 'decided', by: 'user' });
  if (rule) store.tolerate(() => addRule(store, rule));
  store.newEntries.push(done);
  const opened = items.flatMap((item) => (item.section === 'pending' ? toOpenLine(item, turn.at || 0) : []));
  return { lines: Math.max(0, 1 + filed.length - logged.length), open: [...open, ...opened] };
}

function addRule(store: Transaction, rule: Item): void {
  if (store.facts.like(rule.text).some(({ id, text }) => text === rule.text && id !== rule.id)) return;
  store.addFact({ ...rule, kind: 'note', branch: undefined });
}

/** A scripted run that changed nothing takes the place of one that went the same way that day, give or take its numbers. */
function collapseRun(store: Transaction, done: Item): boolean {
  if (!done.scripted || done.files || done.commit) return false;
  const day = store.day(done.date);
  done.ref = shortHash(`${done.text} ${done.body}`.replace(/\d+/g, '0'), 8);
  const earlier = day.sheet.last('done', ` ref=${done.ref} `)?.item;
  if (!earlier || isHandEdited(earlier)) return false;
  day.remove(earlier.id);
  const runs = Number(RUNS.exec(earlier.text)?.[1] ?? 1) + 1;
  done.text = store.redact(`${cut(done.text, TEXT_LIMIT - 20)} (${runs} runs)`);
  return true;
}

function tasksOf(turn: Turn): Tasks {
  const tasks: Tasks = new Map();
  for (const { id, subject, isDone } of stepsOf(turn, 'task')) {
    // Task numbers start again in each session.
    const ref = shortHash(/^\d+$/.test(id) ? `${turn.session} ${id}` : id, 6);
    tasks.set(ref, { subject: oneLine(subject) || (tasks.get(ref)?.subject ?? ''), isDone });
  }
  return tasks;
}

const taskDrafts = (tasks: Tasks, open: readonly OpenLine[]): Draft[] =>
  [...tasks]
    .filter(([ref, { isDone }]) => !isDone && !open.some((line) => line.ref === ref))
    .slice(0, MOST_TASKS)
    .map(([ref, { subject }]) => ({ section: 'pending', text: subject, by: 'agent', kind: 'task', ref }));

/** A turn, or a run of `verify`. `session` is as the diary names it. */
type News = Pick<Turn, 'id' | 'at' | 'branch' | 'session'> & { checks: CheckRun[]; tasks?: Tasks };

/** Returns the lines that stay open. */
export function endOpenLines(store: Transaction, open: readonly OpenLine[], { checks, ...turn }: News): OpenLine[] {
  const endingOf = ({ kind, ref = '', ...line }: OpenLine): Ending | undefined => {
    // The diary now says more than those next steps did.
    if (kind === 'steps') return turn.session && line.session === turn.session ? { lapsed: true } : undefined;
    if (kind === 'task') return turn.tasks?.get(ref)?.isDone ? { ticked: true } : undefined;
    if (line.branch !== turn.branch) return undefined;
    if (checks.some(({ passed, check }) => passed && settles(check, ref))) return { ticked: true };
    return checks.some(({ check }) => checkRef(check) === ref) ? { lapsed: true } : undefined;
  };
  return open.filter((line) => {
    if (turnOf(line.id) === turn.id) return false;
    const ending = line.at > turn.at ? undefined : endingOf(line);
    // An old day that cannot be read must not cost the new turn.
    if (ending) store.dayIfReadable(line.date)?.mark(line.id, ending);
    return !ending;
  });
}

/**
 * A request that follows the same message as an earlier one has taken that one back, and all after it. What the person
 * has edited since stands. Returns whether the last of `turns` is such a request.
 */
export function dropRewound(store: Transaction, turns: NonNullable<Cursor['history']>): boolean {
  const last = turns.at(-1);
  const first = turns.findIndex(({ parent }) => parent && parent === last?.parent);
  const rewound = turns.slice(first, -1);
  for (const item of rewound.flatMap(({ id, date }) => store.dayIfReadable(date)?.itemsOfTurn(id) ?? [])) {
    const fact = item.isFact ? store.facts.get(item.id) : undefined;
    const stands = isHandEdited(fact ?? item) || fact?.pin;
    if (!stands && !item.replacedBy) store.end(item, { replacedBy: `dropped:${last?.id}` });
  }
  return rewound.length > 0;
}
