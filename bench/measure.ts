// Times a program against a bare `node -e 0`, in pairs, so that the machine's mood affects both alike.
import { join } from 'node:path';
import type { Result, Scratch } from '../sandbox/scratch.ts';

const WARM_UP = 3;

/** Peak memory from /proc where there is one: on Linux, the usual figure can be the parent's. */
const MEMORY_PROBE = `delete process.env.NODE_OPTIONS; // A worker that the run starts is not measured.
process.on('exit', () => {
  const fs = require('node:fs');
  const status = fs.existsSync('/proc/self/status') ? fs.readFileSync('/proc/self/status', 'utf8') : '';
  fs.writeFileSync(__filename + '.peak', /VmHWM:\\s*(\\d+)/.exec(status)?.[1] ?? String(process.resourceUsage().maxRSS));
});`;

export interface Subject {
  command: [program: string, ...args: string[]];
  /** Runs before each try, untimed, and returns the standard input. */
  prepare?(): string;
  /** A run that did not do its job must not count as fast. */
  didItsJob(result: Result): boolean;
  /** Runs after each try, untimed. */
  cleanUp?(): void;
}

export interface Measured {
  ratio: number;
  milliseconds: number;
  mebibytes: number;
}

export const median = (values: readonly number[]): number =>
  values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;

function timed(
  scratch: Scratch,
  { command, prepare, didItsJob, cleanUp }: Subject,
  env: Record<string, string> = {},
): number {
  const input = prepare?.();
  const start = performance.now();
  const result = scratch.run(command[0], command.slice(1), {
    input,
    env: { CLAUDE_PROJECT_DIR: scratch.root, ...env },
  });
  const elapsed = performance.now() - start;
  cleanUp?.();
  if (result.code !== 0 || !didItsJob(result))
    throw new Error(`${command.join(' ')} did not do its job: ${result.stderr}${result.stdout}`);
  return elapsed;
}

/** One run, with the probe loaded. */
export function runOnce(scratch: Scratch, subject: Subject): Omit<Measured, 'ratio'> {
  const probe = join(scratch.base, 'probe.cjs');
  scratch.write(probe, MEMORY_PROBE);
  const milliseconds = timed(scratch, subject, { NODE_OPTIONS: `--require ${probe}` });
  return { milliseconds, mebibytes: Number(scratch.read(`${probe}.peak`)) / 1024 };
}

export const BARE_NODE: Subject = { command: [process.execPath, '-e', '0'], didItsJob: () => true };

export function measure(scratch: Scratch, subject: Subject, pairs: number): Measured {
  const times = Array.from({ length: WARM_UP + pairs }, () => ({
    bare: timed(scratch, BARE_NODE),
    ours: timed(scratch, subject),
  })).slice(WARM_UP);
  return {
    ratio: median(times.map(({ bare, ours }) => ours / bare)),
    milliseconds: median(times.map(({ ours }) => ours)),
    mebibytes: Math.max(...Array.from({ length: 3 }, () => runOnce(scratch, subject).mebibytes)),
  };
}
