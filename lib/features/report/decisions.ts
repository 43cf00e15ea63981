// Every decision, with its parts and what became of it.

import { normalizeWords } from '../../core/text/words.ts';
import { type Item, type Status, statusOf } from '../../old/memory/item.ts';
import { LASTING_WEIGHT, weightOf } from '../../old/memory/value.ts';
import { type DecisionParts, splitDecision } from './decision-parts.ts';
import type { History } from './history.ts';

export interface Decision extends DecisionParts {
  item: Item;
  status: Status;
  /** Absent also when what replaced it has since been deleted or forgotten. */
  replacement?: Item;
}

/** Not a paragraph that was merely kept, a choice for the moment, or what the curator has since put in its own words. */
const isDecision = (item: Item): boolean =>
  item.section === 'decided' &&
  (!!item.pin || (weightOf(item) >= LASTING_WEIGHT && !item.reviewed) || item.by === 'model');

/** Newest first. One that was repeated in the same words stands once, and one that the curator dropped was none. */
export function decidedItems({ items, isDeleted }: History): Item[] {
  const decided = new Map(items.flatMap((item) => (isDecision(item) ? [[item.id, item]] : [])));
  for (const { restates = '', text } of [...decided.values()]) {
    const earlier = decided.get(restates);
    if (earlier && normalizeWords(earlier.text) === normalizeWords(text)) decided.delete(restates);
  }
  return [...decided.values()].filter((item) => !isDeleted(item) && !item.replacedBy?.startsWith('dropped:')).reverse();
}

export function decisionsIn(history: History): Decision[] {
  const byId = new Map(history.items.map((item) => [item.id, item]));
  return decidedItems(history).map((item) => ({
    ...splitDecision(item.text),
    item,
    status: statusOf(item, history.today),
    replacement: byId.get(item.replacedBy ?? ''),
  }));
}
