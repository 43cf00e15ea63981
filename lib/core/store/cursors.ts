// Where each session stands: how far its transcript has been read, and what it has been told.
// Losing either costs a repetition, and nothing else.
import * as v from 'valibot';
import { type Folder, LOCAL, statOf } from '#system';
import { shortHash } from '#text';

const positionSchema = v.object({
  end: v.number(),
  /** A hash of the bytes before `end`, which shows when the file was cut or replaced. */
  anchor: v.string(),
  /** The last reply, which the next turn may be answering. */
  lastReply: v.number(),
  /** Where to start again if the last turn grows. */
  lastTurn: v.number(),
  /** The last turn had no closing reply yet. */
  isOpen: v.boolean(),
});

const schema = v.object({
  host: v.string(),
  path: v.string(),
  session: v.string(),
  worktree: v.string(),
  /** The run was started with CARRYOVER=0. */
  isOff: v.boolean(),
  skippedLines: v.optional(v.number()),
  /** When its session began, which may be well before the transcript exists. */
  watchedAt: v.optional(v.number()),
  /** The latest turns that were read, each with its day in the diary and the message that its request follows. */
  history: v.optional(v.array(v.object({ id: v.string(), date: v.string(), parent: v.optional(v.string()) }))),
  position: positionSchema,
});

export type Position = v.InferOutput<typeof positionSchema>;
export type Cursor = v.InferOutput<typeof schema>;

export const START: Position = { end: 0, anchor: '', lastReply: 0, lastTurn: 0, isOpen: false };

const fileIn = (place: string, transcript: string): string => `${place}/${shortHash(transcript, 16)}.json`;

export const readActiveCursor = (folder: Folder, path: string): Cursor | undefined =>
  folder.readState(fileIn(LOCAL.cursors, path), schema);

export const readCursor = (folder: Folder, path: string): Cursor | undefined =>
  readActiveCursor(folder, path) ?? folder.readState(fileIn(LOCAL.endedCursors, path), schema);

/** Ended sessions are kept apart, so that a start looks only at the few that may have turns waiting. */
export function writeCursor(folder: Folder, cursor: Cursor, ended = false): void {
  folder.writeState(fileIn(ended ? LOCAL.endedCursors : LOCAL.cursors, cursor.path), cursor);
  folder.remove(fileIn(ended ? LOCAL.cursors : LOCAL.endedCursors, cursor.path));
}

const cursorsIn = (folder: Folder, place: string): Cursor[] =>
  folder.list(place).flatMap((name) => (name.endsWith('.json') && folder.readState(`${place}/${name}`, schema)) || []);

export const activeCursors = (folder: Folder): Cursor[] => cursorsIn(folder, LOCAL.cursors);
export const allCursors = (folder: Folder) => [...activeCursors(folder), ...cursorsIn(folder, LOCAL.endedCursors)];

/** Hosts delete old transcripts, and then nothing is left to read. */
export function removeSpentCursors(folder: Folder): void {
  for (const { path } of allCursors(folder)) if (!statOf(path)) folder.remove(fileIn(LOCAL.endedCursors, path));
}

const stateSchema = v.object({
  /** Item ids, and keys of whatever else it gets only once. */
  given: v.array(v.string()),
  /** How many characters of reminders count against it. */
  reminded: v.optional(v.number()),
  wasNudged: v.boolean(),
  /** The host dropped its context and gave no chance to hand the briefing back. */
  needsBriefing: v.boolean(),
  /** How much of the transcript has been searched for a compaction that the host did not announce. */
  searchedTo: v.optional(v.number()),
  /** The ids that `/memories` last showed, in the order of their numbers. */
  listed: v.optional(v.array(v.string())),
});

export type SessionState = v.InferOutput<typeof stateSchema>;

const stateFile = (session: string): string => `${LOCAL.sessions}/${shortHash(session, 16)}.json`;

export const readSessionState = (folder: Folder, session: string): SessionState =>
  folder.readState(stateFile(session), stateSchema) ?? { given: [], wasNudged: false, needsBriefing: false };

export function updateSessionState(folder: Folder, session: string, change: Partial<SessionState>): SessionState {
  const state = { ...readSessionState(folder, session), ...change };
  folder.writeState(stateFile(session), state);
  return state;
}
