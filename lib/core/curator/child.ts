// Runs the model's program within a deadline and a limit on output, and leaves none of its processes behind.
import { execa } from 'execa';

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

export async function runChild({
  program,
  args,
  input,
  environment,
  isShell,
  cwd,
  timeoutMs,
}: Launch): Promise<Finished> {
  const interrupt = new AbortController();
  const child = execa(program, args, {
    ...{ cwd, input, env: environment, shell: isShell, reject: false, windowsHide: true },
    ...{ timeout: timeoutMs, maxBuffer: OUTPUT_LIMIT, forceKillAfterDelay: GRACE_MS, cancelSignal: interrupt.signal },
    // A group of its own can be ended as a whole. On Windows, `detached` would open a console window instead.
    detached: process.platform !== 'win32',
  });
  const onSignal = (): void => interrupt.abort();
  for (const signal of SIGNALS) process.on(signal, onSignal);
  // execa ends only the child, and then waits for pipes that its descendants may hold.
  const endDescendants = (): void => {
    endGroup(child);
    setTimeout(() => [child.stdout, child.stderr].map((pipe) => pipe.destroy()), GRACE_MS).unref();
  };
  if (child.pid) child.on('exit', endDescendants);
  // At the limit on output, execa closes the pipe and leaves the program running.
  for (const pipe of [child.stdout, child.stderr]) {
    pipe?.on('close', () => !pipe.readableEnded && child.exitCode === null && interrupt.abort());
  }
  const { stdout = '', stderr = '', exitCode, code, timedOut, isMaxBuffer, isCanceled } = await child;
  for (const signal of SIGNALS) process.off(signal, onSignal);
  const stoppedFor = isMaxBuffer ? 'size' : timedOut ? 'deadline' : isCanceled ? 'signal' : undefined;
  return { stdout, stderr, exitCode, errorCode: child.pid ? undefined : code, stoppedFor };
}

function endGroup({ pid }: { pid?: number }): void {
  try {
    if (pid && process.platform !== 'win32') process.kill(-pid, 'SIGKILL');
  } catch {
    // Nothing of it is left.
  }
}
