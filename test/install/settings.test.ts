import { readdirSync, statSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { claudeSetup } from '../../lib/core/hosts/claude/setup.ts';
import { containersIn, withEntries } from '../../lib/entry/install/hook-entries.ts';
import { project } from '../support/project.ts';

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
  const settings = fc.record({ before: fc.jsonValue(), hooks, after: fc.jsonValue() }, { requiredKeys: [] });
  const property = fc.property(settings, fc.constantFrom(0, 2, '\t'), (value, indent) => {
    const text = JSON.stringify(value, null, indent);
    const wired = withEntries(text, claudeSetup.hookEntries(), containersIn(text));
    expect(JSON.parse(wired).hooks.SessionEnd).toHaveLength(1);
    expect(withEntries(wired, [], containersIn(text))).toBe(text);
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

test('init says what costs money and who can read the memory, and adds under 1 MB', () => {
  const shop = project({ init: false });
  const said = shop.carryover('init', '--host', 'claude,codex,gemini');
  expect(said).toMatch(/private until you choose to share it[\s\S]*curator is on.*40 calls a day/);
  const added = shop.files().filter((name) => !name.startsWith('.git/'));
  expect(added.reduce((sum, name) => sum + statSync(shop.path(name)).size, 0)).toBeLessThan(1_000_000);
  shop.carryover('init', '--no-model');
  expect(shop.carryover('init')).toContain('No model is called');
});

test('doctor fails when the wiring is broken, and init mends it', () => {
  const shop = project();
  shop.run('rm', ['.claude/hooks/carryover/hooks.cjs']);
  expect(shop.cli(['doctor'])).toMatchObject({ code: 1, stdout: expect.stringContaining('lacks hooks.cjs') });
  shop.carryover('init');
  for (const name of [SETTINGS, '.claude/settings.local.json']) shop.write(name, '{}');
  expect(shop.cli(['doctor'])).toMatchObject({ code: 1, stdout: expect.stringContaining('no Carryover hook') });
  shop.carryover('init');
  expect(shop.json('doctor')).toMatchObject({ ok: true, warnings: [] });
});
