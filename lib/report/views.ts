// SEAM
import type { Project } from '../store/project.ts';
export async function refreshViews(_project: Project): Promise<void> {}
