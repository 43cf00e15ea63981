// Writing a view to a place of the user's choosing.
import { mkdirSync, writeFileSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { VIEWS } from '../../core/store/layout.ts';
import type { Project } from '../../core/store/project.ts';
import { realPath, statOf } from '../../core/store/system.ts';
import { errorCode, Problem, UsageProblem } from '../../core/text/problem.ts';
import { readView } from './views.ts';

/** Returns the full path. A slip of the hand may not replace the memory with a view of it. */
export function exportView({ memory }: Project, out: string, text: string): string {
  const path = resolve(out);
  const real = realPath(join(realPath(dirname(path)), basename(path)));
  const found = statOf(real);
  if (found?.isDirectory() || /[\\/]$/.test(out)) {
    throw new UsageProblem(`${path} is a folder.`, 'Give --out the name of a file.');
  }
  const name = relative(memory.root, real);
  const isInStore = !name.startsWith('..') && !isAbsolute(name);
  const isView = Object.values<string>(VIEWS).includes(name) && readView(memory, name) !== 'foreign';
  if (isInStore && found && !isView && !name.endsWith('.html')) {
    throw new UsageProblem(`${path} is part of the memory, and was left untouched.`, 'Give --out another file.');
  }
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  } catch (error) {
    throw new Problem(`${path} could not be written (${errorCode(error)}).`, 'Give --out a file that you may write.');
  }
  return path;
}
