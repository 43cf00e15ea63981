import { expect, test } from 'vitest';
import { expectBothTurnsOnce, QUIET, withFault, withTurnWaiting } from './fault.ts';

const DAY = 86_400_000;

test.each([
  ['an hour back', -DAY / 24],
  ['a year back', -365 * DAY],
  ['a year ahead', 365 * DAY],
])('the clock jumps %s and returns: every turn is there once', (_jump, clockShift) => {
  const { shop, session } = withTurnWaiting();
  const jumped = withFault({ clockShift });
  expect(session.hook('stop', {}, jumped)).toEqual(QUIET);
  expect(shop.session().hook('session-start', {}, jumped).code).toBe(0);
  session.stop();
  shop.run('rm', ['-r', '.memory/.local/cursors']);
  expect(shop.cli(['import'], jumped).code).toBe(0);
  shop.carryover('import');
  const done = shop.texts('done');
  expect(done.map((text) => /cents|Postgres/.exec(text)[0]).sort()).toEqual(['Postgres', 'cents']);
  expect(shop.session().start().context).toMatch(/cents[\s\S]*Postgres|Postgres[\s\S]*cents/);
});

test('a pause holds although the clock goes back, and capture works again after it', () => {
  const { shop, session } = withTurnWaiting();
  session.stop();
  shop.cli(['pause'], withFault({ clockShift: DAY / 24 }));
  session.turn('Write to Ottoline about the refund', 'Drafted.').stop();
  shop.carryover('resume');
  shop.carryover('import');
  expectBothTurnsOnce(shop);
  session.user('Rename the footer').edit('footer.ts').reply('Renamed.').stop();
  expect(shop.texts('done')).toHaveLength(3);
});
