// npm run stress [-- --short] [--seed N]: many writers, killed at random, must lose nothing and double nothing.
// The seed fixes the turns and the plan of kills; how the processes interleave is up to the system.
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { Scratch } from '../../sandbox/scratch.ts';
import { inspect } from './inspect.ts';
import { CURATOR, Workload } from './workload.ts';

const WRITERS = 8;
const TURNS = { full: 2000, short: 320 };

function readOptions(): { seed: number; turns: number } {
  try {
    const { values } = parseArgs({ options: { short: { type: 'boolean' }, seed: { type: 'string', default: '1' } } });
    if (/^\d{1,6}$/.test(values.seed))
      return { seed: Number(values.seed), turns: TURNS[values.short ? 'short' : 'full'] };
  } catch {
    // The usage says all that the parser's error would.
  }
  console.error('Usage: npm run stress -- [--short] [--seed <up to 6 digits>]');
  process.exit(2);
}

function setUp(scratch: Scratch, origin: string): Scratch {
  scratch.git('init', '-q');
  scratch.commit('Start');
  scratch.git('init', '-q', '--bare', origin);
  scratch.git('remote', 'add', 'origin', origin);
  scratch.carryover('init', '--no-model');
  scratch.carryover('config', 'sync.share', 'all');
  return scratch;
}

const { seed, turns } = readOptions();
const shop = new Scratch();
const origin = join(shop.base, 'origin.git');
setUp(shop, origin).write(join(shop.base, 'curator.cjs'), CURATOR);
shop.carryover('config', 'curator.command', 'node "$TMPDIR/curator.cjs"');

console.log(`Seed ${seed}: ${WRITERS} writers, ${turns} turns.`);
const startedAt = performance.now();
const workload = new Workload(shop, seed);
await workload.run(WRITERS, turns);
const { kept, forgotten, killer } = workload;
console.table(Object.fromEntries(killer.tallies), ['runs', 'killed', 'killedInLock']);

// No repair but the one that users get: the next session's start.
shop.session().start();
const faults = [...killer.failures, ...inspect(shop, workload)];
const teammate = setUp(new Scratch('teammate'), origin);
for (const clone of [shop, teammate]) {
  const { code, stderr } = clone.cli(['sync', '--yes']);
  if (code !== 0) faults.push(`the last sync fails: ${stderr}`);
}
faults.push(...inspect(teammate, workload).map((fault) => `in a fresh clone, ${fault}`));
teammate.remove();

if (faults.length > 0) {
  console.error(
    `${[...new Set(faults)].slice(0, 30).join('\n')}\n${faults.length} faults. The project is kept in ${shop.root}`,
  );
  process.exitCode = 1;
} else {
  const curated = shop.carryover('log', '--all', '--json').match(/"by": "model"/g)?.length ?? 0;
  shop.remove();
  const seconds = Math.round((performance.now() - startedAt) / 1000);
  console.log(
    `${kept.length} turns are there exactly once, here and in a fresh clone, and ${forgotten.length} forgotten ones are in no file.`,
  );
  console.log(`Every file parses. The curator added ${curated} items. ${seconds} s.`);
}
