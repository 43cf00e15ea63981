// SEAM
import type { Project } from '../store/project.ts';
import type { Settings } from '../store/settings.ts';
export async function finishForgetting(_project: Project, _settings: Settings): Promise<void> {}
