// Finding the item and the store that a command is about.
import { DROPPED, type Item } from '../../core/memory/item.ts';
import type { Memory } from '../../core/store/memory.ts';
import { type Project, personalStore } from '../../core/store/project.ts';
import { PERSONAL_CAP, type Settings } from '../../core/store/settings.ts';
import { type Transaction, transact } from '../../core/store/transaction.ts';
import { listSome } from '../../core/text/cut.ts';
import { Problem } from '../../core/text/problem.ts';
import { isDate, stampOf } from '../../core/text/time.ts';

const SHORTEST_PREFIX = 6;

/** By its id, or by the start of it where only one item fits. */
export function itemWithId(items: readonly Item[], id: string): Item | undefined {
  const exact = items.find((item) => item.id === id);
  if (exact || id.length < SHORTEST_PREFIX) return exact;
  const fitting = items.filter((item) => item.id.startsWith(id));
  if (fitting.length <= 1) return fitting[0];
  const ids = fitting.map((item) => item.id);
  throw new Problem(`Several items start with that id: ${listSome(ids, 5)}.`, 'Give the whole id.');
}

export const findItem = (store: Memory, id: string): Item | undefined => itemWithId(store.resolve().all, id);

export const noSuchItem = (id?: string): Problem =>
  new Problem(
    id ? `No item has that id: ${id}. Nothing was changed.` : 'No item has that id.',
    'Find its id with `carryover search <words>` or `carryover log --all`. Text that you typed under a heading of your own is changed in its file.',
  );

export const alreadyReplaced = ({ id, replacedBy }: Item): Problem =>
  replacedBy === DROPPED
    ? new Problem(`${id} has been dropped.`, 'Save what is right as a new note.')
    : new Problem(
        `${id} was already replaced by ${replacedBy}.`,
        'Name that item instead; /memories shows what holds now.',
      );

/** A line that was typed into long memory is logged before it is ended, so that it can leave that file and not be lost. */
export function ensureLogged(store: Transaction, item: Item): Item {
  if (isDate(item.date) && store.day(item.date).find(item.id)) return item;
  const now = stampOf(Date.now());
  return store.day(now.date).put({ ...item, ...now });
}

/** Runs `edit` under the lock of the project's store, or the person's. `save` writes it within that store's cap. */
export const editStore = <Result>(
  project: Project,
  settings: Settings,
  isPersonal: boolean | undefined,
  edit: (store: Transaction, save: () => void) => Result,
): Result =>
  transact(isPersonal ? personalStore() : project.memory, (store) =>
    edit(store, () => store.save(isPersonal ? PERSONAL_CAP : settings.longMemoryBytes)),
  );
