// Puts imported items into the log: each once, and none that has been forgotten or deleted.

import { type Item, isLive, turnOf } from '../../core/memory/item.ts';
import { replacedDecisions } from '../../core/select/supersede.ts';
import type { Transaction } from '../../core/store/transaction.ts';
import { turnFor, wordsOf } from './items.ts';

const DECISIONS_COMPARED = 100;

const keyOf = ({ section, date, text }: Item): string => `${section === 'done' ? date : section} ${wordsOf(text)}`;

/** Returns how many were new. `items` is in order of time, so that later ones can close and replace earlier ones. */
export function fileNew(store: Transaction, items: readonly Item[], author: string | undefined): number {
  const known = new Map(store.allItems().map((item) => [keyOf(item), item]));
  // A day still lists a turn whose lines a person has deleted.
  const turns = new Set(store.dates().flatMap((date) => [...(store.tolerate(() => store.day(date))?.turns ?? [])]));
  const decisions: Item[] = [];
  let added = 0;
  for (const item of items.filter((each) => !isForgotten(store, each))) {
    const closed = followUp(store, item, known.get(keyOf({ ...item, section: 'pending' })));
    if (!turns.has(turnOf(item.id)) && !known.has(keyOf(item))) {
      const replaced = item.section === 'decided' && isLive(item, item.date) ? replacedBy(item, decisions) : [];
      const replaces = replaced.length > 0 ? replaced.map(({ id }) => id) : undefined;
      known.set(keyOf(item), {
        ...store.day(item.date).put({ ...item, author, closes: closed && [closed.id], replaces }),
      });
      for (const old of replaced) store.replace(Object.assign(old, { replacedBy: item.id }), item.id);
      turns.add(turnOf(item.id));
      added++;
    }
    const logged = known.get(keyOf(item));
    // It was struck out since an earlier import.
    if (logged?.id === item.id && item.replacedBy && !logged.replacedBy) {
      store.replace(Object.assign(logged, { replacedBy: item.replacedBy }), item.replacedBy);
    }
    if (logged?.section === 'decided' && !logged.pin) decisions.push(logged);
  }
  return added;
}

/** A task that was forgotten does not come back as finished work. */
const isForgotten = ({ ledger }: Transaction, { id, text }: Item): boolean =>
  ledger.has('forgotten', id) || ledger.isSealed(turnOf(id)) || ledger.isSealed(turnFor(text));

/** An open task in the same words is finished by this item, and then returned, or else is still being worked on. */
function followUp(store: Transaction, item: Item, task: Item | undefined): Item | undefined {
  if (!task || task.ticked || task.date > item.date) return undefined;
  if (item.section === 'done' || item.ticked) {
    store.close(task);
    return Object.assign(task, { ticked: true });
  }
  if (item.date > (task.touched ?? task.date)) store.day(task.date).annotate(task.id, { touched: item.date });
  return undefined;
}

/** Within one day, notes keep no reliable order. */
function replacedBy({ text, date }: Item, decisions: readonly Item[]): Item[] {
  const earlier = decisions.slice(-DECISIONS_COMPARED).filter((old) => old.date < date && isLive(old, date));
  return replacedDecisions(text, earlier);
}
