import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DIST, project, REPOSITORY } from '../support/project.ts';
import { runRegistered } from '../support/registered.ts';

const warningsOf = (shop) => JSON.stringify(shop.json('doctor').warnings);

test('a host that is added later leaves the first as it was, and uninstall removes all', () => {
  const shop = project();
  shop.commit('Set Carryover up');
  expect(shop.carryover('init', '--host', 'codex,gemini')).toMatch(
    /trust the hooks[\s\S]*Gemini CLI.*trust the folder/,
  );
  expect(shop.git('status', '--porcelain').split('\n')).toEqual(['?? .agents/', '?? .codex/', '?? .gemini/']);
  expect(shop.json('doctor').hosts).toEqual(['claude', 'codex', 'gemini']);
  shop.carryover('uninstall');
  expect(['.agents', '.codex', '.gemini', '.claude'].filter((name) => shop.exists(name))).toEqual([]);
});

test("Gemini CLI's hooks have timeouts in milliseconds, cannot fail, and do not run before every model request", () => {
  const { hooks } = JSON.parse(project({ init: ['--no-model', '--host', 'gemini'] }).read('.gemini/settings.json'));
  expect(Object.keys(hooks)).toEqual(['SessionStart', 'BeforeAgent', 'AfterTool', 'AfterAgent', 'SessionEnd']);
  for (const [group] of Object.values(hooks)) {
    expect(group.hooks).toMatchObject([{ timeout: 30_000, command: expect.stringMatching(/; exit 0$/) }]);
  }
});

test.each([
  '{\n  // Ours\n  "ui": { "theme": "Dark" } // for now\n}\n',
  '{\n  // Nothing yet\n}\n',
  '// Top\n{\n  "hooks": { /* none */\n  }\n}\n',
])("comments in Gemini CLI's settings survive init and uninstall (%#)", (settings) => {
  const shop = project({ init: false });
  shop.write('.gemini/settings.json', settings);
  shop.carryover('init', '--no-model', '--host', 'gemini');
  expect(shop.json('doctor').ok).toBe(true);
  shop.carryover('uninstall');
  expect(shop.read('.gemini/settings.json').replace(/\s/g, '')).toBe(settings.replace(/\s/g, ''));
});

test('comments are refused where the host would refuse them', () => {
  const shop = project({ init: false });
  shop.write('.codex/hooks.json', '{} // none\n');
  expect(shop.cli(['init', '--host', 'codex'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('not valid JSON'),
  });
});

test('doctor names hooks that are not trusted yet, or turned off', () => {
  const shop = project({ init: ['--no-model', '--host', 'codex,gemini'] });
  const config = join(shop.home, '.codex/config.toml');
  expect(warningsOf(shop)).toContain('until you have trusted');
  shop.write(config, `[hooks.state."${shop.path('.codex/hooks.json')}:stop:0:0"]\ntrusted_hash = "sha256:00"\n`);
  expect(warningsOf(shop)).toBe('[]');
  shop.write(config, '[features]\nhooks = false\n');
  expect(shop.cli(['doctor'])).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/error: .*config\.toml turns all hooks off/),
  });
  shop.write(config, '');
  expect(shop.cli(['doctor']).code).toBe(0);

  shop.write(
    '.gemini/settings.json',
    shop.read('.gemini/settings.json').replace('{', '{"hooksConfig":{"enabled":false},'),
  );
  expect(shop.cli(['doctor']).code).toBe(1);
});

test('the plugin acts only after its init command, and only on its own commands', () => {
  const shop = project({ init: false });
  const session = shop.session().turn('Describe the cart', 'Carts hold items.');
  const { hooks } = JSON.parse(shop.read(join(DIST, 'plugin/hooks/hooks.json')));
  const fire = (event, fields = {}) => {
    const [{ command, args }] = hooks[event][0].hooks;
    const located = args.map((word) => word.replace(/\$\{CLAUDE_PLUGIN_ROOT\}/, join(DIST, 'plugin')));
    return shop.run(command, located, { input: JSON.stringify(session.payload('stop', fields)) }).stdout;
  };
  expect(
    Object.keys(hooks)
      .map((event) => fire(event))
      .join(''),
  ).toBe('');
  expect(fire('UserPromptExpansion', { command_name: 'init' })).toBe('');
  expect([shop.exists('.memory'), shop.exists('.git/carryover')]).toEqual([false, false]);

  expect(fire('UserPromptExpansion', { command_name: 'carryover:init', command_args: '--no-model' })).toContain(
    'is set up',
  );
  expect(fire('UserPromptExpansion', { command_name: 'remember', command_args: "The project's own" })).toBe('');
  fire('Stop');
  expect(shop.texts()).toEqual([expect.stringMatching(/^Describe the cart/)]);
  expect(shop.git('status', '--porcelain')).toBe('');
});

test('under Git Bash, the hooks find the program though $HOME is not the profile', () => {
  const shop = project({ init: false, hasProgram: false });
  shop.write(
    '../windows.cjs',
    `
    Object.defineProperty(process, 'platform', { value: 'win32' });
    require('os').homedir = () => process.env.USERPROFILE;`,
  );
  shop.write('../drive-h/.bashrc', '');
  const env = {
    HOME: shop.path('../drive-h'),
    USERPROFILE: shop.home,
    TEMP: shop.base,
    NODE_OPTIONS: `-r ${shop.path('../windows.cjs')}`,
  };
  expect(shop.cli(['init', '--no-model'], { env }).code).toBe(0);
  runRegistered(shop, shop.session().turn('Add search', 'Search is in.'), 'stop', env);
  expect(runRegistered(shop, shop.session(), 'session-start', env).stdout).toContain('Search is in');
});

test('no command that version 0.1 registered with Codex has changed, so none needs trusting again', () => {
  const commandsIn = (text) =>
    Object.values(JSON.parse(text).hooks)
      .flat()
      .map(({ hooks }) => hooks[0].command);
  const shop = project({ init: ['--no-model', '--host', 'codex'] });
  const released = commandsIn(shop.read(join(REPOSITORY, 'test/released/4fca862/hooks/codex.json')));
  expect(commandsIn(shop.read('.codex/hooks.json'))).toEqual(expect.arrayContaining(released));
});
