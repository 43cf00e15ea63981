// The items that one call is about, and which of them the model may touch. Read before the call, and again after it.
import { type Item, isPersons, turnOf } from '../memory/item.ts';
import { isPersonsLine } from '../memory/long-memory.ts';
import type { Memory } from '../store/memory.ts';
import type { QueuedTurn } from '../store/queue.ts';

export interface Entry {
  item: Item;
  isInLongMemory: boolean;
  /** Why it is beyond the model's reach. */
  lock?: string;
}

export interface View {
  entries: Map<string, Entry>;
  /** Closed, replaced, expired or deleted: never shown, and not to be brought back. */
  retired: Item[];
}

type Place = Pick<QueuedTurn, 'turn' | 'date'>;

/** A turn is there while its Done item is, and nothing of it was forgotten. */
export const doneItemOf = (store: Memory, { turn, date }: Place): Item | undefined =>
  store.ledger.isSealed(turn) ? undefined : store.itemsOn(date).find(({ id }) => id === `${turn}.0`);

export const forgettingsIn = (store: Memory): number => store.ledger.entries('forgotten').length;

export function viewOf(store: Memory, turns: readonly Place[], author: string | undefined): View {
  const edited = new Set(store.longMemory().blocks.flatMap((block) => (isPersonsLine(block) && block.item?.id) || []));
  const wanted = new Set(turns.map(({ turn }) => turn));
  const now = store.resolve([...new Set([...store.longItems(), ...turns].map(({ date }) => date))]);
  const [lines, logged] = [new Set(now.long), new Set(now.logged)];

  const lockOn = (item: Item): string | undefined => {
    if (item.pin) return 'pinned';
    if (edited.has(item.id) || isPersons(item) || item.kind === 'note') return "a person's own line";
    if (item.by === 'tool' || item.section === 'done' || item.kind === 'environment') return 'an observed fact';
    if (item.author && item.author !== author) return "a teammate's line";
    return logged.has(item) && !store.ledger.isSealed(turnOf(item.id)) ? undefined : 'without its turn';
  };
  const view: View = { entries: new Map(), retired: [] };
  for (const item of now.all) {
    const isInLongMemory = lines.has(item);
    if (!now.stands(item)) view.retired.push(item);
    else if (isInLongMemory || wanted.has(turnOf(item.id))) {
      view.entries.set(item.id, { item, isInLongMemory, lock: lockOn(item) });
    }
  }
  return view;
}
