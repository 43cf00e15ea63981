import type { Turn } from '../../core/hosts/turn.ts';
import { cut, oneLine } from '../../core/text/cut.ts';
import { shortHash } from '../../core/text/hash.ts';
import type { Draft } from '../draft.ts';
// The host's task list, as open work.
import type { Item } from '../memory/item.ts';

/** More open tasks than this are a plan, and share one item. */
const LISTED_APART = 4;
const LISTED_TOGETHER = 14;
const LIST_ROOM = 560;
const LIST = 'Open tasks: ';

export interface TaskChanges {
  open: Draft[];
  /** The refs of the items that no longer hold. */
  finished: string[];
}

/** Task numbers start again in each session. */
const taskRef = (turn: Turn, id: string): string => shortHash(/^\d+$/.test(id) ? `${turn.session} ${id}` : id, 6);

function tasksOf({ ref = '', text }: Item): [ref: string, subject: string][] {
  const subjects = text.slice(LIST.length).split('; ');
  return ref.split('+').map((own, at) => [own, subjects[at] ?? '']);
}

/** `waiting` holds the open items of earlier turns. A list that has changed gives way to what is left of it. */
export function taskChanges(turn: Turn, waiting: readonly Item[]): TaskChanges {
  const updates = turn.steps.flatMap((task) => (task.kind === 'task' ? { ...task, ref: taskRef(turn, task.id) } : []));
  const lists = waiting.filter(
    (item) => item.kind === 'task' && item.text.startsWith(LIST) && updates.some(({ ref }) => item.ref?.includes(ref)),
  );
  const subjects = new Map(lists.flatMap(tasksOf));
  const finished = new Set<string>();
  for (const { ref, subject, isDone } of updates) {
    if (subject) subjects.set(ref, oneLine(subject));
    if (isDone) finished.add(ref);
    else finished.delete(ref);
  }
  const left = [...subjects].filter(
    ([ref, subject]) => subject && !finished.has(ref) && !waiting.some((item) => item.ref === ref),
  );
  const step = turn.steps.findLastIndex(({ kind }) => kind === 'task');
  const draft = ([ref, text]: [string, string]): Draft => ({
    section: 'pending',
    text,
    by: 'agent',
    kind: 'task',
    weight: 5,
    step,
    ref,
  });
  const isList = left.length > (lists.length > 0 ? 1 : LISTED_APART);
  const open = isList
    ? [draft(asList(left.slice(0, LISTED_TOGETHER)))]
    : left.map(([ref, subject]) => draft([ref, cut(subject, 300)]));
  const outdated = lists.flatMap(({ ref = '' }) => (ref === open[0]?.ref ? [] : ref));
  return { open, finished: [...finished, ...outdated] };
}

function asList(tasks: readonly [string, string][]): [string, string] {
  const subjects = tasks.map(([, subject]) => subject.replaceAll('; ', ', '));
  const share = subjects.join('; ').length <= LIST_ROOM ? LIST_ROOM : Math.floor(LIST_ROOM / tasks.length) - 2;
  return [tasks.map(([ref]) => ref).join('+'), LIST + subjects.map((subject) => cut(subject, share)).join('; ')];
}
