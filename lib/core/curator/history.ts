// Day one: turns that were logged before the curator ran, and what it takes to work through them.
import { turnOf } from '../format/item.ts';
import type { Folder } from '../store/folder.ts';
import { LOCAL } from '../store/layout.ts';
import { enqueue, keepQueued, readQueue } from '../store/queue.ts';
import type { Transaction } from '../store/transaction.ts';
import { isNote } from './turns.ts';

/** About how many real turns a call takes, consolidations counted in. */
const TURNS_PER_CALL = 16;

export const callsFor = (turns: number): number => Math.ceil(turns / TURNS_PER_CALL);

/** The turns that the curator has read, and the conflicts that it has reported. */
export const curatedIds = (folder: Folder): Set<string> => new Set(folder.read(LOCAL.curated)?.text.split('\n'));

export function markCurated(folder: Folder, ids: readonly string[]): void {
  if (ids.length > 0) folder.appendLines(LOCAL.curated, `${ids.join('\n')}\n`);
}

/** Queues this person's turns that no curator has read. Returns how many turns of history now wait. */
export function queueHistory(store: Transaction, author: string | undefined): number {
  const { folder } = store;
  const items = store.allItems();
  // Facts travel between clones, and the list of what was read does not.
  const read = new Set([...curatedIds(folder), ...items.flatMap(({ by, id }) => (by === 'model' ? turnOf(id) : []))]);
  const queued = new Set(readQueue(folder).map(({ turn }) => turn));
  const turns = items
    .filter(
      (item) =>
        (item.steps !== undefined || isNote(item)) && !item.scripted && (!item.author || item.author === author),
    )
    .map(({ id, date }) => ({ turn: turnOf(id), date, isHistory: true }));
  enqueue(
    folder,
    turns.filter(({ turn }) => !queued.has(turn) && !read.has(turn)),
  );
  keepQueued(folder, ({ turn, isHistory }) => !isHistory || !read.has(turn));
  return readQueue(folder).filter(({ isHistory }) => isHistory).length;
}
