// SEAM
import type { Project } from '../store/project.ts';
export async function refreshIndex(_project: Project): Promise<void> {}
