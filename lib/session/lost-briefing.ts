import { searchForCompaction } from '../hosts/transcript.ts';
import type { Hook } from '../pipeline/hook.ts';
import { readSessionState, updateSessionState } from '../store/session-state.ts';

/** Whether the host has dropped its context since the last prompt, with no chance to hand the briefing back. */
export function hasLostBriefing({ host, project, event }: Hook): boolean {
  const { needsBriefing, searchedTo = 0 } = readSessionState(project.memory, event.session);
  if (!host.compactsSilently || !event.transcript) return needsBriefing;
  const { isFound, end } = searchForCompaction(host, event.transcript, searchedTo);
  // Noted, since this prompt may be a command, which is answered first.
  const change = { needsBriefing: needsBriefing || isFound, searchedTo: end };
  updateSessionState(project.memory, event.session, change);
  return change.needsBriefing;
}
