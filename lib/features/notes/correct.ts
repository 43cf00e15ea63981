// Putting memory right: closing, dropping, pinning and rewording items, in the project's store or the person's own.
import { DROPPED, type Item, isPersons } from '../../core/memory/item.ts';
import { replacementsOf } from '../../core/memory/resolve.ts';
import { isLasting } from '../../core/memory/value.ts';
import { Memory } from '../../core/store/memory.ts';
import { type Project, personalStore } from '../../core/store/project.ts';
import type { Settings } from '../../core/store/settings.ts';
import type { Transaction } from '../../core/store/transaction.ts';
import { Problem } from '../../core/text/problem.ts';
import { addNote, type Noted } from './add.ts';
import { alreadyReplaced, editStore, ensureLogged, itemWithId, noSuchItem } from './find.ts';

interface Located {
  item: Item;
  isPersonal: boolean;
  /** Every item of its store. */
  all: Item[];
}

/** Throws unless every id names an item, so that a slip in one of them changes nothing. */
function locate(project: Project, ids: readonly string[]): Located[] {
  const stores = [project.memory, personalStore()].map((folder) => ({
    all: new Memory(folder).resolve().all,
    isPersonal: folder !== project.memory,
  }));
  return [...new Set(ids)].map((id) => {
    for (const store of stores) {
      const item = itemWithId(store.all, id);
      if (item) return { ...store, item };
    }
    throw noSuchItem(ids.length > 1 ? id : undefined);
  });
}

/** The item, and the other times that the same was said. */
function statementsOf({ item, all }: Located): Item[] {
  const statements = new Set([item]);
  for (const { id, restates } of statements) {
    for (const other of all) if (other.id === restates || other.restates === id) statements.add(other);
  }
  return [...statements];
}

function editAll(
  project: Project,
  settings: Settings,
  targets: readonly Located[],
  edit: (store: Transaction, target: Located) => void,
): void {
  for (const isPersonal of new Set(targets.map((target) => target.isPersonal))) {
    editStore(project, settings, isPersonal, (store, save) => {
      for (const target of targets) if (target.isPersonal === isPersonal) edit(store, target);
      save();
    });
  }
}

/** Returns the items as they were before. Work that was reworded or merged is closed in its latest wording. */
export function closeItems(project: Project, settings: Settings, ids: readonly string[]): Item[] {
  const targets = locate(project, ids).map((target) => {
    const { item, all } = target;
    if (item.section === 'pending') {
      return { ...target, item: replacementsOf(item, all).findLast(({ section }) => section === 'pending') ?? item };
    }
    const fix = `If it is wrong, run \`carryover drop ${item.id}\`, or \`carryover note <text> --replaces ${item.id}\`.`;
    throw new Problem(`${item.id} is under ${item.section}, and only pending items close.`, fix);
  });
  editAll(project, settings, targets, (store, target) => {
    for (const item of statementsOf(target)) store.close(item);
  });
  return targets.map(({ item }) => item);
}

/** Returns the items as they were before. Both marks are in the ledger, which outlasts a rebuild and is synced. */
export function dropItems(project: Project, settings: Settings, ids: readonly string[]): Item[] {
  const targets = locate(project, ids);
  // Dropping an old wording would leave the new one standing, unknown to the person.
  for (const { item, all } of targets) if (replacementsOf(item, all).length > 0) throw alreadyReplaced(item);
  editAll(project, settings, targets, (store, target) => {
    for (const item of statementsOf(target)) {
      store.replace(ensureLogged(store, item), DROPPED);
      store.record('deleted', item.id);
    }
  });
  return targets.map(({ item }) => item);
}

/** Replaces the item with a note in the same section. */
export function rewordItem(project: Project, settings: Settings, id: string, text: string, session?: string): Noted {
  const [target] = locate(project, [id]);
  if (!target) throw noSuchItem();
  const { item, isPersonal } = target;
  return addNote(project, settings, { text, section: item.section, replaces: item.id, isPersonal, session });
}

/** Returns the pinned items. A line that a person wrote, or a tool printed, is pinned as a note with the same words. */
export function pinItems(project: Project, settings: Settings, ids: readonly string[]): Item[] {
  const targets = locate(project, ids);
  for (const { item } of targets) {
    if (item.replacedBy) throw alreadyReplaced(item);
    if (item.ticked) throw new Problem(`${item.id} has been closed.`, 'To keep its words, save them as a pinned note.');
  }
  const canBeMarked = ({ item }: Located): boolean => !isPersons(item) && isLasting({ ...item, pin: true });
  editAll(project, settings, targets.filter(canBeMarked), (store, { item }) =>
    store.day(item.date).annotate(item.id, { pin: true }),
  );
  return targets.map((target) => {
    const { item, isPersonal } = target;
    if (canBeMarked(target)) return item;
    const note = { text: item.text, section: item.section, pin: true, replaces: item.id, isPersonal };
    return addNote(project, settings, note).item;
  });
}
