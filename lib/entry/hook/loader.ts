// Each installed script is this loader. It runs a bundle with V8's compiled code kept from earlier runs, because
// compiling would cost more than a hook's own work.
import { isAscii } from 'node:buffer';
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { Script } from 'node:vm';
import { CODE_CACHE } from '../../core/store/layout.ts';

/** One run does not take every path, so the cache is saved again after the first few, and then hourly. */
const FIRST_SAVES = 3;
const REFRESH_MS = 3_600_000;

/** A hook ends before optimising anything, or starting threads to collect garbage, pays back. */
const SHORT_RUN = '--no-opt --no-regexp-tier-up --no-regexp-optimization --no-parallel-scavenge';
const USUAL_RUN = '--opt --regexp-tier-up --regexp-optimization --parallel-scavenge';

export interface Bundle {
  run(task: string): void;
  /** False until a hook has found a project that is set up. Elsewhere, nothing may be written. */
  hasWorked(): boolean;
}

/** The build wraps a bundle in a function, so that its text need not be copied here. */
export function load(
  filename: string,
  require: NodeJS.Require,
  cachedData?: Buffer,
): { script: Script; bundle: Bundle } {
  const source = readFileSync(filename);
  const script = new Script(source.toString(isAscii(source) ? 'latin1' : 'utf8'), { filename, cachedData });
  return { script, bundle: script.runInThisContext()(require, {}) };
}

/** Each task has a cache of its own, which holds only the code that it runs. */
export function runQuickly(filename: string, task: string, require: NodeJS.Require, isShort: boolean): void {
  const { size, mtimeMs } = statSync(filename);
  // V8 checks that a cache is its own, but not that it is of this source.
  const cachePath = join(filename, '..', CODE_CACHE, `${task}.${process.version}-${process.arch}.${size}-${mtimeMs}`);
  const saved = readCache(cachePath);
  const { script, bundle } = load(filename, require, saved?.code);
  const saves = script.cachedDataRejected ? 0 : (saved?.saves ?? 0);
  if (saves < FIRST_SAVES || !saved?.isRecent) {
    process.on('exit', () => bundle.hasWorked() && writeCache(cachePath, script, saves));
  }
  if (isShort) tuneEngine(SHORT_RUN);
  bundle.run(task);
}

/** Not through node:v8, which takes as long to load as this saves. Where the binding is gone, nothing changes. */
function tuneEngine(flags: string): void {
  process.noDeprecation = true;
  try {
    (process as unknown as { binding(name: string): typeof import('node:v8') }).binding('v8').setFlagsFromString(flags);
  } catch {
    // The hook is only slower.
  }
}

/** The file is the code, then one byte that counts the saves. */
function readCache(path: string): { code: Buffer; saves: number; isRecent: boolean } | undefined {
  try {
    const bytes = readFileSync(path);
    const isRecent = Math.abs(Date.now() - statSync(path).mtimeMs) < REFRESH_MS;
    return { code: bytes.subarray(0, -1), saves: bytes.at(-1) ?? 0, isRecent };
  } catch {
    return undefined;
  }
}

function writeCache(path: string, script: Script, saves: number): void {
  const folder = dirname(path);
  const ownPrefix = `${basename(path).split('.')[0]}.`;
  const temporary = `${path}.${process.pid}`;
  // A cache is accepted only under the flags that it was made with.
  tuneEngine(USUAL_RUN);
  try {
    if (mkdirSync(folder, { recursive: true })) writeFileSync(join(folder, '.gitignore'), '*\n');
    for (const name of readdirSync(folder)) {
      if (name.startsWith(ownPrefix) && name !== basename(path)) rmSync(join(folder, name), { force: true });
    }
    // Flushed before the rename, because V8 would crash on half a cache.
    const bytes = Buffer.concat([script.createCachedData(), Buffer.of(Math.min(saves + 1, FIRST_SAVES))]);
    writeFileSync(temporary, bytes, { flush: true });
    renameSync(temporary, path);
  } catch {
    // Without it the next run is only slower.
  }
}
