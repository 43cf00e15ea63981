import { isAbsolute, relative, resolve } from 'node:path';
import { realPath } from '../store/system.ts';
import type { Locator } from './turn-builder.ts';

function within(folder: string, path: string): string | undefined {
  const inner = relative(folder, path).replaceAll('\\', '/');
  return inner === '..' || inner.startsWith('../') || isAbsolute(inner) ? undefined : inner;
}

/** `tops` are the worktree and the project's root. */
export function locatorFor(...tops: string[]): Locator {
  const realFolders = new Map<string, string>();
  const inProject = (path: string): string | undefined =>
    tops.map((top) => within(top, path)).find((inner) => inner !== undefined);
  return (path, cwd = tops[0] ?? '') => {
    const full = resolve(cwd, path);
    const direct = inProject(full);
    if (direct !== undefined) return direct;
    // The host may have come in through a link, or the transcript may be from another place.
    if (!realFolders.has(cwd)) realFolders.set(cwd, realPath(cwd));
    return inProject(resolve(realFolders.get(cwd) ?? cwd, relative(cwd, full))) ?? within(cwd, full);
  };
}
