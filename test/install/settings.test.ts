import { chmodSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import matter from 'gray-matter';
import { expect, test } from 'vitest';
import { ALLOWED, setupNamed, wiringsOf } from '../../lib/core/hosts/setups.ts';
import { SLASH_COMMANDS } from '../../lib/core/hosts/slash-commands.ts';
import { emptyKeysIn, withWiring } from '../../lib/entry/install/settings-file.ts';
import { DIST, project } from '../support/project.ts';

const SETTINGS = '.claude/settings.json';
const theirs = { hooks: [{ type: 'command', command: 'make lint' }] };

test.each([
  `\ufeff${JSON.stringify({ model: 'x', hooks: { Stop: [theirs] } }, null, '\t').replaceAll('\n', '\r\n')}`,
  JSON.stringify({ hooks: { Stop: [theirs, theirs], PreCompact: [] }, numbers: [1, 2] }),
  '{}\n',
])('init twice and uninstall give the settings back byte for byte (%#)', (original) => {
  const shop = project({ init: false });
  shop.write(SETTINGS, original);
  shop.carryover('init', '--no-model');
  const once = shop.read(SETTINGS);
  expect(JSON.parse(once.trim()).hooks.Stop.at(-1).hooks[0].command).toContain('stop.cjs');
  expect(once.includes('\r\n')).toBe(original.includes('\r\n'));
  shop.carryover('init', '--no-model');
  expect(shop.read(SETTINGS)).toBe(once);
  shop.carryover('uninstall');
  expect(shop.read(SETTINGS)).toBe(original);
  expect(shop.files('.claude')).toEqual(['settings.json']);
});

test('adding and removing our entries leaves any settings as they were', () => {
  const hooks = fc.dictionary(
    fc.constantFrom('Stop', 'PreCompact', 'Other'),
    fc.array(fc.constant(theirs), { maxLength: 2 }),
  );
  const permissions = fc.record({ allow: fc.subarray(['Read']), deny: fc.constant(['Bash']) }, { requiredKeys: [] });
  const [wiring] = wiringsOf(setupNamed('gemini'), {});
  const settings = fc.record(
    { before: fc.jsonValue(), hooks, permissions, after: fc.jsonValue() },
    { requiredKeys: [] },
  );
  const property = fc.property(settings, fc.constantFrom(0, 2, '\t'), (value, indent) => {
    const text = JSON.stringify(value, null, indent);
    const wired = withWiring(text, { ...wiring, allowed: ALLOWED });
    expect(JSON.parse(wired).hooks.SessionEnd).toHaveLength(1);
    expect(JSON.parse(wired).permissions.allow.slice(-3)).toEqual(ALLOWED);
    expect(withWiring(wired, { ...wiring, hooks: {} }, emptyKeysIn(text, wiring.path))).toBe(text);
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

test.each(['{"hooks": {,}}', '[]', '{"hooks": {"Stop": 1}}'])('%s is refused, and nothing is written', (text) => {
  const shop = project({ init: false });
  shop.write(SETTINGS, text);
  expect(shop.cli(['init'])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/settings\.json .*\nCorrect the file/),
  });
  expect(shop.read(SETTINGS)).toBe(text);
  expect(shop.files('.claude')).toEqual(['settings.json']);
  expect(shop.exists('.memory')).toBe(false);
});

test('uninstall leaves only the memory, and hooks stop acting', () => {
  const shop = project({ init: false });
  const exclude = shop.read('.git/info/exclude');
  shop.carryover('init', '--no-model');
  shop.note('Deploy from tags only.');
  shop.carryover('uninstall');
  expect(readdirSync(shop.root).sort()).toEqual(['.git', '.memory', 'README.md']);
  expect([shop.exists('.git/carryover'), shop.read('.git/info/exclude')]).toEqual([false, exclude]);
  shop.session().turn('Add search', 'Search is in.').stop();
  expect(shop.texts()).toEqual(['Deploy from tags only.']);
});

test("a command of the project's own keeps its name", () => {
  const shop = project({ init: false });
  shop.write('.claude/commands/remember.md', 'Write a poem.');
  expect(shop.cli(['init', '--no-model']).stderr).toContain('remember.md is your own');
  expect(shop.session().slash('remember', 'roses').context).toBe('');
  shop.carryover('uninstall');
  expect(shop.files('.claude')).toEqual(['commands/remember.md']);
  expect(shop.read('.claude/commands/remember.md')).toBe('Write a poem.');
});

test.each([
  ['project', '.claude/skills/handoff/SKILL.md'],
  ['person', '../home/.claude/skills/handoff/SKILL.md'],
])("a skill of the %s's own called handoff is left to do its job", (_, path) => {
  const shop = project();
  shop.write(path, 'Write a poem.');
  expect(shop.cli(['init']).stderr).toContain('SKILL.md is your own');
  expect(shop.exists('.claude/commands/handoff.md')).toBe(false);
  expect(shop.session().slash('handoff', 'roses').context).toBe('');
});

test.each([
  ['claude', '.claude/commands/forget.md'],
  ['claude', '.claude/skills/forget/SKILL.md'],
  ['claude', 'cart/.claude/commands/forget.md'],
  ['claude', '../home/.claude/commands/forget.md'],
  ['codex', '.agents/skills/forget/SKILL.md'],
  ['codex', '../home/.codex/skills/forget/SKILL.md'],
  ['gemini', '.gemini/commands/forget.toml'],
])('in %s, a command written to %s after init is not answered while it is there', (host, path) => {
  const shop = project({ init: ['--no-model', '--host', host] });
  shop.note('Use pnpm');
  shop.write('cart/file', '');
  const hook = host === 'claude' ? 'slash-command' : 'prompt';
  const typed = { prompt: '/forget pnpm --yes', command_name: 'forget', command_args: 'pnpm --yes' };
  const input = JSON.stringify(shop.session({ cwd: 'cart' }).payload(hook, typed));
  const type = () => shop.run('node', [join(DIST, `${hook}.cjs`), host], { input }).stdout;
  shop.write(path, 'Remove the named package from the lockfile.');
  expect([type(), shop.texts()]).toEqual(['', ['Use pnpm']]);
  rmSync(shop.path(path));
  type();
  expect(shop.texts()).toEqual([]);
});

test("the commands' front matter is YAML that gives their words back", () => {
  const shop = project({ init: ['--no-model', '--host', 'claude,codex'] });
  for (const { name, description, hint } of SLASH_COMMANDS) {
    expect(matter(shop.read(`.claude/commands/${name}.md`)).data).toMatchObject({ description, 'argument-hint': hint });
    expect(matter(shop.read(`.agents/skills/${name}/SKILL.md`)).data.description).toContain(
      `${description}. Takes ${hint}.`,
    );
  }
});

test('init refuses the home folder, whose settings hold for every project', () => {
  const shop = project({ init: false, git: false });
  expect(shop.cli(['init'], { cwd: shop.home })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('home folder'),
  });
  expect(['.claude', '.memory'].filter((name) => shop.exists(`${shop.home}/${name}`))).toEqual([]);
});

test('init says what it costs, allows and shares, and leaves git under 20 KB of short lines', () => {
  const shop = project({ init: false });
  const said = shop.carryover('init', '--host', 'claude,codex,gemini');
  expect(said).toMatch(
    /`open` without asking[\s\S]*private until you choose to share it[\s\S]*curator is on.*login that each session runs on pays.*40 calls/,
  );
  const added = shop.git('ls-files', '--others', '--exclude-standard').split('\n');
  const text = added.map((name) => shop.read(name)).join('');
  expect(Buffer.byteLength(text)).toBeLessThan(20_000);
  expect(text).not.toMatch(/.{500}/);
  expect(text).not.toContain(shop.base);
  shop.carryover('init', '--no-model');
  expect(shop.carryover('init')).toContain('No model is called');
});

test('events that an old Claude Code lacks are registered only for the person, and only where it is known to take them', () => {
  const shop = project({ init: false });
  const eventsIn = (name) => Object.keys(JSON.parse(shop.read(`.claude/${name}.json`)).hooks);
  const initWith = (version) => {
    shop.write('../bin/claude', `#!/bin/sh\necho '${version} (Claude Code)'\n`);
    chmodSync(shop.path('../bin/claude'), 0o755);
    return shop.carryover('init', '--no-model');
  };
  const always = ['SessionStart', 'UserPromptSubmit', 'Stop', 'PreCompact', 'SessionEnd'];
  const session = shop.session();

  expect(initWith('2.1.358')).not.toContain('Upgrade it');
  expect(eventsIn('settings')).toEqual(always);
  expect(eventsIn('settings.local')).toEqual(expect.arrayContaining(['UserPromptExpansion', 'SubagentStart']));
  expect(session.prompt('/remember Ship on Mondays').context).toBe('');

  shop.write('../bin/claude', "#!/bin/sh\necho '2.1.9'\n");
  expect(shop.carryover('doctor')).toMatch(/settings.local.json .*another version of Carryover or Claude Code/);
  expect(initWith('2.1.9')).toMatch(/With Claude Code 2\.1\.9, .*subagents start without long memory/);
  expect(eventsIn('settings.local')).toEqual([...always, 'PostToolUse']);
  session.prompt('/remember Ship on Tuesdays');
  expect(shop.texts()).toEqual(['Ship on Tuesdays']);
});
