// SEAM
import type { Project } from '../store/project.ts';
export const isTracking = (_project: Project): boolean => false;
export async function startTracking(_project: Project): Promise<void> {}
export async function stopTracking(_project: Project): Promise<void> {}
