// `npm run bench [-- --quick] [-- --only Stop,search] [-- --size 2]`. docs/benchmarks.md has the method and the figures.
import { statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { Random } from '../sandbox/random.ts';
import { Scratch } from '../sandbox/scratch.ts';
import { appendTurn, growTranscript, writeHistory, YEAR_OF_TURNS } from './history.ts';
import { BARE_NODE, measure, runOnce } from './measure.ts';
import { carryover, subjectsOf } from './subjects.ts';

const MB = 1_000_000;
const SIZES = [
  { name: '100 KB transcript, new memory', bytes: 0.1 * MB, turns: 0 },
  { name: '100 MB transcript, a year of memory', bytes: 100 * MB, turns: YEAR_OF_TURNS },
  { name: '1 GB transcript, ten years of memory', bytes: 1000 * MB, turns: 10 * YEAR_OF_TURNS },
  { name: 'A day of 1,000 turns', bytes: 0.1 * MB, turns: 0, turnsToday: 1000 },
  { name: 'A day of 2,000 turns', bytes: 0.1 * MB, turns: 0, turnsToday: 2000 },
];

const { values } = parseArgs({
  options: { quick: { type: 'boolean' }, only: { type: 'string' }, size: { type: 'string' } },
});
const pairs = values.quick ? 11 : 21;
const COMMAND_PAIRS = 3;
const row = (...cells: string[]): void => console.log(`| ${cells.join(' | ')} |`);
const mebibytes = (amount: number): string => `${amount.toFixed(1)} MiB`;

function setUp(): Scratch {
  const scratch = new Scratch();
  scratch.git('init', '-q');
  // `init` registers the newer events only for a host that says it has them.
  writeFileSync(join(scratch.base, 'bin/claude'), '#!/bin/sh\necho 2.1.358\n', { mode: 0o755 });
  scratch.carryover('init', '--no-model');
  scratch.commit('Start');
  scratch.git('init', '-q', '--bare', '../origin.git');
  scratch.git('remote', 'add', 'origin', '../origin.git');
  return scratch;
}

const importOf = (scratch: Scratch, path: string) =>
  runOnce(scratch, {
    command: carryover(scratch, 'import', path),
    didItsJob: ({ stdout }) => stdout.includes('new item'),
  });

function benchmark(scratch: Scratch, { name, bytes, turns, turnsToday = 0 }: (typeof SIZES)[number]): void {
  const random = new Random(2);
  if (turns > 0) writeHistory(scratch, turns);
  // Its turns are spread over earlier days, about 35 to a day.
  const days = Math.ceil(bytes / (3.3 * MB));
  const session = scratch.session();
  for (let part = days; part > 0; part--) {
    growTranscript(session.at(Date.now() - part * 86_400_000), (bytes * (days + 1 - part)) / days, random);
  }
  const importing = importOf(scratch, session.path);
  const speed = statSync(session.path).size / MB / (importing.milliseconds / 1000);
  console.log(`\n${name}\n`);
  row('', 'Over bare Node', 'Time', 'Peak memory');
  row('---', '---', '---', '---');
  if (turnsToday > 0) {
    session.at(Date.now());
    // A tenth as many go into an old day first, which shows how the cost grows.
    for (const amount of [turnsToday / 10, turnsToday]) {
      const ofOneDay = amount === turnsToday ? session : scratch.session().at(Date.now() - 30 * 86_400_000);
      for (let turn = 0; turn < amount; turn++) appendTurn(ofOneDay, random, 0);
      const { milliseconds, mebibytes: peak } = importOf(scratch, ofOneDay.path);
      row(`import, ${amount} turns of one day`, '', `${milliseconds.toFixed(0)} ms`, mebibytes(peak));
    }
  }
  // As the end of a session does.
  scratch.carryover('worker', 'upkeep', 'index');
  for (const [title, subject] of Object.entries(subjectsOf(scratch, session.at(Date.now()), random))) {
    if (values.only && !values.only.split(',').some((name) => title.startsWith(name))) continue;
    const measured = measure(scratch, subject, /^[A-Z]/.test(title) ? pairs : COMMAND_PAIRS);
    row(title, measured.ratio.toFixed(2), `${measured.milliseconds.toFixed(0)} ms`, mebibytes(measured.mebibytes));
  }
  if (turns > 0) row('import', '', `${speed.toFixed(0)} MB/s`, mebibytes(importing.mebibytes));
}

function within(use: (scratch: Scratch) => void): void {
  const scratch = setUp();
  try {
    use(scratch);
  } finally {
    scratch.remove();
  }
}

within((scratch) => {
  const bare = measure(scratch, BARE_NODE, pairs);
  const added = scratch.files().filter((name) => !name.startsWith('.git/'));
  const size = added.reduce((sum, name) => sum + statSync(scratch.path(name)).size, 0);
  console.log(
    `Node ${process.version}; bare, it takes ${bare.milliseconds.toFixed(0)} ms and ${mebibytes(bare.mebibytes)}.`,
  );
  console.log(
    `init adds ${(size / 1000).toFixed(0)} KB. Each ratio is the median of ${pairs} pairs for a hook, and of ${COMMAND_PAIRS} for a command.`,
  );
});
const sizes = values.size
  ? SIZES.slice(Number(values.size) - 1).slice(0, 1)
  : SIZES.slice(0, values.quick ? 2 : undefined);
for (const size of sizes) within((scratch) => benchmark(scratch, size));
