// Each installed hook script is this loader. It runs the hook out of the shared bundle, with V8's compiled code
// kept from earlier runs: compiling would cost more than the hook's own work.
import * as fs from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';

export const CODE_CACHE = '.cache';
/** One run does not take every path, so the cache is saved again after the first few, and then hourly. */
const FIRST_SAVES = 3;
const REFRESH_MS = 3_600_000;

/** A hook ends before optimised code pays back, and should compile each regular expression once, not twice. */
const SHORT_RUN = '--no-opt --no-regexp-tier-up --semi-space-growth-factor=8';
const USUAL_RUN = '--opt --regexp-tier-up --semi-space-growth-factor=2';

export interface Bundle {
  run(hook: string): void;
  /** False until a hook has found a project that is set up. Elsewhere, nothing may be written. */
  hasWorked(): boolean;
}

export function load(folder: string, hook: string, require: NodeJS.Require): void {
  const filename = join(folder, 'hooks.cjs');
  const { size, mtimeMs } = fs.statSync(filename);
  // V8 checks that a cache is its own, but not that it is of this source.
  const cachePath = join(folder, CODE_CACHE, `${hook}.${process.version}-${process.arch}.${size}-${mtimeMs}`);
  const saved = readCache(cachePath);
  // The build keeps it to ASCII, and wraps it in a function, so that it needs neither decoding nor copying.
  const script = new Script(fs.readFileSync(filename).toString('latin1'), { filename, cachedData: saved?.code });
  const bundle: Bundle = script.runInThisContext()(require, {});
  const saves = script.cachedDataRejected ? 0 : (saved?.saves ?? 0);
  if (saves < FIRST_SAVES || !saved?.isRecent) {
    process.on('exit', () => bundle.hasWorked() && writeCache(cachePath, script, saves));
  }
  tuneEngine(SHORT_RUN);
  bundle.run(hook);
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
    const bytes = fs.readFileSync(path);
    const isRecent = Math.abs(Date.now() - fs.statSync(path).mtimeMs) < REFRESH_MS;
    return { code: bytes.subarray(0, -1), saves: bytes.at(-1) ?? 0, isRecent };
  } catch {
    return undefined;
  }
}

function writeCache(path: string, script: Script, saves: number): void {
  const folder = join(path, '..');
  const ownPrefix = `${path.slice(folder.length + 1).split('.')[0]}.`;
  const temporary = `${path}.${process.pid}`;
  // A cache is accepted only under the flags that it was made with.
  tuneEngine(USUAL_RUN);
  try {
    if (fs.mkdirSync(folder, { recursive: true })) fs.writeFileSync(join(folder, '.gitignore'), '*\n');
    for (const name of fs.readdirSync(folder)) {
      if (name.startsWith(ownPrefix) && join(folder, name) !== path) fs.rmSync(join(folder, name), { force: true });
    }
    // Flushed before the rename, because V8 would crash on half a cache.
    const bytes = Buffer.concat([script.createCachedData(), Buffer.of(Math.min(saves + 1, FIRST_SAVES))]);
    fs.writeFileSync(temporary, bytes, { flush: true });
    fs.renameSync(temporary, path);
  } catch {
    // Without it the hook is only slower.
  }
}
