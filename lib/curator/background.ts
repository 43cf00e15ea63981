// SEAM
import type { Project } from '../store/project.ts';
import type { Settings } from '../store/settings.ts';
export async function curateInBackground(_project: Project, _settings: Settings): Promise<void> {}
