// Memory as the curator sees it: what stands, and what of that it may touch. Read before a call, and again after it.
import { type Item, isPersons, turnOf } from '../../old/memory/item.ts';
import { isPersonsLine } from '../../old/memory/long-memory.ts';
import type { Resolved } from '../../old/memory/resolve.ts';
import type { Memory } from '../../old/store/memory.ts';

export interface View {
  now: Resolved;
  standing: Map<string, Item>;
  /** The lines of long memory that stand. */
  page: Item[];
  /** Why the item is beyond the model's reach; undefined if it is not. */
  lockOn(item: Item): string | undefined;
}

/** An imported note that fitted no section. The model may give it one. */
export const isUnplaced = ({ kind, ref }: Item): boolean => kind === 'note' && ref === 'unplaced';

export function viewOf(store: Memory, author: string | undefined, dates?: readonly string[]): View {
  const edited = new Set(store.longMemory().blocks.flatMap((block) => (isPersonsLine(block) && block.item?.id) || []));
  const now = store.resolve(dates && [...new Set([...store.longItems().map(({ date }) => date), ...dates])].sort());
  const logged = new Set(now.logged);
  const lockOn = (item: Item): string | undefined => {
    if (item.pin) return 'pinned';
    const isOwn = edited.has(item.id) || (!isUnplaced(item) && (isPersons(item) || item.kind === 'note'));
    if (isOwn) return "a person's own line";
    if (item.by === 'tool' || item.section === 'done' || item.kind === 'environment') return 'an observed fact';
    if (item.by !== 'model' && item.author && item.author !== author) return "a teammate's line";
    return logged.has(item) && !store.ledger.has('skipped', turnOf(item.id)) ? undefined : 'without its turn';
  };
  const standing = new Map(now.all.filter(now.stands).map((item) => [item.id, item]));
  return { now, standing, page: now.long.filter(now.stands), lockOn };
}
