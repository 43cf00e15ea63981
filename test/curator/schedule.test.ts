import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isCallDue } from '../../lib/core/curator/state.ts';
import { locateProject } from '../../lib/core/store/project.ts';
import { DIST, daysAgo, eventually, project } from '../support/project.ts';
import {
  answered,
  letMinutesPass,
  NOTHING,
  relay,
  startCurate,
  status,
  stubProgram,
  withCommand,
  withMod,
  work,
} from './stubs.ts';

/** What a hook would decide now. Asked directly, since a worker that is never started cannot be waited for. */
function isDue(shop, waiting = 'any', dailyCalls = 40) {
  const settings = { 'curator.enabled': true, 'curator.dailyCalls': dailyCalls };
  return isCallDue({ memory: locateProject(shop.root).memory, settings }, waiting);
}

const stateOf = (shop) =>
  shop.exists('.memory/.local/curator.json') ? JSON.parse(shop.read('.memory/.local/curator.json')) : {};
const afterCalls = (shop, calls) => eventually(() => stateOf(shop).calls === calls && !stateOf(shop).call);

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

test('after --no-model neither a worker nor the mod calls anything, and without init the mod leaves no trace', () => {
  const { shop, model } = withCommand();
  const session = shop.session();
  work(session, 6);
  shop.carryover('worker', 'curate');
  shop.carryover('config', 'curator.command', '');
  expect([model.calls(), relay(session, shop)]).toEqual([[], {}]);
  const other = project({ init: false });
  expect([relay(session, other), other.exists('.memory')]).toEqual([{}, false]);
});

test('while logged out, capture goes on, turns wait, calls back off, and every start and doctor say so', async () => {
  const shop = project({ init: [] });
  const printing = (output) => `console.log(${JSON.stringify(JSON.stringify(output))});`;
  const claude = stubProgram(shop, 'claude', printing({ is_error: true, result: 'Not logged in · Please run /login' }));
  const session = shop.session();
  work(session, 5);
  await afterCalls(shop, 1);
  expect(shop.session().start().notice).toMatch(/Not logged in.*you are logged in/);

  for (const minutes of [5, 10, 20]) {
    letMinutesPass(shop, minutes - 2);
    expect([isDue(shop), relay(session, shop)]).toEqual([false, {}]);
    letMinutesPass(shop, 2);
    expect(isDue(shop)).toBe(true);
    shop.carryover('worker', 'curate');
  }
  work(session, 1, 'gadget');
  const { notice } = shop.session().start();
  expect([notice.includes('logged in'), notice.includes('the curator cannot run')]).toEqual([false, true]);
  expect(claude.calls()).toHaveLength(4);
  expect(shop.items('done')).toHaveLength(6);
  expect(shop.cli(['doctor'])).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/Capture +working[\s\S]*6 turns waiting[\s\S]*error: .*Not logged in/),
  });

  claude.answer(printing({ result: '{"task":"Rename.","facts":[]}' }));
  expect(shop.json('curate')).toMatchObject({ turns: 6 });
  expect(shop.session().start().notice).not.toContain('cannot run');
  expect(shop.cli(['doctor']).code).toBe(0);
});

test("quick Stops over a month's backlog stay within the cap, and the child's hooks do nothing", async () => {
  const { shop, model } = withCommand(NOTHING, { automatic: true });
  shop.carryover('config', 'curator.dailyCalls', '4');
  const inner = shop.session().user('Rename the recursion').edit('a.ts').reply('Renamed.');
  const stop = [join(DIST, 'stop.cjs')];
  const fireHook = `require('node:child_process').spawnSync(process.execPath, ${JSON.stringify(stop)}, { input: ${JSON.stringify(JSON.stringify(inner.payload('stop')))} });`;
  model.answer(`${fireHook} reply([])`);
  const session = shop.session();
  for (let day = 30; day > 0; day--) {
    session.at(`${daysAgo(day)}T12:00:00Z`);
    for (let index = 0; index < 5; index++)
      session
        .user(`Rename part ${day}-${index}, since the old name misleads the people who read it`)
        .edit('a.ts')
        .reply('Renamed.');
  }
  for (let stops = 0; stops < 100; stops++) session.stop();
  await eventually(() => stateOf(shop).calls === 4 && !stateOf(shop).call);

  expect(shop.cli(['curate']).stderr).toContain('4 calls for today');
  expect(model.calls()).toHaveLength(4);
  expect(isDue(shop, 'any', 4)).toBe(false);
  expect(status(shop)).toMatchObject({ callsToday: 4, turnsWaiting: 150 - 4 * 20 });
  expect(shop.texts('done').join()).not.toContain('recursion');

  shop.write('.memory/.local/curator.json', JSON.stringify({ ...stateOf(shop), day: daysAgo(1) }));
  expect(isDue(shop, 'any', 4)).toBe(true);
});

test('one call at a time, and one cap, whichever route makes it', async () => {
  const shop = project({ init: [] });
  shop.carryover('config', 'curator.dailyCalls', '2');
  const claude = stubProgram(
    shop,
    'claude',
    `whenReleased(() => console.log(JSON.stringify({ result: '{"facts":[]}' })))`,
  );
  const session = shop.session();
  work(session, 5, 'widget', withMod(session));
  const call = relay(session, shop);
  expect(call.request).toMatchObject({ model: 'haiku', prompt: expect.stringContaining('widget number 4') });
  expect([isDue(shop), relay(session, shop)]).toEqual([false, {}]);
  expect(shop.cli(['curate'])).toMatchObject({ code: 1, stderr: expect.stringContaining('already running') });
  expect(relay(session, shop, answered(call))).toEqual({});

  work(session, 5, 'gadget', withMod(session));
  const run = startCurate(shop);
  await eventually(() => claude.calls().length === 1);
  expect(relay(session, shop, answered(call))).toEqual({});
  claude.release();
  expect((await run).code).toBe(0);
  work(session, 5, 'gizmo', withMod(session));
  expect(relay(session, shop)).toEqual({});
  expect([claude.calls().length, status(shop)]).toMatchObject([1, { calls: 2, turnsWaiting: 5 }]);
});

test('the mod works through history, oldest first and behind new turns, and leaves a quarter of the calls', () => {
  const shop = project({ init: [] });
  shop.carryover('config', 'curator.dailyCalls', '4');
  const past = shop.session({ at: `${daysAgo(9)}T12:00:00Z` });
  for (let index = 0; index < 70; index++)
    past.turn(`Rename part ${index}, since the old name misleads the people who read it`, 'Renamed.');
  // While it is on, the import would start a worker of its own.
  shop.carryover('config', 'curator.enabled', 'false');
  shop.carryover('import', '--curate');
  shop.carryover('config', 'curator.enabled', 'true');
  const session = shop.session();
  work(session, 1, 'widget', withMod(session));
  const prompts = [];
  for (let call = relay(session, shop); call.id; call = relay(session, shop, answered(call)))
    prompts.push(call.request.prompt);
  expect(prompts).toEqual([/widget/, /part 0,/, /part 20,/].map((words) => expect.stringMatching(words)));
  expect(status(shop)).toMatchObject({ historyWaiting: 30 });
});

test('a memory that is removed during a call is not made again', () => {
  const { shop } = withCommand(NOTHING);
  stubProgram(shop, 'model', `fs.rmSync(${JSON.stringify(shop.path('.memory'))}, { recursive: true }); reply([])`);
  work(shop.session(), 1);
  rmSync(shop.path('.git'), { recursive: true });
  expect([shop.cli(['curate']).stderr, shop.exists('.memory')]).toEqual([expect.stringContaining('removed'), false]);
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
