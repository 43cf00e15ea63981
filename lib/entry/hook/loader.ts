// Every script in dist/ is this loader, under the name of the hook that it starts, or `cli`. It runs a bundle with V8's
// compiled code kept from earlier runs, because compiling would cost more than most runs' own work.
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { Script } from 'node:vm';
import { BUNDLES, CODE_CACHE, hookBundle } from '../../core/system/layout.ts';
import { ifPossible } from '../../core/text/problem.ts';

/** One run does not take every path, so the cache is saved again after the first few runs, and then now and again. */
const FIRST_SAVES = 3;
const CHANCE_OF_LATER_SAVE = 0.01;

/** A hook ends before optimising pays back, and the optimiser takes 5 MiB. Other flags cannot be changed back safely. */
const SHORT_RUN = '--no-opt';
const USUAL_RUN = '--opt';

/**
 * A hook's bundle runs as it loads; the command's has `run`, and lends `forHooks` to the others. A run that has not
 * worked would leave a cache without the code that matters.
 */
type Bundle = { run?(): void; forHooks?(): unknown; hasWorked(): boolean };

export function start(name: string): void {
  // The program finds its other files from here, also when a project's launcher started it.
  process.argv[1] = join(__dirname, `${name}.cjs`);
  if (!process.getBuiltinModule) refuseOldNode(name);
  else if (name === 'cli') load(BUNDLES.commands, /^[a-z-]+$/.exec(process.argv[2] ?? '')?.[0] ?? 'help').run?.();
  else startHook(name);
}

function startHook(name: string): void {
  const { getBuiltinModule } = process;
  // Under other flags, Node cannot use the compiled code of its own modules, and takes three times as long to load one.
  process.getBuiltinModule = (id: string): never => {
    tuneEngine(USUAL_RUN);
    const builtin = getBuiltinModule(id);
    tuneEngine(SHORT_RUN);
    return builtin as never;
  };
  load(hookBundle(name), name);
}

function refuseOldNode(name: string): void {
  const message = `Carryover needs Node 20.19 or later, but ${process.execPath} is ${process.version}.`;
  if (name === 'session-start') {
    const fix = 'Nothing is recorded until the agent is started with a newer Node on its PATH.';
    console.log(JSON.stringify({ systemMessage: `${message} ${fix}` }));
  } else if (name === 'cli') {
    console.error(`error: ${message}\nPut a newer Node first on your PATH.`);
    process.exitCode = 1;
  }
}

/** Each hook and each command has a cache of its own, which holds only the code that it runs. */
function load(file: string, task: string): Bundle {
  const filename = join(__dirname, file);
  const { size, mtimeMs } = statSync(filename);
  // V8 checks that a cache is its own, but not that it is of this source.
  const cachePath = join(__dirname, CODE_CACHE, `${task}.${process.version}-${process.arch}.${size}-${mtimeMs}`);
  const saved = readCache(cachePath);
  const script = new Script(readFileSync(filename, 'utf8'), { filename, cachedData: saved?.code });
  if (file !== BUNDLES.commands) tuneEngine(SHORT_RUN);
  const requireBeside = (id: string): unknown => {
    if (id !== `./${BUNDLES.commands}`) return module.require(id);
    tuneEngine(USUAL_RUN);
    return load(BUNDLES.commands, `${task}-commands`).forHooks?.();
  };
  // The build wraps a bundle in a function, so that its text need not be copied here.
  const bundle: Bundle = script.runInThisContext()(requireBeside, {});
  const saves = script.cachedDataRejected ? 0 : (saved?.saves ?? 0);
  if (saves < FIRST_SAVES || Math.random() < CHANCE_OF_LATER_SAVE)
    process.on('exit', () => bundle.hasWorked() && ifPossible(() => writeCache(cachePath, script, saves)));
  return bundle;
}

/** Not through node:v8, which takes as long to load as this saves. Where the binding is gone, nothing changes. */
function tuneEngine(flags: string): void {
  process.noDeprecation = true;
  const { binding } = process as unknown as { binding(name: string): typeof import('node:v8') };
  ifPossible(() => binding('v8').setFlagsFromString(flags));
}

/**
 * The file is the code twice, then one byte that counts the saves. V8 crashes on a damaged cache, and comparing two
 * copies takes less time than loading a module that computes checksums.
 */
function readCache(path: string): { code: Buffer; saves: number } | undefined {
  const bytes = ifPossible(() => readFileSync(path));
  const code = bytes?.subarray(0, bytes.length >> 1);
  return bytes && code?.equals(bytes.subarray(code.length, -1)) ? { code, saves: bytes.at(-1) ?? 0 } : undefined;
}

function writeCache(path: string, script: Script, saves: number): void {
  const folder = dirname(path);
  const ownPrefix = `${basename(path).split('.')[0]}.`;
  const temporary = `${path}.${process.pid}`;
  // A cache is accepted only under the flags that it was made with.
  tuneEngine(USUAL_RUN);
  if (mkdirSync(folder, { recursive: true })) writeFileSync(join(folder, '.gitignore'), '*\n');
  for (const name of readdirSync(folder))
    if (name.startsWith(ownPrefix) && name !== basename(path)) rmSync(join(folder, name), { force: true });
  const code = script.createCachedData();
  writeFileSync(temporary, Buffer.concat([code, code, Buffer.of(Math.min(saves + 1, FIRST_SAVES))]));
  renameSync(temporary, path);
}
