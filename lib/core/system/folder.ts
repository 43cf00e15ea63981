// A safe handle on one folder.
import * as fs from 'node:fs';
import { dirname, sep } from 'node:path';
import type * as v from 'valibot';
import { ifPossible, Problem, parseAs } from '#text';
import { type Decoded, decode, encode, PLAIN } from './encoding.ts';
import { readBytes, readText, renameWithRetry, statOf, uniqueName, unlessMissing, versionOf } from './files.ts';

export const FILE_LIMIT = 16 * 1024 * 1024;
export const TEMPORARY_SUFFIX = '.carryover-tmp';
export const OWNER_ONLY = 0o700;

export type TextFile = Decoded & { version: string };

/** Someone saved the file after we read it; the work is done again on what they saved. */
export class ChangedMeanwhile extends Problem {}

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
    if (parts.includes('..') || name.includes('\\')) throw new Problem(`${name} lies outside.`, 'Use a plain name.');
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

  list(name: string): string[] {
    return Array.from(this.entries(name), (entry) => entry.name).sort();
  }

  /** Every file at or below `name`, as paths from the root. */
  walk(name = ''): string[] {
    if (this.stat(name)?.isDirectory() === false) return [name];
    const prefix = name && `${name}/`;
    return this.entries(name).flatMap((it) => (it.isFile() ? prefix + it.name : this.walk(prefix + it.name)));
  }

  read(name: string): TextFile | undefined {
    const stats = this.stat(name);
    if (!stats) return undefined;
    const path = this.path(name);
    if (!stats.isFile()) throw new Problem(`${path} is not a plain file.`, 'Move it away.');
    if (stats.size > FILE_LIMIT) throw tooLarge(path, 'is over 16 MB');
    return { ...decode(fs.readFileSync(path)), version: versionOf(stats) };
  }

  /** For our own disposable state: a file that is missing or damaged is simply absent. */
  readState<State>(name: string, schema: v.GenericSchema<unknown, State>): State | undefined {
    const stats = ifPossible(() => this.stat(name));
    return stats?.isFile() && stats.size <= FILE_LIMIT ? parseAs(schema, readText(this.path(name))) : undefined;
  }

  writeState(name: string, state: unknown): void {
    this.write(name, JSON.stringify(state));
  }

  /** Replaces a file that people edit: in its own encoding, flushed to disk, and only if it is still as it was read. */
  rewrite(name: string, text: string, found: TextFile | undefined, beforeRename?: () => void): TextFile {
    const path = this.path(name);
    if (found?.isLossy)
      throw new Problem(`${path} is neither UTF-8 nor UTF-16 with a BOM, and was left untouched.`, 'Save it as UTF-8.');
    const style = found?.style ?? PLAIN;
    const bytes = encode(text, style);
    if (bytes.length > FILE_LIMIT) throw tooLarge(path, 'would grow past 16 MB');
    this.write(name, bytes, () => {
      beforeRename?.();
      const hasChanged = versionOf(this.stat(name)) !== (found?.version ?? '');
      if (hasChanged) throw new ChangedMeanwhile(`${path} kept changing while it was being updated.`, 'Try again.');
    });
    return { text, style, isLossy: false, version: versionOf(this.stat(name)) };
  }

  /** With `beforeRename`, the content is also flushed to disk. */
  write(name: string, content: string | Uint8Array, beforeRename?: () => void): void {
    const path = this.path(name);
    const temporary = `${path}.${uniqueName()}${TEMPORARY_SUFFIX}`;
    try {
      this.put(temporary, content, 'wx', !!beforeRename, this.stat(name)?.mode);
      beforeRename?.();
      renameWithRetry(temporary, path);
    } catch (error) {
      fs.rmSync(temporary, { force: true });
      throw error;
    }
  }

  /** A line that an earlier crash left torn is ended first, so that it cannot spoil the new ones. */
  appendLines(name: string, lines: string, { flush = false } = {}): void {
    const [path, size] = [this.path(name), this.stat(name)?.size];
    const isTorn = size && readBytes(path, size - 1, Buffer.alloc(1)).toString() !== '\n';
    this.put(path, isTorn ? `\n${lines}` : lines, 'a', flush);
  }

  remove(name: string): void {
    const path = this.path(name);
    const stats = statOf(path);
    if (stats?.isDirectory()) fs.rmSync(path, { recursive: true, force: true });
    else if (stats) fs.unlinkSync(path);
  }

  /** Without links. The folders of locks may vanish while they are read. */
  private entries(name: string): fs.Dirent[] {
    const entries = this.stat(name) && unlessMissing(() => fs.readdirSync(this.path(name), { withFileTypes: true }));
    return entries?.filter((entry) => !entry.isSymbolicLink()) ?? [];
  }

  private put(path: string, content: string | Uint8Array, flag: string, flush: boolean, mode = 0o666): void {
    fs.mkdirSync(dirname(path), { recursive: true, mode: this.permissions });
    // Node 20 does not flush a string.
    const data = flush && typeof content === 'string' ? Buffer.from(content) : content;
    fs.writeFileSync(path, data, { flag, flush, mode: mode & this.permissions });
  }

  private statPlain(path: string): fs.Stats | undefined {
    const stats = statOf(path);
    if (!stats?.isSymbolicLink()) return stats;
    throw new Problem(`${path} is a symbolic link, and was ignored.`, 'Replace it with a real file or folder.');
  }
}

export const tooLarge = (path: string, how: string): Problem =>
  new Problem(`${path} ${how}, and was left untouched.`, 'Shorten it or move it away.');
