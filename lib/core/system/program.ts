// Running Carryover itself: as a one-shot worker that outlives a hook, or by the agent. There is no daemon.
import { dirname, join, relative } from 'node:path';
import { homeFolder, realPath, statOf } from './files.ts';
import { INSTALLED_PROGRAM, PROGRAM_FOLDER } from './layout.ts';

/** Set by the build. */
declare const CARRYOVER_VERSION: string | undefined;
export const VERSION = typeof CARRYOVER_VERSION === 'string' ? CARRYOVER_VERSION : 'source';

export const installedProgram = (): string => join(homeFolder(), INSTALLED_PROGRAM);

/** On Windows a shell's `$HOME` may be another folder than the profile, and the hooks' commands then look in these. */
export function otherProgramFolders({ HOME, HOMEDRIVE, HOMEPATH = '' } = process.env): string[] {
  const homes = process.platform === 'win32' ? [HOME, HOMEDRIVE && HOMEDRIVE + HOMEPATH] : [];
  const others = homes.flatMap((home) => (home && statOf(home) && relative(home, homeFolder()) ? home : []));
  return others.map((home) => join(home, INSTALLED_PROGRAM));
}

/** Set in the curator's child, whose own hooks must do nothing. */
export const INERT_VARIABLE = 'CARRYOVER_INERT';

export type Job = 'catch-up' | 'curate' | 'upkeep' | 'index' | 'sync';
type Places = { root: string; worktree: string };

/** The running script: a bundle beside the others, or a source file in a checkout. */
export const ownScript = (): string => realPath(process.argv[1] ?? '.');

function cliArguments(): string[] {
  const script = ownScript();
  if (script.endsWith('.cjs')) return [join(dirname(script), 'cli.cjs')];
  const root = script.replace(/(?:hooks[\\/][\w-]+|lib[\\/]entry[\\/]cli[\\/]main)\.ts$/, '');
  return [...process.execArgv, join(root, 'lib/entry/cli/main.ts')];
}

export function startWorker({ root: cwd }: Places, jobs: readonly Job[]): void {
  if (jobs.length === 0) return;
  // Not execa, and not imported at the top: loading either would slow every hook run.
  const { spawn } = process.getBuiltinModule('node:child_process');
  const options = { cwd, detached: true, stdio: 'ignore', windowsHide: true } as const;
  const worker = spawn(process.execPath, [...cliArguments(), 'worker', ...new Set(jobs)], options);
  worker.on('error', () => undefined).unref();
}

export const shellQuote = (word: string): string =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`;

/** How an agent in the folder `from` can run Carryover, which may not be on its PATH. */
export function programOf({ root, worktree }: Places, from = worktree): string {
  const own = join(worktree, PROGRAM_FOLDER, 'cli.cjs');
  if (statOf(own)) return `node ${shellQuote(relative(realPath(from), own).replaceAll('\\', '/'))}`;
  const folders = [join(root, PROGRAM_FOLDER), installedProgram(), dirname(ownScript())];
  const path = folders.map((folder) => join(folder, 'cli.cjs')).find(statOf);
  return path ? `node ${shellQuote(path)}` : 'carryover';
}
