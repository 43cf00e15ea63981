// Runs the built command or a built hook inside this process, which takes a fraction of the time that starting Node does.
// The program is asynchronous and its callers are not, so it runs on a thread that the caller waits for.
import { MessageChannel, receiveMessageOnPort, SHARE_ENV, Worker } from 'node:worker_threads';
import type { Result } from './sample-session.ts';

export interface Invocation {
  /** A script in dist/. */
  script: string;
  args: readonly string[];
  cwd: string;
  env: Record<string, string>;
  input: string;
  /** The time at which the program starts. By default it is now. */
  clock?: number;
}

const LONGEST_RUN_MS = 200_000;

function startThread(): (invocation: Invocation) => Result {
  const { port1, port2 } = new MessageChannel();
  const isDone = new Int32Array(new SharedArrayBuffer(4));
  const thread = new Worker(new URL('program-thread.mjs', import.meta.url), {
    env: SHARE_ENV,
    execArgv: [],
    workerData: { port: port2, isDone },
    transferList: [port2],
  });
  thread.unref();
  return (invocation) => {
    Atomics.store(isDone, 0, 0);
    thread.postMessage(invocation);
    if (Atomics.wait(isDone, 0, 0, LONGEST_RUN_MS) === 'timed-out') throw new Error(`${invocation.script} did not end`);
    return receiveMessageOnPort(port1)?.message;
  };
}

let runOnThread: ReturnType<typeof startThread> | undefined;

export function runInProcess(invocation: Invocation): Result {
  const before = process.cwd();
  runOnThread ??= startThread();
  // Only the main thread may change the folder.
  process.chdir(invocation.cwd);
  try {
    return runOnThread(invocation);
  } finally {
    process.chdir(before);
  }
}
