// Turns that wait for the curator. An entry says where a turn is, and holds none of its text.
import * as z from 'zod/mini';
import type { Folder } from './folder.ts';
import { LOCAL } from './layout.ts';

export interface QueuedTurn {
  turn: string;
  date: string;
  host?: string;
  path?: string;
  /** Where in the transcript to start reading. */
  offset?: number;
}

const format = (entries: readonly QueuedTurn[]): string =>
  entries.map((entry) => `${JSON.stringify(entry)}\n`).join('');

export function enqueue(folder: Folder, entries: readonly QueuedTurn[]): void {
  if (entries.length > 0) folder.appendLines(LOCAL.queue, format(entries));
}

/** Oldest first, each turn once. */
export function readQueue(folder: Folder): QueuedTurn[] {
  const text = z.optional(z.string());
  const schema = z.object({
    turn: z.string(),
    date: z.string(),
    host: text,
    path: text,
    offset: z.optional(z.number()),
  });
  const entries = (folder.read(LOCAL.queue)?.text.split('\n') ?? []).flatMap((line) => {
    try {
      return line ? [schema.parse(JSON.parse(line))] : [];
    } catch {
      return [];
    }
  });
  return [...new Map(entries.map((entry) => [entry.turn, entry])).values()];
}

/** Without parsing: a hook only needs to know whether enough are waiting. */
export const queueLength = (folder: Folder): number =>
  new Set(folder.read(LOCAL.queue)?.text.match(/"turn":"\w+"/g)).size;

/** Call it under the lock. */
export function keepQueued(folder: Folder, isKept: (entry: QueuedTurn, fromEnd: number) => boolean): void {
  const entries = readQueue(folder);
  const kept = entries.filter((entry, index) => isKept(entry, entries.length - index));
  if (kept.length < entries.length) folder.write(LOCAL.queue, format(kept));
}
