import type { Hook } from '../../core/capture/hook.ts';
import { addGiven } from '../../core/store/session-state.ts';

export const noteGiven = ({ project, event }: Hook, ids: readonly string[]): boolean =>
  addGiven(project.memory, event.session, ids);
