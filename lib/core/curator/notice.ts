import type { Hook } from '../capture/hook.ts';
import type { Project } from '../store/project.ts';
import type { Settings } from '../store/settings.ts';

/** A few words for every start, while the curator is on and cannot run. */
export const curatorNotice = (_hook: Hook): string | undefined => undefined;

/** Whether a curator is on and able to run. Every start asks, so it must be cheap. */
export const isCuratorWorking = (_project: Project, settings: Settings): boolean => settings['curator.enabled'];
