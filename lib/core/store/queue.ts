// Turns that wait for the curator. An entry says which turn it is and whose login made it, and holds none of its text.
import { basename } from 'node:path';
import * as v from 'valibot';
import { type Folder, LOCAL } from '#system';
import { formatJsonLines, parseAs, shortHash, uniqueBy } from '#text';

const loginSchema = v.record(v.string(), v.string());
const queuedSchema = v.object({
  turn: v.string(),
  date: v.string(),
  host: v.optional(v.string()),
  /** Unknown for history. */
  login: v.optional(loginSchema),
  /** It was imported, and waits behind the turns that were not. */
  isHistory: v.optional(v.boolean()),
  failures: v.optional(v.number()),
});

/** The settings that choose a session's provider, account and address. Each value is a short hash. */
export type Login = v.InferOutput<typeof loginSchema>;
export type QueuedTurn = v.InferOutput<typeof queuedSchema>;

/** Past this size the older half goes, so that the queue stays small while the curator is off. */
const QUEUE_BYTES = 512 * 1024;

/** By the transcript's name, since entering a worktree moves the file. */
export const loginFile = (transcript: string): string =>
  `${LOCAL.sessions}/login-${shortHash(basename(transcript), 16)}.json`;

export const readLogin = (folder: Folder, transcript?: string): Login | undefined =>
  transcript ? folder.readState(loginFile(transcript), loginSchema) : undefined;

/** Call it under the lock. A turn that is already waiting keeps its place. New turns take their transcript's login. */
export function enqueue(folder: Folder, entries: readonly QueuedTurn[], transcript?: string): void {
  if (entries.length === 0) return;
  const login = readLogin(folder, transcript);
  folder.appendLines(LOCAL.queue, formatJsonLines(entries.map((it) => (it.isHistory ? it : { login, ...it }))));
  if ((folder.stat(LOCAL.queue)?.size ?? 0) <= QUEUE_BYTES) return;
  const newer = formatJsonLines(readQueue(folder)).slice(-QUEUE_BYTES / 2);
  folder.write(LOCAL.queue, newer.slice(newer.indexOf('\n') + 1));
}

/** Oldest first, each turn once. */
export function readQueue(folder: Folder): QueuedTurn[] {
  const lines = folder.read(LOCAL.queue)?.text.split('\n') ?? [];
  const entries = lines.flatMap((line) => parseAs(queuedSchema, line) ?? []);
  return uniqueBy(entries, ({ turn }) => turn);
}

/** Call it under the lock. */
export function keepQueued(folder: Folder, isKept: (entry: QueuedTurn) => boolean): void {
  if (folder.stat(LOCAL.queue)) folder.write(LOCAL.queue, formatJsonLines(readQueue(folder).filter(isKept)));
}

/** The turns that the curator has read, and the conflicts that it has reported. */
export const curatedIds = (folder: Folder): Set<string> => new Set(folder.read(LOCAL.curated)?.text.split('\n'));
export const markCurated = (folder: Folder, ids: string[]) => folder.appendLines(LOCAL.curated, `${ids.join('\n')}\n`);
