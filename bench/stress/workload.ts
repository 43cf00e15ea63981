// Sessions that write turns, while commands condense, curate, forget and sync the same memory.
import { rmSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { updateState } from '../../lib/core/curator/state.ts';
import type { HookName } from '../../lib/core/hosts/host.ts';
import { Folder } from '../../lib/core/system/folder.ts';
import { MEMORY_FOLDER } from '../../lib/core/system/layout.ts';
import { DAY_MS } from '../../lib/core/text/time.ts';
import { BRANCH_REF } from '../../lib/features/sync/sync.ts';
import { Random } from '../../sandbox/random.ts';
import type { Scratch } from '../../sandbox/scratch.ts';
import { Killer, type Run } from './killer.ts';

const HOOK_RISK = 0.35;
const COMMAND_RISK = 0.6;
const SHARE_FORGOTTEN = 0.04;
const SHARE_OF_RULES = 0.05;
const DAYS = 6;

/** A curator that writes a fact for each turn, and consolidates by keeping the newest. */
export const CURATOR = String.raw`
  const request = require('node:fs').readFileSync(0, 'utf8');
  const turns = [...request.matchAll(/^### turn \w+ = (T\d+).*\nuser: (Rework the parser for (ticket\d+x\d+z))/gm)];
  const lesson = { kind: 'lesson', said: 'agent', scope: 'project' };
  const fact = ([, turn, quote, ticket]) => ({ ...lesson, from: [turn], quote, text: 'The parser for ' + ticket + ' is reworked.' });
  const page = [...request.matchAll(/^M\d+/gm)].reverse().slice(0, 90).map(([handle]) => ({ from: [handle] }));
  console.log(JSON.stringify(request.includes('## New turns') ? { task: 'Rework parsers', facts: turns.map(fact) } : { page }));`;

export class Workload {
  /** Each turn is known by a word of its own. */
  readonly kept: string[] = [];
  readonly forgotten: string[] = [];
  /** What was meant to last, and must be among the facts. */
  readonly rules: string[] = [];
  readonly killer: Killer;
  private readonly toForget: string[] = [];
  private readonly scratch: Scratch;
  private readonly seed: number;
  private isWriting = true;

  constructor(scratch: Scratch, seed: number) {
    this.scratch = scratch;
    this.seed = seed;
    this.killer = new Killer(scratch);
  }

  async run(writers: number, turns: number): Promise<void> {
    const writing = Array.from({ length: writers }, (_, writer) => this.write(writer, Math.ceil(turns / writers)));
    const commands = [
      this.repeat(1, (random) => this.command(random, random.next() < 0.5 ? ['condense'] : ['condense', '--rebuild'])),
      this.repeat(2, (random) => this.curate(random)),
      this.repeat(3, (random) => this.forget(random)),
      this.repeat(4, (random) => this.sync(random)),
    ];
    await Promise.all(writing);
    this.isWriting = false;
    await Promise.all(commands);
  }

  private async write(writer: number, turns: number): Promise<void> {
    const random = new Random(this.seed * 1000 + writer);
    const session = this.scratch.session();
    const hook = (name: HookName, risk = HOOK_RISK): Promise<boolean> => {
      const input = JSON.stringify(session.payload(name));
      return this.killer.run({ activity: name, command: [`${name}.cjs`], input, risk, random });
    };
    await hook('session-start', 0);
    for (let turn = 0; turn < turns; turn++) {
      const word = `ticket${writer}x${turn}z`;
      session.at(Date.now() - DAYS * DAY_MS * (1 - turn / turns));
      session.user(`Rework the parser for ${word}`).edit(`src/part${random.below(20)}.ts`);
      if (random.next() < 0.1) await hook('pre-compact');
      if (random.next() < 0.3) session.bash('npm test', `Error: case ${word} failed`, 1);
      session.reply(`Reworked it.${random.next() < 0.3 ? `\n\nThe root cause was a stale index in ${word}.` : ''}`);
      (random.next() < SHARE_FORGOTTEN ? this.toForget : this.kept).push(word);
      await hook('stop');
      if (random.next() > SHARE_OF_RULES) continue;
      this.rules.push(`Always run step${writer}x${turn}z first`);
      session.turn(this.rules.at(-1) ?? '', 'Understood.');
      await hook('stop');
    }
  }

  private async repeat(stream: number, step: (random: Random) => Promise<unknown>): Promise<void> {
    const random = new Random(this.seed * 1000 - stream);
    while (this.isWriting || this.toForget.length > 0) {
      await step(random);
      await delay(200 + random.below(1000));
    }
  }

  private command(random: Random, args: readonly [string, ...string[]], excuse?: Run['excuse']): Promise<boolean> {
    return this.killer.run({ activity: args[0], command: ['cli.cjs', ...args], risk: COMMAND_RISK, random, excuse });
  }

  private async sync(random: Random): Promise<void> {
    await this.command(random, ['sync', '--yes']);
    // The remote's git ran in the group that was killed. A real server outlives its client, and tidies up.
    rmSync(this.scratch.path(`../origin.git/${BRANCH_REF}.lock`), { force: true });
  }

  private curate(random: Random): Promise<boolean> {
    // With its counts set back, the curator is not stopped by its daily cap.
    const memory = new Folder(this.scratch.path(MEMORY_FOLDER));
    updateState(memory, { callsToday: 0 });
    return this.command(random, ['curate'], /Something was forgotten|calls for today/);
  }

  /** As a person would, it asks again until it has seen the command succeed. */
  private async forget(random: Random): Promise<void> {
    const [word] = this.toForget;
    if (!word) return;
    const isDone = await this.command(random, ['forget', '--text', word, '--yes']);
    if (isDone) this.forgotten.push(word);
    // A run that has already failed need not go on asking.
    if (isDone || this.killer.failures.length > 0) this.toForget.shift();
  }
}
