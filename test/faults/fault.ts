import { fileURLToPath } from 'node:url';

const PRELOAD = fileURLToPath(new URL('inject.cjs', import.meta.url));

interface Fault {
  /** A function of node:fs. */
  call: string;
  /** A pattern for its first argument's path. */
  path?: string;
  /** How many such calls go well first, and how many then go wrong. */
  skip?: number;
  times?: number;
  /** The error that it throws, or else the signal that the process gets just before it. */
  code?: string;
  signal?: string;
  /** A file that gets a line for each call that goes wrong. */
  log?: string;
}

/** Options for running a hook or a command with a fault injected. */
export const withFault = (fault: Fault) => ({
  env: { NODE_OPTIONS: `--require ${JSON.stringify(PRELOAD)}`, FAULT: JSON.stringify(fault) },
});
