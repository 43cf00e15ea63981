// The file system: a safe handle on one folder, and small calls that smooth over the differences between platforms.
import * as fs from 'node:fs';
import { dirname, isAbsolute, join, resolve, sep } from 'node:path';
import * as v from 'valibot';
import { type Decoded, decode, encode, PLAIN } from '../text/encoding.ts';
import { errorCode, Problem } from '../text/index.ts';

export const FILE_LIMIT = 16 * 1024 * 1024;
export const TEMPORARY_SUFFIX = '.carryover-tmp';
export const OWNER_ONLY = 0o700;
const RENAME_TRIES = 8;

/** Windows has no such bits. */
export const isOpenToOthers = (stats?: fs.Stats): boolean =>
  process.platform !== 'win32' && ((stats?.mode ?? 0) & 0o077) !== 0;

export interface TextFile extends Decoded {
  version: string;
}

/** Someone saved the file after we read it; the work is done again on what they saved. */
export class ChangedMeanwhile extends Problem {}

export const versionOf = (stats?: fs.Stats): string => (stats ? `${stats.size}:${stats.mtimeMs}:${stats.ino}` : '');

/** Nothing outside it can be reached, by `..` or by symbolic link, and every write is atomic. */
export class Folder {
  private readonly plainFolders = new Set<string>();

  /** `permissions` is the most that anything written through this handle allows. */
  constructor(
    readonly root: string,
    readonly permissions = 0o777,
  ) {}

  /** The full path, once no folder on the way to it is a link. */
  path(name: string): string {
    const parts = name.split('/');
    if (parts.some((part) => part === '..' || part.includes('\\'))) {
      throw new Problem(`${name} lies outside ${this.root}.`, 'Use a plain name.');
    }
    let path = this.root;
    for (const part of parts) {
      if (!this.plainFolders.has(path) && this.statPlain(path)) this.plainFolders.add(path);
      if (part) path += sep + part;
    }
    return path;
  }

  stat(name: string): fs.Stats | undefined {
    return this.statPlain(this.path(name));
  }

  /** Names in order, without links. */
  list(name: string): string[] {
    const entries = this.stat(name)?.isDirectory() ? fs.readdirSync(this.path(name), { withFileTypes: true }) : [];
    return entries.flatMap((entry) => (entry.isSymbolicLink() ? [] : entry.name)).sort();
  }

  /** Like `list` at a third of the cost, but with links, which reading then refuses. */
  names(name: string): string[] {
    return this.stat(name)?.isDirectory() ? fs.readdirSync(this.path(name)).sort() : [];
  }

  /** Every file at or below `name`, as paths from the root. */
  walk(name = ''): string[] {
    const stats = this.stat(name);
    if (!stats?.isDirectory()) return stats ? [name] : [];
    return this.list(name).flatMap((child) => this.walk(name ? `${name}/${child}` : child));
  }

  read(name: string): TextFile | undefined {
    const stats = this.stat(name);
    if (!stats) return undefined;
    const path = this.path(name);
    if (!stats.isFile()) throw new Problem(`${path} is not a plain file.`, 'Move it away.');
    if (stats.size > FILE_LIMIT) {
      throw new Problem(`${path} is over 16 MB, and was left untouched.`, 'Shorten it or move it away.');
    }
    return { ...decode(fs.readFileSync(path)), version: versionOf(stats) };
  }

  /** For our own disposable state: a file that is missing or damaged is simply absent. */
  readState<State>(name: string, schema: v.GenericSchema<unknown, State>): State | undefined {
    try {
      const stats = this.stat(name);
      if (!stats?.isFile() || stats.size > FILE_LIMIT) return undefined;
      return v.parse(schema, JSON.parse(fs.readFileSync(this.path(name), 'utf8')));
    } catch {
      return undefined;
    }
  }

  writeState(name: string, state: unknown): void {
    this.write(name, JSON.stringify(state));
  }

  /** Replaces a file that people edit: in its own encoding, flushed to disk, and only if it is still as it was read. */
  rewrite(name: string, text: string, found: TextFile | undefined, beforeRename?: () => void): TextFile {
    const path = this.path(name);
    if (found?.isLossy) {
      throw new Problem(`${path} is neither UTF-8 nor UTF-16 with a BOM, and was left untouched.`, 'Save it as UTF-8.');
    }
    const style = found?.style ?? PLAIN;
    const bytes = encode(text, style);
    if (bytes.length > FILE_LIMIT) {
      throw new Problem(`${path} would grow past 16 MB, and was left untouched.`, 'Shorten it or move it away.');
    }
    this.write(name, bytes, () => {
      beforeRename?.();
      if (versionOf(this.stat(name)) !== (found?.version ?? '')) {
        throw new ChangedMeanwhile(`${path} kept changing while it was being updated.`, 'Try again.');
      }
    });
    return { text, style, isLossy: false, version: versionOf(this.stat(name)) };
  }

  /** With `beforeRename`, the content is also flushed to disk. */
  write(name: string, content: string | Uint8Array, beforeRename?: () => void): void {
    const path = this.path(name);
    const temporary = `${path}.${uniqueName()}${TEMPORARY_SUFFIX}`;
    const mode = this.statPlain(path)?.mode;
    const descriptor = this.open(temporary, 'wx', mode);
    try {
      try {
        fs.writeFileSync(descriptor, content);
        if (beforeRename) fs.fdatasyncSync(descriptor);
      } finally {
        fs.closeSync(descriptor);
      }
      beforeRename?.();
      renameWithRetry(temporary, path);
    } catch (error) {
      fs.rmSync(temporary, { force: true });
      throw error;
    }
  }

  /** A line that an earlier crash left torn is ended first, so that it cannot spoil the new ones. */
  appendLines(name: string, lines: string, { durable = false } = {}): void {
    const size = this.stat(name)?.size ?? 0;
    const descriptor = this.open(this.path(name), 'a+');
    try {
      const last = Buffer.from('\n');
      if (size > 0) fs.readSync(descriptor, last, 0, 1, size - 1);
      fs.writeFileSync(descriptor, last[0] === 10 ? lines : `\n${lines}`);
      if (durable) fs.fdatasyncSync(descriptor);
    } finally {
      fs.closeSync(descriptor);
    }
  }

  remove(name: string): void {
    const path = this.path(name);
    const stats = statOf(path);
    if (stats?.isDirectory()) fs.rmSync(path, { recursive: true, force: true });
    else if (stats) fs.unlinkSync(path);
  }

  private open(path: string, flags: string, mode = 0o666): number {
    try {
      return fs.openSync(path, flags, mode & this.permissions);
    } catch (error) {
      if (errorCode(error) !== 'ENOENT') throw error;
      fs.mkdirSync(dirname(path), { recursive: true, mode: this.permissions });
      return fs.openSync(path, flags, mode & this.permissions);
    }
  }

  private statPlain(path: string): fs.Stats | undefined {
    const stats = statOf(path);
    if (stats?.isSymbolicLink()) {
      throw new Problem(`${path} is a symbolic link, and was ignored.`, 'Replace it with a real file or folder.');
    }
    return stats;
  }
}

export function sleep(milliseconds: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);
}

export const uniqueName = (): string => `${process.pid}-${Math.random().toString(36).slice(2, 10)}`;

/** Of the path itself, not of what a link points to. */
export function statOf(path: string): fs.Stats | undefined {
  try {
    return fs.lstatSync(path, { throwIfNoEntry: false });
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

export const readIfPresent = (path: string): string | undefined => ifPossible(() => fs.readFileSync(path, 'utf8'));

export const realPath = (path: string): string => ifPossible(() => fs.realpathSync.native(path)) ?? resolve(path);

/** On Windows a virus scanner or an indexer holds a file for a moment after it changes. */
export function renameWithRetry(from: string, to: string): void {
  for (let tries = 1; ; tries++) {
    try {
      fs.renameSync(from, to);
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
