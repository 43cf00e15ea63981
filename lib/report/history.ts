// What every view is made from: the log, with the edits that a person has made in long memory.
import { type Item, isReworded } from '../memory/item.ts';
import { deletedIds, rewords } from '../memory/long-memory.ts';
import { Memory } from '../store/memory.ts';
import { instantOf, localToday } from '../text/time.ts';

export interface History {
  today: string;
  /** Oldest first. Lines that stand only in long memory are among them, and may have no date. */
  items: Item[];
  /** Deleted from long memory by hand: still in the log, but no longer presented as holding. */
  deleted: Set<string>;
}

/** Sees only the latest days, so that reading it costs the same however long the history is. */
export class RecentMemory extends Memory {
  /** The first day that is read, if older ones are left out. */
  readonly since?: string;
  private readonly recent: string[];

  constructor(folder: Memory['folder'], enoughItems: number) {
    super(folder);
    const dates = super.dates();
    let from = dates.length;
    for (let items = 0; from > 0 && items < enoughItems; ) {
      const date = dates[--from] ?? '';
      items += this.tolerate(() => this.day(date).items.length) ?? 0;
    }
    this.recent = dates.slice(from);
    if (from > 0) this.since = dates[from];
  }

  override dates(): string[] {
    return this.recent;
  }
}

export function readHistory(store: Memory): History {
  const byId = new Map(store.allItems().map((item) => [item.id, item]));
  for (const line of store.longItems()) {
    const logged = byId.get(line.id);
    if (logged) {
      if (rewords(line, logged)) logged.text = line.text;
      logged.ticked ||= line.ticked;
      logged.pin ||= line.pin;
    } else if (line.kind !== 'day' && !wasDeletedFromLog(line, store)) byId.set(line.id, line);
  }
  const timed = [...byId.values()].map((item) => ({ item, at: instantOf(item) }));
  const deleted = store.ledger.entries('deleted').map(({ id }) => id);
  return {
    today: localToday(),
    items: timed.sort((a, b) => a.at - b.at).map(({ item }) => item),
    deleted: new Set([...deleted, ...(store.tolerate(() => deletedIds(store.longMemory())) ?? [])]),
  };
}

/** Long memory keeps such a line until it is next condensed. */
const wasDeletedFromLog = (line: Item, store: Memory): boolean =>
  !!line.hash && !isReworded(line) && store.dates().includes(line.date);
