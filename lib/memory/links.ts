// Following the links between items.
import type { Item } from './item.ts';

/** A ring of links, which only an edit can make, is cut short. */
export function chainFrom(start: Item, next: (item: Item) => Item | undefined): Item[] {
  const chain: Item[] = [];
  for (let item = next(start); item && item !== start && !chain.includes(item); item = next(item)) chain.push(item);
  return chain;
}

/** What replaced the item, what replaced that, and so on. */
export const replacementsOf = (item: Item, among: readonly Item[]): Item[] =>
  chainFrom(item, ({ replacedBy }) => (replacedBy ? among.find(({ id }) => id === replacedBy) : undefined));

/** We mark both ends of a link, and a person may take a mark away. Another program may write only the later end. */
export const oneEndedLinks = ({ hash, closes = [], replaces = [] }: Item): { closes: string[]; replaces: string[] } =>
  hash ? { closes: [], replaces: [] } : { closes, replaces };
