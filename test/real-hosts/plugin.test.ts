import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DIST, REPOSITORY } from '../support/project.ts';
import { installed } from './support/install.ts';
import { occurrences, stage } from './support/stage.ts';

const DECISION = "Let's keep prices in integer cents instead of floats, because floats drifted.";

/** The plugin is copied away from the build, as a host would when it installs it. */
async function withPlugin(options) {
  const on = await stage(['claude'], options);
  const folder = join(on.shop.base, 'my plugins/carryover');
  cpSync(join(DIST, 'plugin'), folder, { recursive: true });
  return { on, shop: on.shop, folder, ask: (prompt) => on.ask('claude', prompt, { flags: ['--plugin-dir', folder] }) };
}

test('a built clone is a marketplace, from which the plugin is installed', async () => {
  const on = await stage(['claude'], { init: false, hasProgram: false });
  const clone = join(on.shop.base, 'clone');
  for (const path of ['.claude-plugin', 'dist/plugin'])
    cpSync(join(REPOSITORY, path), join(clone, path), { recursive: true });
  const plugin = (...args) => on.run([installed('claude'), 'plugin', ...args]);
  expect((await plugin('validate', join(clone, 'dist/plugin'))).stdout).toMatch(/Validation passed$/m);
  await plugin('marketplace', 'add', clone);
  await plugin('install', 'carryover@carryover');
  expect((await on.ask('claude', '/carryover:init --no-model')).first).toContain('No model is called');
  expect(on.shop.run('node', ['.claude/hooks/carryover/cli.cjs', 'doctor']).code).toBe(0);
});

test('it is inert until its init command is typed, and then does the main job', async () => {
  const { shop, ask } = await withPlugin({ init: false });
  await ask("Let's use MongoDB instead of files, because they were slow.");
  expect((await ask('/carryover:remember Ship on Tuesdays')).first).toContain('not set up in this project');
  expect([shop.exists('.memory'), shop.exists('.git/carryover')]).toEqual([false, false]);

  expect((await ask('/carryover:init --no-model')).first).toContain('No model is called');
  expect(shop.git('status', '--porcelain')).toBe('');
  await ask(DECISION);
  await ask(`/carryover:remember It's "make ship", never $(touch ran)`);
  const { first } = await ask('Where were we?');
  expect(first).toContain('integer cents');
  expect(first).toContain(`It's "make ship", never $(touch ran)`);
  expect(first).not.toContain('MongoDB');
  expect(shop.cli(['doctor']).code).toBe(0);
});

test.each(['this person', 'a teammate'])('it does not double up with hooks that %s set up', async (who) => {
  const { shop, ask } = await withPlugin();
  if (who === 'a teammate') {
    shop.commit('Set Carryover up');
    shop.run('rm', ['-r', '.memory', '.git/carryover', '.claude/settings.local.json']);
    await ask('/carryover:init --no-model');
  }
  await ask(DECISION);
  expect(occurrences((await ask('/carryover:remember Ship on Tuesdays')).first, 'saved the note')).toBe(1);
  expect(occurrences((await ask('Where were we?')).first, 'handed back on')).toBe(1);
  expect(shop.texts('decided')).toHaveLength(2);
});
