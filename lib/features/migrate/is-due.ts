import type { Project } from '../../core/store/project.ts';

/** Every hook asks, so it must cost no more than a file or two. */
export const isMigrationDue = (_project: Project): boolean => false;
