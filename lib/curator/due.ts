// SEAM
import type { Project } from '../store/project.ts';
import type { Settings } from '../store/settings.ts';
export const isCurationDue = (_project: Project, _settings: Settings, _waiting: 'batch' | 'any'): boolean => false;
