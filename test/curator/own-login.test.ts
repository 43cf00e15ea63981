import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DIST, project, randomText } from '../support/project.ts';
import { answered, relay, stubProgram, withCommand, withMod, work } from './stubs.ts';

const FACT = {
  kind: 'decision',
  said: 'user',
  scope: 'project',
  from: ['T1'],
  quote: 'the old name misleads',
  text: 'The old widget name misleads people.',
};
const ANSWER = `console.log(JSON.stringify({ total_cost_usd: 0.0125, result: ${JSON.stringify(`Sure:\n${JSON.stringify({ facts: [FACT] })}`)} }));`;
const [KEY, OTHER_KEY] = [randomText(40), randomText(40)];
const [GATEWAY, OTHER_GATEWAY] = [1, 2].map((port) => ({ ANTHROPIC_BASE_URL: `http://127.0.0.1:${port}` }));

/** A session with this environment has left one turn waiting. */
function afterTurn(env = {}, files = {}) {
  const shop = project({ init: [] });
  const claude = stubProgram(shop, 'claude', ANSWER);
  for (const [path, value] of Object.entries(files)) shop.write(path, JSON.stringify(value));
  const session = shop.session();
  session.hook('session-start', {}, { env });
  work(session, 1, 'widget', { env });
  return { shop, claude, session };
}

test('claude is asked without tools or hooks, outside the project, and doctor shows the cost', () => {
  const { shop, claude } = afterTurn();
  expect(shop.json('curate')).toMatchObject({
    calls: 1,
    cost: 0.0125,
    turns: 1,
    applied: [{ op: 'add' }],
    rejected: [],
  });
  const [{ args, env, cwd }] = claude.calls();
  expect(args.join(' ')).toMatch(/^-p --model haiku .*--tools {2}.*"disableAllHooks":true.*--no-session-persistence/);
  expect(env).toMatchObject({ CLAUDE_CODE_DISABLE_ATTACHMENTS: '1', CARRYOVER_INERT: '1' });
  expect(cwd.startsWith(shop.root)).toBe(false);
  expect(shop.longMemory).toContain('The old widget name misleads');
  expect(shop.carryover('doctor')).toContain('1 of 40 calls today (cost $0.0125)');
});

test('without claude, the fix is named and the turns wait', () => {
  const shop = project({ init: [] });
  work(shop.session(), 1);
  expect(shop.cli(['curate'])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/not installed[\s\S]*on the PATH/),
  });
  expect(JSON.parse(shop.cli(['doctor', '--json']).stdout)).toMatchObject({ ok: false, curator: { turnsWaiting: 1 } });
});

const key = { ANTHROPIC_API_KEY: KEY };
const approved = { '../home/.claude.json': { customApiKeyResponses: { approved: [KEY.slice(-20)] } } };

test.each([
  ['a key that the person approved', key, key, approved],
  ["a script's key", { ...key, CLAUDE_CODE_ENTRYPOINT: 'sdk-cli' }, key, {}],
  ["the project's gateway", GATEWAY, GATEWAY, { '.claude/settings.json': { env: GATEWAY } }],
  [
    'Bedrock',
    { CLAUDE_CODE_USE_BEDROCK: '1', AWS_PROFILE: 'work' },
    { CLAUDE_CODE_USE_BEDROCK: '1', AWS_PROFILE: 'work' },
    {},
  ],
])('the program is run on %s, with nothing stripped', (_, inSession, env, files) => {
  const { shop, claude } = afterTurn(inSession, files);
  expect(shop.cli(['curate'], { env }).code).toBe(0);
  expect(claude.calls()).toMatchObject([{ env }]);
});

test.each([
  ["a subscriber's unused key", key, key, {}, 'ANTHROPIC_API_KEY.*curator.useApiKey'],
  ['another key', key, { ANTHROPIC_API_KEY: OTHER_KEY }, approved, 'ANTHROPIC_API_KEY'],
  ["a gateway without the session's key", { ...GATEWAY, ...key }, GATEWAY, approved, 'ANTHROPIC_API_KEY'],
  ["no gateway, in place of the project's", GATEWAY, {}, { '.claude/settings.json': { env: GATEWAY } }, 'BASE_URL'],
  ["the person's gateway", GATEWAY, GATEWAY, { '../home/.claude/settings.json': { env: OTHER_GATEWAY } }, 'BASE_URL'],
  [
    "no helper, in place of the project's",
    {},
    {},
    { '.claude/settings.json': { apiKeyHelper: 'vault' } },
    'apiKeyHelper',
  ],
  ['the stored login, in place of a token', { CARRYOVER_ON_TOKEN: '1' }, {}, {}, 'OAUTH_TOKEN'],
  ['a costly model', {}, {}, { '../home/.claude/settings.json': { availableModels: ['opus'] } }, 'curator.model'],
])('it is not run if it would use %s', (_, inSession, env, files, said) => {
  const { shop, claude } = afterTurn(inSession, files);
  shop.cli(['worker', 'curate'], { env });
  const named = expect.stringMatching(new RegExp(said, 's'));
  expect(shop.cli(['curate'], { env })).toMatchObject({ code: 1, stderr: named });
  const { stdout } = shop.session().hook('session-start', {}, { env });
  expect([claude.calls(), stdout]).toEqual([[], expect.stringContaining('the curator cannot run')]);
  expect(shop.filesHolding(KEY)).toEqual([]);
});

test.each(['claude', 'command'])(
  'an unused key reaches the %s only with consent, which a project cannot give',
  (way) => {
    const { shop, model } = way === 'command' ? withCommand() : { shop: project({ init: [] }) };
    const program = model ?? stubProgram(shop, 'claude', ANSWER);
    shop.write('.memory/config.json', '{"curator": {"useApiKey": true}}');
    const keysSeen = () => program.calls().flatMap(({ env }) => env.ANTHROPIC_API_KEY ?? []);
    work(shop.session(), 1);
    shop.cli(['curate'], { env: key });
    expect(keysSeen()).toEqual([]);
    shop.carryover('config', 'curator.useApiKey', 'true');
    work(shop.session(), 1, 'gadget');
    shop.cli(['curate'], { env: key });
    expect(keysSeen()).toEqual([KEY]);
  },
);

test("the mod gets the turns of its own login, and leaves another's to wait for theirs", () => {
  const { shop } = afterTurn(GATEWAY);
  const [personal, company] = [shop.session(), shop.session()];
  personal.hook('session-start', {}, withMod(personal));
  work(personal, 1, 'gadget', withMod(personal));
  const call = relay(personal, shop);
  expect([/gadget/, /widget/].map((word) => word.test(call.request.prompt))).toEqual([true, false]);
  expect(relay(personal, shop, answered(call))).toEqual({});
  company.hook('session-start', {}, withMod(company, GATEWAY));
  relay(company, shop, answered(relay(company, shop), [FACT]));
  expect(shop.longMemory).toContain('The old widget name misleads');
});

test('an error that the mod brings back is reported with its fix', () => {
  const { shop, session } = afterTurn();
  const { id } = relay(session, shop);
  expect(
    relay(session, shop, { id, isAnswered: false, reason: 'api-error', status: 404, error: 'model_not_found' }),
  ).toEqual({});
  expect(shop.session().start().notice).toMatch(/404 model_not_found.*curator\.model/);
});

// Windows is simulated: the platform's name is changed, and stubs stand in for cmd.exe and taskkill.
test('on Windows a .cmd shim is run with no console window, and at the deadline its whole tree is ended', () => {
  const { shop } = afterTurn();
  shop.carryover('config', 'curator.timeoutSeconds', '1');
  const interpreter = stubProgram(
    shop,
    'cmd.exe',
    `const pid = /taskkill\\D*(\\d+)/.exec(process.argv.join(' '))?.[1]; pid ? process.kill(Number(pid)) : setTimeout(() => {}, 60000);`,
  );
  shop.write(join(shop.base, 'bin/claude.cmd'), '@echo off\r\n');
  const spawned = join(shop.base, 'spawned.json');
  shop.write(
    'windows.cjs',
    `const processes = require('node:child_process');
    const { spawn } = processes;
    processes.spawn = (program, args, options) => {
      require('node:fs').writeFileSync(${JSON.stringify(spawned)}, JSON.stringify(options));
      return spawn(program, args, options);
    };
    Object.defineProperty(process, 'platform', { value: 'win32' });`,
  );
  const env = { comspec: interpreter.path, PATHEXT: '.exe;.cmd', USERPROFILE: shop.home, TEMP: shop.base };

  const { stderr } = shop.run(process.execPath, ['-r', './windows.cjs', join(DIST, 'cli.cjs'), 'curate'], { env });

  expect(stderr).toContain('no answer within 1 s');
  expect(JSON.parse(shop.read(spawned))).toMatchObject({ windowsHide: true, detached: false });
  const [call, ending] = interpreter.calls().map(({ args, pid }) => ({ line: args.at(-1), pid }));
  // cmd.exe ends a command at a newline, and takes 8,191 characters.
  expect(call.line).toMatch(/^(?=.*claude).{1,8000}$/);
  expect(ending.line).toMatch(new RegExp(`taskkill\\D*${call.pid}.*/t.*/f`));
});
