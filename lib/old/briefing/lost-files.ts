import { join } from 'node:path';
import type { Project } from '../../core/store/project.ts';
import { statOf } from '../../core/store/system.ts';
import type { Item } from '../memory/item.ts';

export const isInProject = ({ worktree }: Project, path: string): boolean =>
  !/^[/\\~]|\.\./.test(path) && statOf(join(worktree, path)) !== undefined;

/** The curator lists the files that a lasting fact names and that exist. With all of them gone, it may no longer hold. */
export const hasLostFiles = (project: Project, { scope, files = [] }: Item): boolean =>
  scope === 'project' && files.length > 0 && !files.some((path) => isInProject(project, path));
