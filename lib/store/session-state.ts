// What one session has been told, so that it is not told twice.

import { shortHash } from '../text/hash.ts';
import * as shape from '../text/shape.ts';
import type { Folder } from './folder.ts';
import { LOCAL } from './layout.ts';

const stateShape = shape.object({
  /** Item ids, and hashes of other lines. */
  given: shape.list(shape.text),
  wasNudged: shape.flag,
  /** The host dropped its context and gave no chance to hand the briefing back. */
  needsBriefing: shape.flag,
  /** How much of the transcript has been searched for a compaction that the host did not announce. */
  searchedTo: shape.optional(shape.number),
});

export type SessionState = shape.Of<typeof stateShape>;

const NEW_SESSION: SessionState = { given: [], wasNudged: false, needsBriefing: false };

const fileName = (session: string): string => `${LOCAL.sessions}/${shortHash(session, 16)}.json`;

export const readSessionState = (folder: Folder, session: string): SessionState =>
  folder.readState(fileName(session), stateShape) ?? NEW_SESSION;

export function updateSessionState(folder: Folder, session: string, change: Partial<SessionState>): void {
  folder.writeState(fileName(session), { ...readSessionState(folder, session), ...change });
}
