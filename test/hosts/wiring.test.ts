import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { modelCall } from '../../lib/core/hosts/codex/model.ts';
import { DIST, project } from '../support/project.ts';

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

test("the curator asks Codex for its small model, with the person's servers off and no API key", () => {
  const shop = project({ init: false, git: false });
  vi.stubEnv('CODEX_HOME', shop.root);
  onTestFinished(() => vi.unstubAllEnvs());
  const call = () =>
    modelCall({ system: '', prompt: '', replySchema: {}, model: '', useApiKey: false, scratch: shop.root });
  const models = ['gpt-large', 'gpt-mini'].map((slug) => ({ slug, visibility: 'list' }));
  shop.write('models_cache.json', JSON.stringify({ models }));
  shop.write('config.toml', '[mcp_servers.tickets]\ncommand = "tickets"\n');
  expect(call().args).toEqual(expect.arrayContaining(['gpt-mini', 'mcp_servers.tickets.enabled=false']));
  expect(call().environment).toStrictEqual({ CODEX_API_KEY: undefined, OPENAI_API_KEY: undefined });
  shop.write('config.toml', 'model_provider = "local"\n');
  expect(call().args).not.toContain('-m');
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
