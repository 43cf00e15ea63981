import { randomBytes } from 'node:crypto';
import { mkdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { INSTALLED_PROGRAM } from '../../lib/core/system/layout.ts';
import { DIST, Scratch } from '../../sandbox/scratch.ts';
import { Snapshot } from './snapshot.ts';

export { DIST, REPOSITORY } from '../../sandbox/scratch.ts';

export class TestProject extends Scratch {
  json(...args) {
    return JSON.parse(this.carryover(...args, '--json'));
  }

  /** Every logged item, or those of one section. */
  items(section?) {
    return this.json('log', '--all').filter((item) => !section || item.section === section);
  }

  texts(section?) {
    return this.items(section).map(({ text }) => text);
  }

  /** Like `texts`, each with its body. */
  words(section?) {
    return this.items(section).map(({ text, body }) => (body ? `${text}\n${body}` : text));
  }

  note(text, ...flags) {
    return this.json('note', text, ...flags);
  }

  get briefing() {
    return this.carryover('reload');
  }

  get longMemory() {
    return this.read('.memory/long_memory.md');
  }

  /** The files that Carryover keeps anywhere and that hold this text, in any letter case. */
  filesHolding(text) {
    return ['.memory', '.git/carryover', join(this.home, '.local/share'), join(this.home, '.config')]
      .flatMap((folder) => this.files(folder).map((name) => join(folder, name)))
      .filter((name) => readFileSync(this.path(name), 'utf8').toLowerCase().includes(text.toLowerCase()));
  }
}

/** A git repository with one commit, set up with `init`'s flags (false for none), and removed after the test. */
export function project({
  name = 'shop',
  author = 'Tester',
  git = true,
  init = ['--no-model'] as string[] | false,
  hasProgram = true,
} = {}) {
  const made = new TestProject(name, author);
  onTestFinished(() => made.remove());
  if (hasProgram) linkProgram(made);
  // Other flags make files that a copy would not fit: a tracked memory, for one, goes by the times of its files.
  const isInitCopied = git && hasProgram && init !== false && init.every((flag) => flag === '--no-model');
  if (git) snapshotOf(name, author, isInitCopied && init).copyTo(made);
  if (init && !isInitCopied) made.carryover('init', ...init);
  return made;
}

/** Then `init` has nothing to copy, and all tests share the build's compiled code. */
function linkProgram({ home }: Scratch): void {
  const link = join(home, INSTALLED_PROGRAM);
  mkdirSync(dirname(link), { recursive: true });
  symlinkSync(DIST, link);
}

const snapshots = new Map<string, Snapshot>();

/** No test gets the original, so it does not matter which comes first. */
function snapshotOf(name: string, author: string, init: string[] | false): Snapshot {
  const kind = JSON.stringify([name, author, init]);
  if (!snapshots.has(kind)) {
    const original = new Scratch(name, author);
    onTestFinished(() => original.remove());
    original.git('init', '-q');
    // Git's sample hooks would be a fifth of each copy.
    for (const sample of original.files('.git/hooks')) rmSync(original.path(`.git/hooks/${sample}`));
    original.commit('Start', { 'README.md': '# Shop\n' });
    if (init) {
      linkProgram(original);
      original.carryover('init', ...init);
    }
    snapshots.set(kind, new Snapshot(original));
  }
  return snapshots.get(kind);
}

/** A date in UTC, which is the zone of a test project. */
export const daysAgo = (days) => new Date(Date.now() - days * 86_400_000).toISOString().slice(0, 10);
export const today = () => daysAgo(0);

/** Random letters and digits, for fake secrets. */
export const randomText = (length) =>
  `a1B${randomBytes(length * 2)
    .toString('base64')
    .replace(/[^A-Za-z0-9]/g, '')}`.slice(0, length);

/** Waits for a background worker's result. */
export async function eventually(isDone) {
  for (let tries = 0; tries < 6000; tries++) {
    if (await isDone()) return;
    await new Promise((done) => setTimeout(done, 20));
  }
  throw new Error(`Never became true: ${isDone}`);
}
