// Finding a project's past sessions among all that a host has kept.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { realPath } from '../store/system.ts';
import { asText, parseJson } from './fields.ts';
import { readBytes } from './lines.ts';

export const HEAD_BYTES = 256 * 1024;

/** None where there is no such folder. */
export function namesIn(folder: string, { recursive = false } = {}): string[] {
  try {
    return readdirSync(folder, { recursive, encoding: 'utf8' });
  } catch {
    return [];
  }
}

/** Empty for what cannot be read: one such file must not hide all the others. */
export function headOf(path: string): string {
  try {
    return readBytes(path, 0, HEAD_BYTES).toString();
  } catch {
    return '';
  }
}

/** The first `cwd` in JSON that may be cut short. */
export const firstFolderIn = (head: string): string =>
  asText(parseJson(Buffer.from(/"cwd":\s*("(?:[^"\\]|\\.)*")/.exec(head)?.[1] ?? '')));

export const isInside = (path: string, folders: readonly string[]): boolean =>
  path !== '' &&
  [path, realPath(path)].some((form) => folders.some((folder) => join(form, '/').startsWith(join(folder, '/'))));
