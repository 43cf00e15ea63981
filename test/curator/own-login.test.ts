import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DIST, project, randomText } from '../support/project.ts';
import { ordinaryTurn } from './seed.ts';
import { stubProgram, withCommand, work } from './stubs.ts';

const answering = (fields) => `
  const operations = [{ op: 'add', section: 'decided', text: 'Gift cards skip the tax step.', sources: turns }];
  console.log(JSON.stringify({ is_error: false, total_cost_usd: 0.0125, ${fields} }));`;
const STRUCTURED = answering('result: "", structured_output: { operations }');

test.each([
  ['structured output', STRUCTURED],
  ['plain text', answering('result: "Sure:\\n" + JSON.stringify({ operations })')],
])(
  'claude is asked without tools or hooks, outside the project; it answers in %s, and doctor shows the cost',
  (_, body) => {
    const shop = project({ init: [] });
    const claude = stubProgram(shop, 'claude', body);
    ordinaryTurn(shop);
    shop.carryover('curate');

    const [{ args, env, cwd }] = claude.calls();
    expect(args.join(' ')).toMatch(/^-p --model haiku .*--tools {2}.*"disableAllHooks":true.*--no-session-persistence/);
    expect(env).toMatchObject({
      CLAUDE_CODE_DISABLE_ATTACHMENTS: '1',
      CLAUDE_CODE_MAX_RETRIES: '0',
      CARRYOVER_INERT: '1',
    });
    expect(cwd.startsWith(shop.root)).toBe(false);
    expect(shop.longMemory).toContain('Gift cards skip the tax step');
    expect(shop.carryover('doctor')).toContain('1 of 40 calls today (cost $0.0125)');
  },
);

test('without claude, the fix is named and the turns wait', () => {
  const shop = project({ init: [] });
  work(shop.session(), 1);
  expect(shop.cli(['curate'])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/not installed[\s\S]*curator\.command/),
  });
  expect(shop.json('doctor')).toMatchObject({ ok: true, curator: { turnsWaiting: 1 } });
});

test.each(['claude', 'command'])('an API key reaches the %s only with consent, which a project cannot give', (way) => {
  const { shop, model } = way === 'command' ? withCommand() : { shop: project({ init: [] }) };
  const program = model ?? stubProgram(shop, 'claude', STRUCTURED);
  const env = { ANTHROPIC_API_KEY: randomText(40) };
  shop.write('.memory/config.json', '{"curator": {"useApiKey": true}}');
  for (const consents of [false, true]) {
    if (consents) shop.carryover('config', 'curator.useApiKey', 'true');
    work(shop.session(), 1, `widget ${consents}`);
    shop.cli(['curate'], { env });
  }
  expect(program.calls().map((call) => call.env.ANTHROPIC_API_KEY)).toEqual([undefined, env.ANTHROPIC_API_KEY]);
});

test("the curator goes to the session's gateway or nowhere, also when it is typed", () => {
  const shop = project({ init: [] });
  const claude = stubProgram(shop, 'claude', STRUCTURED);
  const [theirs, own] = [1, 2].map((port) => ({ ANTHROPIC_BASE_URL: `http://127.0.0.1:${port}` }));
  const settings = JSON.parse(shop.read('.claude/settings.json'));
  shop.write('.claude/settings.json', JSON.stringify({ ...settings, env: theirs }));
  ordinaryTurn(shop);

  expect(shop.cli(['curate'])).toMatchObject({ code: 1, stderr: expect.stringContaining('ANTHROPIC_BASE_URL') });
  shop.write(join(shop.home, '.claude/settings.json'), JSON.stringify({ env: own }));
  expect(shop.cli(['curate'], { env: theirs }).code).toBe(1);
  expect(claude.calls()).toEqual([]);
  shop.write(join(shop.home, '.claude/settings.json'), '{}');
  shop.cli(['curate'], { env: theirs });
  expect(claude.calls()).toMatchObject([{ env: theirs }]);
});

test('a host that is too old, or a key without consent, is named with what is missed and the real fix', () => {
  const shop = project({ init: [] });
  const claude = stubProgram(shop, 'claude', `console.error("error: unknown option '--safe-mode'"); process.exit(1)`);
  work(shop.session(), 1);
  expect(shop.cli(['curate']).stderr).toMatch(/too old.*upgrade it.*no habits or lessons/);
  claude.answer('console.error("Not logged in"); process.exit(1)');
  expect(shop.cli(['curate']).stderr).not.toContain('useApiKey');
  expect(shop.cli(['curate'], { env: { ANTHROPIC_API_KEY: randomText(40) } }).stderr).toContain('useApiKey true');
});

// Windows is simulated: the platform's name is changed, and a stub stands in for cmd.exe.
test('on Windows a .cmd shim is run through the command interpreter, with no console window', () => {
  const shop = project({ init: [] });
  ordinaryTurn(shop);
  const interpreter = stubProgram(shop, 'cmd.exe', STRUCTURED);
  shop.write(join(shop.base, 'bin/claude.cmd'), '@echo off\r\n');
  const spawned = join(shop.base, 'spawned.json');
  shop.write(
    'windows.cjs',
    `const processes = require('node:child_process');
    const { spawn } = processes;
    processes.spawn = (program, args, options) => {
      require('node:fs').writeFileSync(${JSON.stringify(spawned)}, JSON.stringify({ program, args, options }));
      return spawn(program, args, options);
    };
    Object.defineProperty(process, 'platform', { value: 'win32' });`,
  );
  const env = { comspec: interpreter.path, PATHEXT: '.exe;.cmd', USERPROFILE: shop.home, TEMP: shop.base };

  const { stdout, stderr } = shop.run(process.execPath, ['-r', './windows.cjs', join(DIST, 'cli.cjs'), 'curate'], {
    env,
  });

  expect(stdout + stderr).toContain('1 operation applied');
  const { program, args, options } = JSON.parse(shop.read(spawned));
  expect([program, args.at(-2)]).toEqual([interpreter.path, '/c']);
  expect(options).toMatchObject({ windowsHide: true, detached: false });
  // cmd.exe ends a command at a newline, and takes 8,191 characters.
  expect(args.at(-1)).toMatch(/^(?=.*claude).{1,8000}$/);
});
