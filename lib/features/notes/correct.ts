// Putting memory right: closing, dropping and pinning items, in the project's store or the person's own.
import { DROPPED, entryId, type Item, turnOf, wordsOf } from '../../core/format/item.ts';
import type { Project } from '../../core/store/project.ts';
import type { Settings } from '../../core/store/settings.ts';
import type { Store } from '../../core/store/store.ts';
import type { Ending, Transaction } from '../../core/store/transaction.ts';
import { oneLine } from '../../core/text/cut.ts';
import { Problem } from '../../core/text/problem.ts';
import { alreadyReplaced, editStore, findItem, locateItem } from './find.ts';

export interface Correction {
  /** How to say that it was made. */
  done: string;
  ending?: Ending;
  /** Returns the item to act on, or throws. */
  check(item: Item, store: Store): Item;
  /** What it does besides ending the item. */
  apply?(item: Item, store: Transaction): void;
}

/** Checks every id first, so that a slip in one of them changes nothing. Returns the items as they were before. */
export function correct(project: Project, settings: Settings, ids: readonly string[], how: Correction): Item[] {
  const found = [...new Set(ids)].map((id) => locateItem(project, id));
  const targets = found.map(({ item, store, isPersonal }) => ({ item: how.check(item, store), isPersonal }));
  for (const isPersonal of new Set(targets.map((target) => target.isPersonal))) {
    editStore(project, settings, isPersonal, (store, save) => {
      for (const { item } of targets.filter((target) => target.isPersonal === isPersonal)) {
        if (how.ending) store.end(item, how.ending);
        how.apply?.(item, store);
      }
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

export const CLOSE: Correction = {
  done: 'closed',
  ending: { ticked: true },
  check(item, store) {
    if (item.section === 'pending') return latestWording(item, store);
    const fix = `If it is wrong, run \`carryover drop ${item.id}\`, or \`carryover note <text> --replaces ${item.id}\`.`;
    throw new Problem(`${item.id} is under ${item.section}, and only pending items close.`, fix);
  },
};

export const DROP: Correction = {
  done: 'dropped',
  ending: { replacedBy: DROPPED },
  check(item) {
    // Dropping an old wording would leave the new one standing, unknown to the person.
    if (item.replacedBy && !item.replacedBy.startsWith('dropped:')) throw alreadyReplaced(item);
    return item;
  },
  apply(item, store) {
    // Its words would come back with the turn that they were taken from.
    const entry = store.dayIfReadable(item.date)?.find(entryId(turnOf(item.id)));
    if (entry && oneLine(wordsOf(entry)).includes(item.text)) store.end(entry, { replacedBy: DROPPED });
  },
};

/** A line of the diary becomes a fact by being pinned. */
export const PIN: Correction = {
  done: 'pinned',
  check(item) {
    if (item.replacedBy) throw alreadyReplaced(item);
    if (item.ticked) throw new Problem(`${item.id} has been closed.`, 'To keep its words, save them as a pinned note.');
    return item;
  },
  apply(item, store) {
    const fact = store.facts.get(item.id);
    if (fact) store.facts.move(fact, 'page', 'pinned');
    else store.addFact({ ...item, kind: 'note', pin: true });
  },
};
