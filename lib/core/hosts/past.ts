// Finding a project's past sessions among all that a host has kept.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { ifPossible, realPath } from '../store/system.ts';
import { asText, parseJson } from './fields.ts';
import { readBytes } from './lines.ts';

export const HEAD_BYTES = 256 * 1024;

/** None where there is no such folder. */
export const namesIn = (folder: string, { recursive = false } = {}): string[] =>
  ifPossible(() => readdirSync(folder, { recursive, encoding: 'utf8' })) ?? [];

/** Empty for what cannot be read: one such file must not hide all the others. */
export const headOf = (path: string): string => ifPossible(() => readBytes(path, 0, HEAD_BYTES).toString()) ?? '';

/** The first `cwd` in JSON that may be cut short. */
export const firstFolderIn = (head: string): string =>
  asText(parseJson(Buffer.from(/"cwd":\s*("(?:[^"\\]|\\.)*")/.exec(head)?.[1] ?? '')));

export const isInside = (path: string, folders: readonly string[]): boolean =>
  path !== '' &&
  [path, realPath(path)].some((form) => folders.some((folder) => join(form, '/').startsWith(join(folder, '/'))));
