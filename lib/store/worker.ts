// Slow work goes to a one-shot process that outlives the hook. There is no daemon.
import { dirname, join } from 'node:path';
import type { Project } from './project.ts';
import { realPath } from './system.ts';

/** Set in the curator's child, whose own hooks must do nothing. */
export const INERT_VARIABLE = 'CARRYOVER_INERT';

export type Job = 'catch-up' | 'curate' | 'upkeep' | 'index' | 'sync';

/** The running script: a bundle beside the others, or a source file in a checkout. */
export const ownScript = (): string => realPath(process.argv[1] ?? '.');

function cliArguments(): string[] {
  const script = ownScript();
  if (script.endsWith('.cjs')) return [join(dirname(script), 'cli.cjs')];
  return [...process.execArgv, script.replace(/(?:hooks[\\/][\w-]+|lib[\\/]cli[\\/]main)\.ts$/, 'lib/cli/main.ts')];
}

export function startWorker(project: Project, jobs: readonly Job[]): void {
  if (jobs.length === 0) return;
  // Not execa, and not imported at the top: loading either would slow every hook run.
  const { spawn } = process.getBuiltinModule('node:child_process');
  const options = { cwd: project.root, detached: true, stdio: 'ignore', windowsHide: true } as const;
  spawn(process.execPath, [...cliArguments(), 'worker', ...new Set(jobs)], options)
    .on('error', () => undefined)
    .unref();
}
