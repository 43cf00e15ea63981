// SEAM
import type { Project } from '../store/project.ts';
import type { Handoff } from './handoff.ts';
export const readHandoffs = async (_project: Project): Promise<Handoff[]> => [];
