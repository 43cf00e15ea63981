import { join } from 'node:path';
import type { Item } from '../memory/item.ts';
import type { Project } from '../store/project.ts';
import { statOf } from '../store/system.ts';

export const isInProject = ({ worktree }: Project, path: string): boolean =>
  !/^[/\\~]|\.\./.test(path) && statOf(join(worktree, path)) !== undefined;

/** The curator lists the files that a lasting fact names and that exist. With all of them gone, it may no longer hold. */
export const hasLostFiles = (project: Project, { scope, files = [] }: Item): boolean =>
  scope === 'project' && files.length > 0 && !files.some((path) => isInProject(project, path));
