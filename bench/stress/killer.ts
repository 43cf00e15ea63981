// Runs the shipped hooks and commands, and kills some of them.
import { spawn } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { LOCAL, MEMORY_FOLDER } from '../../lib/core/system/layout.ts';
import type { Random } from '../../sandbox/random.ts';
import { DIST, type Scratch } from '../../sandbox/scratch.ts';

const FIRST_GUESS_MS = 200;
/** About as long as a hook holds the lock. */
const IN_LOCK_MS = 25;

export interface Tally {
  runs: number;
  killed: number;
  killedInLock: number;
  /** How long the last run took that was left alone. */
  usualMs: number;
}

export interface Run {
  activity: string;
  /** A script in dist/, and its arguments. */
  command: readonly [string, ...string[]];
  input?: string;
  /** The chance that it is killed. */
  risk: number;
  random: Random;
  /** An error that is the right answer when others are at work. */
  excuse?: RegExp;
}

export class Killer {
  readonly tallies = new Map<string, Tally>();
  /** What went wrong in processes that were not killed. */
  readonly failures: string[] = [];
  private readonly scratch: Scratch;

  constructor(scratch: Scratch) {
    this.scratch = scratch;
  }

  /** Returns whether it ran to a good end. */
  async run({ activity, command: [script, ...args], input = '', risk, random, excuse }: Run): Promise<boolean> {
    const tally = this.tallies.get(activity) ?? { runs: 0, killed: 0, killedInLock: 0, usualMs: FIRST_GUESS_MS };
    this.tallies.set(activity, tally);
    const [isDoomed, aimsAtLock, moment] = [random.next() < risk, random.next() < 0.5, random.next()];
    const startedAt = performance.now();
    const { root: cwd, env } = this.scratch;
    // In a group of its own, so that git and the curator's command die with it.
    const child = spawn(process.execPath, [join(DIST, script), ...args], { cwd, env, detached: true });
    let errors = '';
    child.stdout.resume();
    child.stderr.on('data', (text) => {
      errors += text;
    });
    child.stdin.on('error', () => undefined).end(input);
    const closed = new Promise((done) => child.on('close', done));
    const isRunning = (): boolean => child.exitCode === null && child.signalCode === null;

    let wasInLock = false;
    if (isDoomed && child.pid) {
      // A moment drawn from the whole run mostly falls in Node's start-up, so half of the kills wait for the lock.
      if (aimsAtLock) while (isRunning() && !this.holdsLock(child.pid)) await delay(1);
      await Promise.race([closed, delay(moment * (aimsAtLock ? IN_LOCK_MS : tally.usualMs))]);
      wasInLock = this.holdsLock(child.pid);
      if (isRunning()) process.kill(-child.pid, 'SIGKILL');
    }
    await closed;
    tally.runs++;
    if (child.signalCode === 'SIGKILL' && isDoomed) {
      tally.killed++;
      tally.killedInLock += Number(wasInLock);
      return false;
    }
    tally.usualMs = performance.now() - startedAt;
    const isGood = child.exitCode === 0;
    if ((!isGood || errors) && !excuse?.test(errors)) {
      this.failures.push(`${activity} ended with ${child.exitCode ?? child.signalCode}: ${errors.trim()}`);
    }
    return isGood;
  }

  private holdsLock(pid: number): boolean {
    try {
      return readdirSync(this.scratch.path(`${MEMORY_FOLDER}/${LOCAL.lock}`)).some((name) =>
        name.startsWith(`${pid}-`),
      );
    } catch {
      return false;
    }
  }
}
