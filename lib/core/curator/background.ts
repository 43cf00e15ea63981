// The curator as a hook starts it: unwatched, and sparing with calls.
import type { Project } from '../store/project.ts';
import { loadSettings, type Settings } from '../store/settings.ts';
import { StaleReply } from './apply.ts';
import { isCallDue } from './due.ts';
import { AlreadyRunning, curate } from './run.ts';

/** A backlog is worked off a little at a time, so that it does not spend the day's calls at once. */
const CALLS_PER_RUN = 3;

export async function curateInBackground(project: Project, settings: Settings): Promise<void> {
  let calls = 0;
  // The settings are read again, since the person may have turned the curator off meanwhile.
  const mayCall = (): boolean =>
    calls < CALLS_PER_RUN && isCallDue(project.memory, loadSettings(project).settings, calls === 0 ? 'any' : 'batch');
  try {
    await curate(project, settings, mayCall, () => calls++);
  } catch (error) {
    if (!(error instanceof AlreadyRunning || error instanceof StaleReply)) throw error;
  }
}
