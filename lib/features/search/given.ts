import type { Hook } from '../../core/capture/hook.ts';
import { readSessionState, updateSessionState } from '../../core/store/session-state.ts';

/** Records that the session now has these items. False if the store cannot be written. */
export function noteGiven({ project, event }: Hook, ids: readonly string[]): boolean {
  try {
    const given = new Set([...readSessionState(project.memory, event.session).given, ...ids]);
    updateSessionState(project.memory, event.session, { given: [...given] });
    return true;
  } catch {
    return false;
  }
}
