// What one session has been told, so that it is not told twice.

import * as z from 'zod/mini';
import { shortHash } from '../text/hash.ts';
import type { Folder } from './folder.ts';
import { LOCAL } from './layout.ts';
import { ifPossible } from './system.ts';

const stateSchema = z.object({
  /** Item ids, and hashes of other lines. */
  given: z.array(z.string()),
  /** How many characters of reminders count against it. */
  reminded: z.optional(z.number()),
  /** When it last had the search index refreshed. */
  refreshedAt: z.optional(z.number()),
  wasNudged: z.boolean(),
  /** The host dropped its context and gave no chance to hand the briefing back. */
  needsBriefing: z.boolean(),
  /** How much of the transcript has been searched for a compaction that the host did not announce. */
  searchedTo: z.optional(z.number()),
  /** The ids that `/memories` last showed, in the order of their numbers. */
  listed: z.optional(z.array(z.string())),
});

export type SessionState = z.infer<typeof stateSchema>;

const NEW_SESSION: SessionState = { given: [], wasNudged: false, needsBriefing: false };

const fileName = (session: string): string => `${LOCAL.sessions}/${shortHash(session, 16)}.json`;

export const readSessionState = (folder: Folder, session: string): SessionState =>
  folder.readState(fileName(session), stateSchema) ?? NEW_SESSION;

export function updateSessionState(folder: Folder, session: string, change: Partial<SessionState>): void {
  folder.writeState(fileName(session), { ...readSessionState(folder, session), ...change });
}

/** Records that the session now has these items. False if the store cannot be written. */
export function addGiven(
  folder: Folder,
  session: string,
  ids: readonly string[],
  change: Partial<SessionState> = {},
): boolean {
  const state = readSessionState(folder, session);
  return !!ifPossible(() => {
    folder.writeState(fileName(session), { ...state, ...change, given: [...new Set([...state.given, ...ids])] });
    return true;
  });
}
