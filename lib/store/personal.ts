import { join } from 'node:path';
import { Folder } from './folder.ts';
import { personalFolder } from './system.ts';

/** One person's notes for all of their projects. It has the same layout as a project's `.memory/`. */
export const personalStore = (): Folder => new Folder(join(personalFolder('data'), 'memory'));
