// Small calls on the file system that smooth over the differences between platforms.
import * as fs from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { errorCode, ifPossible } from '#text';

const RENAME_TRIES = 8;

export const sleep = (ms: number): unknown => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);

export const uniqueName = (): string => `${process.pid}-${Math.random().toString(36).slice(2, 10)}`;

export function unlessMissing<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (['ENOENT', 'ENOTDIR'].includes(errorCode(error))) return undefined;
    throw error;
  }
}

/** Of the path itself, not of what a link points to. */
export const statOf = (path: string) => unlessMissing(() => fs.lstatSync(path, { throwIfNoEntry: false }));
export const versionOf = (stats?: fs.Stats): string => (stats ? `${stats.size}:${stats.mtimeMs}:${stats.ino}` : '');

export const modifiedAt = (...path: string[]): number => statOf(join(...path))?.mtimeMs ?? 0;

export const readText = (...path: string[]): string => ifPossible(() => fs.readFileSync(join(...path), 'utf8')) ?? '';

export const realPath = (path: string): string => ifPossible(() => fs.realpathSync.native(path)) ?? resolve(path);

/** From the folder, with forward slashes. Undefined if it lies outside. */
export function pathWithin(folder: string, path: string): string | undefined {
  const inner = relative(folder, path).replaceAll('\\', '/');
  return inner === '..' || inner.startsWith('../') || isAbsolute(inner) ? undefined : inner;
}

export const pathsIn = (folder: string, { recursive = false } = {}): string[] =>
  ifPossible(() => fs.readdirSync(folder, { recursive, encoding: 'utf8' }))?.map((name) => join(folder, name)) ?? [];

export const selfAndParents = (path: string): string[] =>
  dirname(path) === path ? [path] : [path, ...selfAndParents(dirname(path))];

export function readBytes(path: string, from: number, buffer: Buffer): Buffer {
  const descriptor = fs.openSync(path, 'r');
  try {
    return buffer.subarray(0, fs.readSync(descriptor, buffer, 0, buffer.length, from));
  } finally {
    fs.closeSync(descriptor);
  }
}

/** On Windows a virus scanner or an indexer holds a file for a moment after it changes. */
export function renameWithRetry(from: string, to: string, tries = 1): void {
  try {
    fs.renameSync(from, to);
  } catch (error) {
    if (tries === RENAME_TRIES || !['EPERM', 'EBUSY', 'EACCES'].includes(errorCode(error))) throw error;
    sleep(10 * tries);
    renameWithRetry(from, to, tries + 1);
  }
}

export const homeFolder = (): string =>
  (process.platform === 'win32' ? process.env.USERPROFILE : process.env.HOME) ||
  process.getBuiltinModule('node:os').homedir();

/** This person's own folder for settings or data, outside every project. */
export function personalFolder(purpose: 'config' | 'data'): string {
  const { XDG_CONFIG_HOME, XDG_DATA_HOME, APPDATA, LOCALAPPDATA } = process.env;
  const [xdg, windows, usual] =
    purpose === 'config' ? [XDG_CONFIG_HOME, APPDATA, '.config'] : [XDG_DATA_HOME, LOCALAPPDATA, '.local/share'];
  const base = xdg && isAbsolute(xdg) ? xdg : (process.platform === 'win32' && windows) || join(homeFolder(), usual);
  // People link these folders into their dotfiles; that is theirs to do.
  return realPath(join(base, 'carryover'));
}
