// The bundles that `init` copies into a project, so that hooks need no node_modules and no network.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Folder } from '../../core/store/folder.ts';
import { CODE_CACHE, PROGRAM_FOLDER } from '../../core/store/layout.ts';
import { ownScript } from '../../core/store/program.ts';
import { statOf } from '../../core/store/system.ts';
import { Problem } from '../../core/text/problem.ts';

const isBundle = (name: string): boolean => name.endsWith('.cjs');

/** By name. */
export function readBundles(): Map<string, Buffer> {
  const script = ownScript();
  const folder = isBundle(script) ? dirname(script) : join(dirname(script), '../../../dist');
  if (!statOf(join(folder, 'stop.cjs'))) {
    throw new Problem(`The hook bundles are missing from ${folder}.`, 'Reinstall Carryover, or run `npm run build`.');
  }
  return new Map(
    readdirSync(folder)
      .filter(isBundle)
      .map((name) => [name, readFileSync(join(folder, name))]),
  );
}

/** The bundles in the project that are missing or differ. */
export const outdatedBundles = (root: Folder, bundles: Map<string, Buffer>): string[] =>
  [...bundles].flatMap(([name, bytes]) => {
    const path = `${PROGRAM_FOLDER}/${name}`;
    return root.stat(path) && readFileSync(root.path(path)).equals(bytes) ? [] : name;
  });

/** Leaves exactly `bundles` in the project. Returns whether anything was written. */
export function placeBundles(root: Folder, bundles: Map<string, Buffer>): boolean {
  const outdated = outdatedBundles(root, bundles);
  for (const [name, bytes] of bundles) if (outdated.includes(name)) root.write(`${PROGRAM_FOLDER}/${name}`, bytes);
  for (const name of root.list(PROGRAM_FOLDER)) {
    if (isBundle(name) && !bundles.has(name)) root.remove(`${PROGRAM_FOLDER}/${name}`);
  }
  if (outdated.length > 0 || bundles.size === 0) root.remove(`${PROGRAM_FOLDER}/${CODE_CACHE}`);
  return outdated.length > 0;
}
