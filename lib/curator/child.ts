// Runs the model's program within a deadline and a limit on output, and leaves none of its processes behind.
import type { ChildProcess } from 'node:child_process';
import { execa, execaSync } from 'execa';

const OUTPUT_LIMIT = 1024 * 1024;
/** Between asking a process to end and making it; and the wait for output that is still in a pipe. */
const GRACE_MS = 1000;
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

export interface Launch {
  program: string;
  args: string[];
  input: string;
  environment: Record<string, string | undefined>;
  /** `program` is a command line. */
  isShell: boolean;
  cwd: string;
  timeoutMs: number;
}

export interface Finished {
  stdout: string;
  stderr: string;
  exitCode?: number;
  /** Why it never started, such as ENOENT. */
  errorCode?: string;
  stoppedFor?: 'deadline' | 'size' | 'signal';
}

export async function runChild(launch: Launch): Promise<Finished> {
  const { program, args, input, environment, isShell, cwd, timeoutMs } = launch;
  const child = execa(program, args, {
    ...{ cwd, input, env: environment, shell: isShell, reject: false, buffer: false, windowsHide: true },
    // A group of its own can be ended as a whole. On Windows, `detached` would open a console window instead.
    detached: process.platform !== 'win32',
  });
  let stoppedFor: Finished['stoppedFor'];
  let lastResort: NodeJS.Timeout | undefined;
  const end = (): void => {
    if (lastResort) return;
    endGroup(child, 'SIGTERM');
    lastResort = setTimeout(() => {
      endGroup(child, 'SIGKILL');
      // A process that has left the group may still hold the pipes.
      for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy();
    }, GRACE_MS);
  };
  const stop = (reason: Finished['stoppedFor']): void => {
    stoppedFor ??= reason;
    end();
  };
  const chunks: Record<'stdout' | 'stderr', Buffer[]> = { stdout: [], stderr: [] };
  let size = 0;
  for (const name of ['stdout', 'stderr'] as const) {
    child[name].on('data', (chunk: Buffer) => {
      size += chunk.length;
      if (size > OUTPUT_LIMIT) stop('size');
      else chunks[name].push(chunk);
    });
  }
  const deadline = setTimeout(stop, timeoutMs, 'deadline');
  const onSignal = (): void => stop('signal');
  for (const signal of SIGNALS) process.on(signal, onSignal);
  // A program that could not be started has no events.
  if (child.pid) child.on('exit', end);
  const { exitCode, code } = await child;
  clearTimeout(deadline);
  clearTimeout(lastResort);
  for (const signal of SIGNALS) process.off(signal, onSignal);
  endGroup(child, 'SIGKILL');
  const [stdout = '', stderr = ''] = [chunks.stdout, chunks.stderr].map((parts) => Buffer.concat(parts).toString());
  return { stdout, stderr, exitCode, errorCode: child.pid ? undefined : code, stoppedFor };
}

function endGroup({ pid, exitCode }: Pick<ChildProcess, 'pid' | 'exitCode'>, signal: NodeJS.Signals): void {
  if (!pid) return;
  try {
    if (process.platform !== 'win32') process.kill(-pid, signal);
    // Windows has no groups, and soon gives the id of a process that has ended to another.
    else if (exitCode === null) execaSync('taskkill', ['/pid', String(pid), '/t', '/f'], { windowsHide: true });
  } catch {
    // Nothing of it is left.
  }
}
