import { fileURLToPath } from 'node:url';
import { expect } from 'vitest';
import { project } from '../support/project.ts';

const PRELOAD = fileURLToPath(new URL('inject.cjs', import.meta.url));

interface Fault {
  /** Functions of node:fs. Opening a file to read it always goes well. */
  calls?: string[];
  /** A pattern for their first argument's path. */
  path?: string;
  /** How many such calls go well first, and how many then go wrong. */
  skip?: number;
  times?: number;
  /** The error that it throws, or else the signal that the process gets just before it. */
  code?: string;
  signal?: string;
  /** A file that gets the process's id for each call that goes wrong. */
  log?: string;
  /** Milliseconds. */
  clockShift?: number;
}

/** Options for running a hook or a command with a fault injected. */
export const withFault = (fault: Fault) => ({
  env: { NODE_OPTIONS: `--require ${JSON.stringify(PRELOAD)}`, FAULT: JSON.stringify(fault) },
});

/** A project with one turn captured, and a second that waits for its Stop. */
export function withTurnWaiting() {
  const shop = project();
  const session = shop.session();
  session.turn('Always keep prices in cents.', 'Understood.').stop();
  session.user('From now on we use Postgres.').edit('db.ts').reply('Switched over.');
  return { shop, session };
}

export function expectBothTurnsOnce(shop) {
  expect(shop.texts('done')).toEqual([expect.stringContaining('cents'), expect.stringContaining('Postgres')]);
  expect(
    shop.longMemory
      .split('## Recent work')[0]
      .match(/cents|Postgres/g)
      ?.sort(),
  ).toEqual(['Postgres', 'cents']);
}

export const QUIET = { code: 0, stdout: '', stderr: '' };
