// Small system calls, with the differences between platforms smoothed over.
import { lstatSync, readFileSync, realpathSync, renameSync, type Stats } from 'node:fs';
import { isAbsolute, join, resolve } from 'node:path';
import { errorCode } from '../text/problem.ts';

const RENAME_TRIES = 8;

export function sleep(milliseconds: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);
}

export const uniqueName = (): string => `${process.pid}-${Math.random().toString(36).slice(2, 10)}`;

/** Of the path itself, not of what a link points to. */
export function statOf(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch (error) {
    if (errorCode(error) === 'ENOTDIR') return undefined;
    throw error;
  }
}

/** For what is good to have, and no reason to fail. */
export function ifPossible<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

export const readIfPresent = (path: string): string | undefined => ifPossible(() => readFileSync(path, 'utf8'));

export const realPath = (path: string): string => ifPossible(() => realpathSync.native(path)) ?? resolve(path);

/** On Windows a virus scanner or an indexer holds a file for a moment after it changes. */
export function renameWithRetry(from: string, to: string): void {
  for (let tries = 1; ; tries++) {
    try {
      renameSync(from, to);
      return;
    } catch (error) {
      if (tries === RENAME_TRIES || !['EPERM', 'EBUSY', 'EACCES'].includes(errorCode(error))) throw error;
      sleep(10 * tries);
    }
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
