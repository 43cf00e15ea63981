import { expect, test } from 'vitest';
import { eventually, randomText } from '../support/project.ts';
import { isAlive, NOTHING, startCurate, status, withCommand, work } from './stubs.ts';

test('a quota message, a refusal, an echo or nothing, with exit 0, leaves memory as it was', () => {
  const { shop, model } = withCommand();
  shop.note('Deploy from tags only.');
  work(shop.session(), 1);
  const before = [shop.longMemory, shop.items()];
  for (const [body, cause] of [
    ['console.log("You have hit your usage limit. It resets at 5pm.")', 'usage limit'],
    ['console.log("I cannot help with that.")', 'cannot help'],
    ['console.log(input)', 'only repeats the request'],
    ['', 'said: nothing'],
    ['console.log("{ facts: [}")', 'not valid JSON'],
  ]) {
    model.answer(body);
    expect(shop.cli(['curate'])).toMatchObject({ code: 1, stderr: expect.stringContaining(cause) });
  }
  expect([shop.longMemory, shop.items()]).toEqual(before);
  expect(status(shop)).toMatchObject({ calls: 5, turnsWaiting: 1, turnsSetAside: 0 });
});

test("a secret in the program's error is neither printed nor kept", () => {
  const token = `ghp_${randomText(36)}`;
  const { shop } = withCommand(`console.error("${'word '.repeat(48)}${token}"); process.exit(3)`);
  work(shop.session(), 1);
  const { stderr } = shop.cli(['curate']);
  expect(stderr).toContain('exited with code 3');
  expect(stderr).not.toContain(token.slice(0, 10));
  expect(shop.filesHolding(token.slice(0, 10))).toEqual([]);
});

const STUBBORN = `
  process.on('SIGTERM', () => {});
  const script = 'process.on("SIGTERM", () => {}); setTimeout(() => {}, 900000)';
  const grandchild = require('node:child_process').spawn(process.execPath, ['-e', script], { stdio: 'inherit' });
  fs.writeFileSync(process.env.HOME + '/grandchild', String(grandchild.pid));`;

test.each([
  ['hangs', '', '1', 'no answer within 1 s'],
  ['prints 50 MB', 'process.stdout.on("error", () => {}).write(Buffer.alloc(50e6, 120))', '600', 'over 1 MB'],
  ['answers and exits', 'reply([]); process.exit(0)', '600', 'Reviewed 1 turn'],
])(
  'a program that %s, ignores SIGTERM and has a child of its own ends with all of it',
  async (_, body, seconds, said) => {
    const { shop, model } = withCommand(STUBBORN + body);
    shop.carryover('config', 'curator.timeoutSeconds', seconds);
    work(shop.session(), 1);

    const { stdout, stderr } = shop.cli(['curate']);
    expect(stdout + stderr).toContain(said);
    const [{ pid, cwd }] = model.calls();
    await eventually(() => ![pid, Number(shop.read(`${shop.home}/grandchild`))].some(isAlive));
    expect(shop.exists(cwd)).toBe(false);
  },
);

test('a call is counted before it starts, so a crash neither frees it nor blocks the next run', async () => {
  const { shop, model } = withCommand('whenReleased(() => reply([]))');
  work(shop.session(), 1);
  const run = startCurate(shop);
  await eventually(() => model.calls().length === 1);
  run.kill();
  await run;
  model.release();

  expect(status(shop)).toMatchObject({ callsToday: 1, turnsWaiting: 1 });
  expect(shop.carryover('curate')).toContain('Reviewed 1 turn');
});

test('interrupting the command ends the program too', async () => {
  const { shop, model } = withCommand(`${STUBBORN} process.kill(process.ppid, 'SIGINT');`);
  shop.carryover('config', 'curator.command', `exec ${model.path}`);
  work(shop.session(), 1);

  expect(await startCurate(shop)).toMatchObject({ code: 1, stderr: expect.stringContaining('interrupted') });
  await eventually(() => !isAlive(model.calls()[0].pid));
});

test('a batch that always fails is set aside, and later ones go on', () => {
  const { shop, model } = withCommand('input.includes("poison") ? process.exit(1) : reply([])');
  const session = shop.session();
  work(session, 2, 'poison');
  shop.cli(['curate']);
  shop.cli(['curate']);
  work(session, 3, 'gadget');

  const { stdout, stderr } = shop.cli(['curate']);
  expect(stdout).toContain('Reviewed 3 turns');
  expect(stderr).toContain('set aside');
  work(session, 1, 'gizmo');
  expect(shop.carryover('curate')).toContain('Reviewed 1 turn');
  expect(status(shop)).toMatchObject({ turnsWaiting: 0, turnsSetAside: 2 });
  expect(shop.texts('done').join()).toContain('poison');
  expect(model.calls()).toHaveLength(5);
});

test('an outage sets nothing aside, even if the program does not say what is wrong', () => {
  const { shop, model } = withCommand('process.exit(1)');
  const session = shop.session();
  work(session, 2);
  for (let tries = 0; tries < 4; tries++) shop.cli(['curate']);
  work(session, 1, 'gadget');
  model.answer(NOTHING);

  expect(shop.json('curate')).toMatchObject({ turns: 3 });
  expect(shop.json('doctor')).toMatchObject({ warnings: [], curator: { turnsSetAside: 0, retryAt: null } });
});

test('a model whose replies are always rejected is reported from the third, and changes nothing', () => {
  const made = {
    kind: 'habit',
    said: 'user',
    scope: 'project',
    from: ['T1'],
    quote: 'never test',
    text: 'Never test.',
  };
  const { shop } = withCommand(`reply([${JSON.stringify(made)}])`);
  work(shop.session(), 1);
  shop.carryover('config', 'curator.enabled', 'true');
  const codes = [1, 2, 3].map(() => shop.cli(['curate']).code && shop.cli(['doctor']).code);
  expect(codes).toEqual([0, 0, 1]);
  expect(shop.session().start().notice).toMatch(/rejected.*curator\.model[\s\S]*the curator cannot run/);
  expect(shop.texts().join()).not.toContain('Never test');
});
