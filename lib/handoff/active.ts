// SEAM
import type { Host } from '../hosts/host.ts';
import type { Project } from '../store/project.ts';
import type { Problem } from '../text/problem.ts';
export const activeHandoffLines = async (
  _project: Project,
  _options: { host: Host; transcript?: string; warnings: Problem[] },
): Promise<string[]> => [];
