// Finding the item and the store that a command is about.
import type { Item } from '../../core/format/item.ts';
import { type Project, personalStore } from '../../core/store/project.ts';
import { PERSONAL_CAP, type Settings } from '../../core/store/settings.ts';
import { Store, withFact } from '../../core/store/store.ts';
import { type Transaction, transact } from '../../core/store/transaction.ts';
import { listSome } from '../../core/text/cut.ts';
import { Problem } from '../../core/text/problem.ts';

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

/** A whole id is looked for among the facts and then from the latest day back, so a recent one is found at once. */
export function findItem(store: Store, id: string): Item | undefined {
  const fact = store.facts.get(id);
  if (fact) return store.shown([fact])[0];
  for (const date of id.includes('.') ? store.latestDates() : []) {
    const line = store.dayIfReadable(date)?.find(id);
    if (line) return store.shown([withFact(line, undefined)])[0];
  }
  return itemWithId(store.allItems(), id);
}

/** Looks in the project, and then among the person's notes for all projects. Throws if it is nowhere. */
export function locateItem(project: Project, id: string): { item: Item; store: Store; isPersonal: boolean } {
  for (const folder of [project.memory, personalStore()]) {
    const store = new Store(folder);
    const item = findItem(store, id);
    if (item) return { item, store, isPersonal: folder !== project.memory };
  }
  throw noSuchItem(id);
}

export const noSuchItem = (id?: string): Problem =>
  new Problem(
    id ? `No item has that id: ${id}. Nothing was changed.` : 'No item has that id.',
    'Find its id with `carryover search <words>` or `carryover log --all`. Prose that you typed is changed in its file.',
  );

export const alreadyReplaced = ({ id, replacedBy = '' }: Item): Problem =>
  replacedBy.startsWith('dropped:')
    ? new Problem(`${id} has been dropped.`, 'Save what is right as a new note.')
    : new Problem(`${id} was already replaced by ${replacedBy}.`, 'Name that item; /memories shows what holds now.');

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
