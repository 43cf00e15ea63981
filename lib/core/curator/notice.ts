import type { Hook } from '../capture/hook.ts';
import { readHealth } from '../store/health.ts';
import type { Project } from '../store/project.ts';
import type { Settings } from '../store/settings.ts';

const isFailing = (project: Project, settings: Settings): boolean =>
  settings['curator.enabled'] && readHealth(project).some(({ area, resolved }) => area === 'curator' && !resolved);

/** A few words for every start, while the curator is on and cannot run. */
export const curatorNotice = ({ project, settings }: Hook): string | undefined =>
  isFailing(project, settings) ? 'Carryover: the curator cannot run; `carryover doctor` says why.' : undefined;

export const isCuratorWorking = (project: Project, settings: Settings): boolean =>
  settings['curator.enabled'] && settings['curator.dailyCalls'] > 0 && !isFailing(project, settings);
