import type { Folder } from '../../core/store/folder.ts';
import type { Project } from '../../core/store/project.ts';
import { personalStore } from '../../core/store/project.ts';
import type { Settings } from '../../core/store/settings.ts';
import { PERSONAL_CAP } from '../../core/store/settings.ts';

export interface Store {
  folder: Folder;
  cap: number;
  isPersonal: boolean;
}

/** The project's memory, and this person's notes if there are any. */
export function storesOf(project: Project, settings: Settings): Store[] {
  const own = { folder: project.memory, cap: settings.longMemoryBytes, isPersonal: false };
  const personal = { folder: personalStore(), cap: PERSONAL_CAP, isPersonal: true };
  return personal.folder.list('').length > 0 ? [own, personal] : [own];
}
