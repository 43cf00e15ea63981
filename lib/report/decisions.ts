// Every decision, with its parts and what became of it.
import { type Item, type Status, statusOf } from '../memory/item.ts';
import { gist } from '../text/words.ts';
import { type DecisionParts, splitDecision } from './decision-parts.ts';
import type { History } from './history.ts';

export interface Decision extends DecisionParts {
  item: Item;
  status: Status;
  /** Absent also when what replaced it has since been deleted or forgotten. */
  replacement?: Item;
}

/** Newest first. One that was repeated in the same words stands once. */
export function decisionsIn({ items, deleted, today }: History): Decision[] {
  const byId = new Map(items.map((item) => [item.id, item]));
  const repeated = new Set(
    items.flatMap(({ restates, text }) =>
      restates && gist(byId.get(restates)?.text ?? '') === gist(text) ? restates : [],
    ),
  );
  return items
    .filter(({ section, id }) => section === 'decided' && !deleted.has(id) && !repeated.has(id))
    .reverse()
    .map((item) => ({
      ...splitDecision(item.text),
      item,
      status: statusOf(item, today),
      replacement: byId.get(item.replacedBy ?? ''),
    }));
}
