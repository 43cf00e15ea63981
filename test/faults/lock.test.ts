import { renameSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { DIST, eventually } from '../support/project.ts';
import { expectBothTurnsOnce, QUIET, withFault, withTurnWaiting } from './fault.ts';

const LOCK = '.memory/.local/lock';

const startStop = (shop, session, options = {}) =>
  shop.start(process.execPath, [join(DIST, 'stop.cjs')], {
    input: JSON.stringify(session.payload('stop')),
    ...options,
  });

/** Returns the name of the owner that it leaves behind. */
function dieHoldingLock(shop, session) {
  session.hook(
    'stop',
    {},
    withFault({ calls: ['renameSync', 'unlinkSync'], path: 'sessions|lock/', signal: 'SIGKILL' }),
  );
  expect(shop.files(LOCK)).toHaveLength(1);
  return shop.files(LOCK)[0];
}

test("eight Stops at once meet a dead process's lock, and every turn is there once", async () => {
  const { shop, session } = withTurnWaiting();
  const writers = Array.from({ length: 8 }, () => shop.session());
  const expected: string[] = [];
  for (let round = 0; round < 3; round++) {
    dieHoldingLock(shop, session);
    for (const [index, writer] of writers.entries()) {
      expected.push(`Rename widget ${round}x${index}`);
      writer.user(expected.at(-1)).edit('a.ts').reply('Renamed.');
    }
    expect(await Promise.all(writers.map((writer) => startStop(shop, writer)))).toEqual(writers.map(() => QUIET));
  }
  const requests = shop.texts('done').map((text) => text.split(' → ')[0]);
  expect(requests.filter((text) => text.startsWith('Rename')).sort()).toEqual(expected);
});

test.runIf(process.platform === 'linux')("a dead owner's pid now belongs to a live process", () => {
  const { shop, session } = withTurnWaiting();
  const owner = dieHoldingLock(shop, session);
  renameSync(shop.path(`${LOCK}/${owner}`), shop.path(`${LOCK}/${owner.replace(/^\d+/, String(process.pid))}`));
  session.stop();
  expectBothTurnsOnce(shop);
});

test.each([
  ['while it flushes', 'fsyncSync'],
  ['after its last look at the lock', 'renameSync'],
])('an owner that stalls %s is taken over, and on waking overwrites nothing', async (_when, call) => {
  const { shop, session } = withTurnWaiting();
  const log = join(shop.base, 'faults');
  const stalled = startStop(
    shop,
    session,
    withFault({ calls: [call], path: 'sessions', times: 1, signal: 'SIGSTOP', log }),
  );
  onTestFinished(stalled.kill);
  await eventually(() => shop.exists(log));
  const minuteAgo = new Date(Date.now() - 60_000);
  utimesSync(shop.path(`${LOCK}/${shop.files(LOCK)[0]}`), minuteAgo, minuteAgo);
  shop.session().user('Rename the footer').edit('footer.ts').reply('Renamed.').stop();
  process.kill(Number(shop.read(log)), 'SIGCONT');
  expect(await stalled).toEqual(QUIET);

  expect(shop.session().start().notice).toContain('It has recovered since.');
  expect(
    shop
      .texts('done')
      .map((text) => /cents|Postgres|footer/.exec(text)[0])
      .sort(),
  ).toEqual(['Postgres', 'cents', 'footer']);
});

test('a Stop does not wait long for a live owner; its turn is caught up, and the user told', () => {
  const { shop, session } = withTurnWaiting();
  // From another container, where nothing can be known about the pid.
  shop.write(`${LOCK}/1-a-1-elsewhere`, '');
  expect(session.hook('stop')).toEqual(QUIET);
  expect(shop.texts('done')).toHaveLength(1);
  shop.run('rm', ['-r', LOCK]);
  expect(shop.session().start().notice).toContain('holding the memory');
  expectBothTurnsOnce(shop);
});
