// What still holds. A replaced fact must not come back through the request or the Done line that stated it.
import { type Item, isLive, turnOf } from '../memory/item.ts';
import { coverage, wordSet } from '../text/words.ts';

const SAME_STATEMENT = 0.8;

export interface Current {
  holds(item: Item): boolean;
  isOutdated(text: string): boolean;
}

export function currentAmong(items: readonly Item[], today: string): Current {
  const ended = new Set(items.flatMap((item) => (isLive(item, today) ? [] : [item.id, item.restates])));
  for (const { replaces = [], closes = [] } of items) for (const id of [...replaces, ...closes]) ended.add(id);
  const replaced = items.filter((item) => item.replacedBy && item.section !== 'pending');
  const states = (text: string, old: Item): boolean => coverage(wordSet(old.text), wordSet(text)) >= SAME_STATEMENT;
  const repeatsReplaced = (done: Item): boolean =>
    replaced.some((old) => turnOf(old.id) === turnOf(done.id) && states(done.text, old));
  const replacements = items.filter((item) => item.replaces);
  return {
    holds: (item) => !ended.has(item.id) && !(item.section === 'done' && repeatsReplaced(item)),
    isOutdated: (text) => replaced.some((old) => states(text, old)) && !replacements.some((item) => states(text, item)),
  };
}
