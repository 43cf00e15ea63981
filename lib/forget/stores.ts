import { PERSONAL_CAP } from '../notes/add.ts';
import type { Folder } from '../store/folder.ts';
import { personalStore } from '../store/personal.ts';
import type { Project } from '../store/project.ts';
import type { Settings } from '../store/settings.ts';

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
