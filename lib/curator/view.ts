// The items that one call is about, and which of them the model may touch. Read before the call, and again after it.
import { type Item, isLive, isPersons, turnOf } from '../memory/item.ts';
import { deletedIds, isPersonsLine } from '../memory/long-memory.ts';
import type { Memory } from '../store/memory.ts';
import type { QueuedTurn } from '../store/queue.ts';
import { localToday } from '../text/time.ts';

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
  const today = localToday();
  const page = store.longMemory();
  const lines = new Map(store.longItems().map((item) => [item.id, item]));
  const edited = new Set(page.blocks.filter(isPersonsLine).map(({ item }) => item?.id));
  const deleted = new Set(deletedIds(page));
  const wanted = new Set(turns.map(({ turn }) => turn));
  const dates = new Set([...lines.values(), ...turns].map(({ date }) => date));
  const logged = new Map([...dates].flatMap((date) => store.itemsOn(date)).map((item) => [item.id, item]));

  const lockOn = (item: Item): string | undefined => {
    if (item.pin) return 'pinned';
    if (edited.has(item.id) || isPersons(item) || item.kind === 'note') return "a person's own line";
    if (item.by === 'tool' || item.section === 'done' || item.kind === 'environment') return 'an observed fact';
    if (item.author && item.author !== author) return "a teammate's line";
    return logged.has(item.id) && !store.ledger.isSealed(turnOf(item.id)) ? undefined : 'without its turn';
  };
  // Long memory still has a line that a person has only just deleted from its day.
  const hasLeftLog = ({ id, date, kind }: Item): boolean =>
    !logged.has(id) && !edited.has(id) && kind !== 'day' && store.hasDay(date);
  const isRetired = (item: Item): boolean =>
    hasLeftLog(item) || !isLive(item, today) || deleted.has(item.id) || store.ledger.has('deleted', item.id);

  const view: View = { entries: new Map(), retired: [] };
  for (const [id, found] of new Map([...lines, ...logged])) {
    const line = lines.get(id);
    const item = line && edited.has(id) ? { ...found, text: line.text } : found;
    if (isRetired(item) || line?.ticked) view.retired.push(item);
    else if (line || wanted.has(turnOf(id))) view.entries.set(id, { item, isInLongMemory: !!line, lock: lockOn(item) });
  }
  return view;
}
