// What one session has been told, so that it is not told twice.
import * as v from 'valibot';
import { shortHash } from '../text/hash.ts';
import type { Folder } from './folder.ts';
import { LOCAL } from './layout.ts';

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

const fileName = (session: string): string => `${LOCAL.sessions}/${shortHash(session, 16)}.json`;

export const readSessionState = (folder: Folder, session: string): SessionState =>
  folder.readState(fileName(session), stateSchema) ?? { given: [], wasNudged: false, needsBriefing: false };

export function updateSessionState(folder: Folder, session: string, change: Partial<SessionState>): void {
  folder.writeState(fileName(session), { ...readSessionState(folder, session), ...change });
}
