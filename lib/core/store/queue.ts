// Turns that wait for the curator. An entry says where a turn is, and holds none of its text.
import * as z from 'zod/mini';
import type { Folder } from './folder.ts';
import { LOCAL } from './layout.ts';

export const queuedSchema = z.object({
  turn: z.string(),
  date: z.string(),
  host: z.optional(z.string()),
  path: z.optional(z.string()),
  /** Where in the transcript to start reading. */
  offset: z.optional(z.number()),
  /** It was imported, and waits behind the turns that were not. */
  isHistory: z.optional(z.boolean()),
  /** How many calls that held it have failed. */
  failures: z.optional(z.number()),
});

export type QueuedTurn = z.infer<typeof queuedSchema>;

/** Past this size the older half goes, so that the queue stays small while the curator is off. */
const QUEUE_BYTES = 512 * 1024;
/** A file this long holds more turns than any hook asks about. */
const PLENTY_BYTES = 32 * 1024;

const format = (entries: readonly QueuedTurn[]): string =>
  entries.map((entry) => `${JSON.stringify(entry)}\n`).join('');

const queueBytes = (folder: Folder): number => folder.stat(LOCAL.queue)?.size ?? 0;

/** Call it under the lock. A turn that is already waiting keeps its place. */
export function enqueue(folder: Folder, entries: readonly QueuedTurn[]): void {
  if (entries.length === 0) return;
  folder.appendLines(LOCAL.queue, format(entries));
  if (queueBytes(folder) <= QUEUE_BYTES) return;
  const newer = format(readQueue(folder)).slice(-QUEUE_BYTES / 2);
  folder.write(LOCAL.queue, newer.slice(newer.indexOf('{"turn":')));
}

/** Oldest first, each turn once. */
export function readQueue(folder: Folder): QueuedTurn[] {
  const entries = (folder.read(LOCAL.queue)?.text.split('\n') ?? []).flatMap((line) => {
    try {
      return line ? [queuedSchema.parse(JSON.parse(line))] : [];
    } catch {
      return [];
    }
  });
  return [...new Map(entries.map((entry) => [entry.turn, entry])).values()];
}

/** Without parsing: a hook only needs to know whether enough are waiting. */
export const hasQueued = (folder: Folder, turns: number): boolean =>
  queueBytes(folder) > PLENTY_BYTES || new Set(folder.read(LOCAL.queue)?.text.match(/"turn":"\w+"/g)).size >= turns;

/** Call it under the lock. */
export function keepQueued(folder: Folder, isKept: (entry: QueuedTurn) => boolean): void {
  const kept = readQueue(folder).filter(isKept);
  // Written even if all are kept, to be rid of torn lines, which `hasQueued` would go on counting.
  if (queueBytes(folder) > 0) folder.write(LOCAL.queue, format(kept));
}
