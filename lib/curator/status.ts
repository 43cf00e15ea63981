// SEAM
import type { Project } from '../store/project.ts';
import type { Settings } from '../store/settings.ts';
export const curatorStatus = (_project: Project, _settings: Settings): { summary: string; figures: object } => ({
  summary: 'off',
  figures: {},
});
