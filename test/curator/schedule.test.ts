import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isCurationDue } from '../../lib/core/curator/due.ts';
import { locateProject } from '../../lib/core/store/project.ts';
import { DIST, daysAgo, eventually, project } from '../support/project.ts';
import { letMinutesPass, NOTHING, startCurate, status, stubProgram, withCommand, work } from './stubs.ts';

/** What a hook would decide now. Asked directly, since a worker that is never started cannot be waited for. */
const isDue = (shop, waiting = 'any', dailyCalls = 40) =>
  isCurationDue(locateProject(shop.root), { 'curator.enabled': true, 'curator.dailyCalls': dailyCalls }, waiting);

const afterCalls = (shop, calls) =>
  eventually(() => {
    const figures = status(shop);
    return figures.calls === calls && !figures.running;
  });

test('it runs by itself after five turns, and at a compaction, an end and a start if any is waiting', async () => {
  const { shop, model } = withCommand(NOTHING, { automatic: true });
  const session = shop.session();
  work(session, 4);
  expect(isDue(shop, 'batch')).toBe(false);
  work(session, 1, 'gadget');
  await afterCalls(shop, 1);
  expect(isDue(shop)).toBe(false);

  for (const [index, hook] of ['pre-compact', 'session-end', 'session-start'].entries()) {
    work(session, 1, hook);
    session.hook(hook);
    await afterCalls(shop, index + 2);
  }
  expect(model.calls().map(({ input }) => input.match(/^### turn/gm).length)).toEqual([5, 1, 1, 1]);
  expect(shop.carryover('curate')).toContain('No turn is waiting');
});

test('after --no-model a worker calls nothing, even with a command set', () => {
  const { shop, model } = withCommand();
  work(shop.session(), 6);
  shop.carryover('worker', 'curate');
  expect(model.calls()).toEqual([]);
});

test('while logged out, capture goes on, the warning comes once, turns wait and calls back off', async () => {
  const shop = project({ init: [] });
  const loggedOut = { is_error: true, subtype: 'success', result: 'Not logged in · Please run /login' };
  const claude = stubProgram(
    shop,
    'claude',
    `console.log(${JSON.stringify(JSON.stringify(loggedOut))}); process.exit(1)`,
  );
  const session = shop.session();
  work(session, 5);
  await afterCalls(shop, 1);
  expect(shop.session().start().notice).toMatch(/Not logged in.*log in with `claude`/);

  for (const minutes of [5, 10, 20]) {
    letMinutesPass(shop, minutes - 2);
    expect(isDue(shop)).toBe(false);
    letMinutesPass(shop, 2);
    expect(isDue(shop)).toBe(true);
    shop.carryover('worker', 'curate');
  }
  work(session, 1, 'gadget');
  expect(shop.session().start().notice).not.toContain('logged in');
  expect(claude.calls()).toHaveLength(4);
  expect(shop.items('done')).toHaveLength(6);
  expect(shop.json('doctor')).toMatchObject({ ok: true, curator: { turnsWaiting: 6, turnsSetAside: 0 } });
});

test("100 quick Stops over a month's backlog stay within the cap, and the child's hooks do nothing", async () => {
  const { shop, model } = withCommand(NOTHING, { automatic: true });
  shop.carryover('config', 'curator.dailyCalls', '4');
  const inner = shop.session().user('Rename the recursion').edit('a.ts').reply('Renamed.');
  const stop = [join(DIST, 'stop.cjs')];
  const fireHook = `require('node:child_process').spawnSync(process.execPath, ${JSON.stringify(stop)}, { input: ${JSON.stringify(JSON.stringify(inner.payload('stop')))} });`;
  model.answer(`${fireHook} reply([])`);
  const session = shop.session();
  for (let day = 30; day > 0; day--) {
    session.at(`${daysAgo(day)}T12:00:00Z`);
    for (let index = 0; index < 5; index++) session.user(`Rename part ${day}-${index}`).edit('a.ts').reply('Renamed.');
  }
  const input = JSON.stringify(session.payload('stop'));
  for (let round = 0; round < 25; round++) {
    await Promise.all([1, 2, 3, 4].map(() => shop.start(process.execPath, stop, { input })));
  }
  await eventually(() => !status(shop).running && shop.cli(['curate']).stderr.includes('4 calls for today'));

  expect(model.calls()).toHaveLength(4);
  expect(isDue(shop, 'any', 4)).toBe(false);
  expect(status(shop)).toMatchObject({ callsToday: 4, turnsWaiting: 150 - 4 * 20 });
  expect(shop.texts('done').join()).not.toContain('recursion');

  const state = '.memory/.local/curator.json';
  shop.write(state, JSON.stringify({ ...JSON.parse(shop.read(state)), day: daysAgo(1) }));
  expect(isDue(shop, 'any', 4)).toBe(true);
});

test('one run at a time', async () => {
  const { shop, model } = withCommand('whenReleased(() => reply([]))');
  work(shop.session(), 5);
  const run = startCurate(shop);
  await eventually(() => model.calls().length === 1);
  letMinutesPass(shop, 6);

  expect(isDue(shop)).toBe(false);
  expect(shop.cli(['curate'])).toMatchObject({ code: 1, stderr: expect.stringContaining('already running') });
  model.release();
  expect((await run).code).toBe(0);
  expect(model.calls()).toHaveLength(1);
});

test('a failure dated in 2099, or damaged state, does not stop it', () => {
  const { shop } = withCommand('process.exit(1)');
  work(shop.session(), 1);
  shop.cli(['curate']);
  letMinutesPass(shop, (Date.now() - Date.parse('2099-01-01')) / 60_000);
  expect(isDue(shop)).toBe(true);
  shop.write('.memory/.local/curator.json', '{"day":');
  expect(isDue(shop)).toBe(true);
});
