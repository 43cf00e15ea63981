import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DIST, eventually, project } from '../support/project.ts';

const HOOKS = ['session-start', 'prompt', 'slash-command', 'stop', 'pre-compact', 'session-end'];
const script = (hook) => join(DIST, `${hook}.cjs`);

test.each(HOOKS)('%s exits 0 without a word on bad input', (hook) => {
  const shop = project();
  const payloads = [
    {},
    { transcript_path: '' },
    { transcript_path: '/no/such/file' },
    { transcript_path: shop.root },
    { cwd: 5 },
  ];
  for (const input of ['', '{', 'null', ...payloads.map((payload) => JSON.stringify(payload))]) {
    expect(shop.run(process.execPath, [script(hook)], { input })).toMatchObject({ code: 0, stderr: '' });
  }
  expect(shop.items()).toEqual([]);
});

test('input that is left open is used if it is whole, and otherwise given up on and recorded', async () => {
  const shop = project();
  const payload = JSON.stringify(shop.session().turn('Add search', 'Search is in.').payload('stop'));
  for (const input of [payload, payload.slice(0, 20)]) {
    const child = spawn(process.execPath, [script('stop')], { cwd: shop.root, env: shop.env });
    child.stdin.write(input);
    expect(await once(child, 'exit')).toEqual([0, null]);
  }
  expect(shop.items()).toHaveLength(1);
  expect(shop.carryover('doctor')).toContain('did not arrive within 2 seconds');
});

test('input over 16 MB is ignored and recorded', () => {
  const shop = project();
  expect(shop.hook('stop', { prompt: 'x'.repeat(17 << 20) }).code).toBe(0);
  expect(shop.session().start().notice).toContain('over 16 MB');
});

test('a failure is shown once at the next start, fails doctor, and its turns are caught up', () => {
  const shop = project();
  shop.write('.memory/sessions', 'a file where the folder belongs');
  shop.session().turn('Add search', 'Search is in.').stop();
  expect(shop.session().start().notice).toMatch(/^Carryover: .*move it away/);
  expect(shop.session().start().notice).toBe('');
  expect(shop.cli(['doctor'])).toMatchObject({ code: 1, stdout: expect.stringContaining('move it away') });
  rmSync(shop.path('.memory/sessions'));
  expect(shop.session().start().context).toContain('Search is in');
  expect(shop.json('doctor')).toMatchObject({ ok: true, items: 1 });
});

test("a hook's output closes while its worker is still at work", async () => {
  const shop = project({ init: [] });
  const [begun, release] = [join(shop.base, 'begun'), join(shop.base, 'release')];
  shop.carryover(
    'config',
    'curator.command',
    `touch ${begun}; until [ -e ${release} ] || [ ! -e ${begun} ]; do sleep 0.1; done`,
  );
  // This returns only once both streams are closed, and the worker cannot end before it does.
  shop.session().turn('Add search', 'Search is in.').hook('session-end');
  await eventually(() => shop.exists(begun));
  expect(shop.json('doctor').warnings).toEqual([]);
  shop.write(release, '');
});

test('a session that has no transcript is not passed over in silence', () => {
  const shop = project();
  shop.session().stop({ transcript_path: null, last_assistant_message: 'Search is in.' });
  expect(shop.session().start().notice).toContain('kept no transcript');
});
