import type { HookEvent, Host } from '../hosts/host.ts';
import type { Job } from '../store/program.ts';
import type { Project } from '../store/project.ts';
import type { Settings } from '../store/settings.ts';
import type { Transcript } from './capture.ts';

/** What each step of a running hook is given. */
export interface Hook {
  host: Host;
  event: HookEvent;
  project: Project;
  settings: Settings;
  transcript?: Transcript;
  /** Started in one detached worker as the hook ends. */
  jobs: Job[];
}
