import type { Project } from '../../core/store/project.ts';
import type { Settings } from '../../core/store/settings.ts';

/** Brings the project's store and the person's own to today's format. */
export async function migrate(_project: Project, _settings: Settings): Promise<void> {}
