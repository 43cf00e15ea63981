// Putting memory right: closing, dropping, pinning and rewording items, in the project's store or the person's own.
import { DROPPED, type Item } from '../../core/format/item.ts';
import type { Project } from '../../core/store/project.ts';
import { personalStore } from '../../core/store/project.ts';
import type { Settings } from '../../core/store/settings.ts';
import { Store } from '../../core/store/store.ts';
import type { Transaction } from '../../core/store/transaction.ts';
import { Problem } from '../../core/text/problem.ts';
import { addNote, type Noted } from './add.ts';
import { alreadyReplaced, editStore, findItem, isPersonalItem } from './find.ts';

interface Correction {
  /** Returns the item to act on, or throws. */
  check(item: Item, store: Store): Item;
  apply(item: Item, store: Transaction): void;
}

/** Checks every id first, so that a slip in one of them changes nothing. Returns the items as they were before. */
function correct(project: Project, settings: Settings, ids: readonly string[], { check, apply }: Correction): Item[] {
  const targets = [...new Set(ids)].map((id) => {
    const isPersonal = isPersonalItem(project, id, ids.length > 1);
    const store = new Store(isPersonal ? personalStore() : project.memory);
    return { isPersonal, item: check(findItem(store, id) as Item, store) };
  });
  for (const isPersonal of new Set(targets.map((target) => target.isPersonal))) {
    editStore(project, settings, isPersonal, (store, save) => {
      for (const target of targets) if (target.isPersonal === isPersonal) apply(target.item, store);
      save();
    });
  }
  return targets.map(({ item }) => item);
}

/** Work that has been reworded since is closed in its latest wording. */
function latestWording(item: Item, store: Store, seen = new Set<string>()): Item {
  const next = item.replacedBy?.includes('.') && !seen.has(item.id) ? findItem(store, item.replacedBy) : undefined;
  return next?.section === 'pending' ? latestWording(next, store, seen.add(item.id)) : item;
}

export const closeItems = (project: Project, settings: Settings, ids: readonly string[]): Item[] =>
  correct(project, settings, ids, {
    check(item, store) {
      if (item.section === 'pending') return latestWording(item, store);
      const fix = `If it is wrong, run \`carryover drop ${item.id}\`, or \`carryover note <text> --replaces ${item.id}\`.`;
      throw new Problem(`${item.id} is under ${item.section}, and only pending items close.`, fix);
    },
    apply: (item, store) => store.end(item, { ticked: true }),
  });

export const dropItems = (project: Project, settings: Settings, ids: readonly string[]): Item[] =>
  correct(project, settings, ids, {
    check(item) {
      // Dropping an old wording would leave the new one standing, unknown to the person.
      if (item.replacedBy && !item.replacedBy.startsWith('dropped:')) throw alreadyReplaced(item);
      return item;
    },
    apply: (item, store) => store.end(item, { replacedBy: DROPPED }),
  });

/** A line of the diary becomes a fact by being pinned. */
export const pinItems = (project: Project, settings: Settings, ids: readonly string[]): Item[] =>
  correct(project, settings, ids, {
    check(item) {
      if (item.replacedBy) throw alreadyReplaced(item);
      if (item.ticked)
        throw new Problem(`${item.id} has been closed.`, 'To keep its words, save them as a pinned note.');
      return item;
    },
    apply(item, store) {
      const fact = store.facts.get(item.id);
      if (fact) store.facts.move(fact, 'page', 'pinned');
      else store.addFact({ ...item, kind: 'note', pin: true });
    },
  });

export const rewordItem = (project: Project, settings: Settings, id: string, text: string, session?: string): Noted =>
  addNote(project, settings, { text, replaces: id, isPersonal: isPersonalItem(project, id), session });
