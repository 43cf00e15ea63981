import { renameSync, symlinkSync, utimesSync } from 'node:fs';
import { expect, test } from 'vitest';
import { project } from '../support/project.ts';
import { start, work } from '../support/registered.ts';

const broken = (why) => ({ code: 1, stdout: expect.stringMatching(new RegExp(`Capture +broken[^]*${why}`)) });

test('doctor fails when the hooks are gone or turned off, and leaves no trace of its trial', () => {
  const shop = project();
  shop.write('.claude/settings.local.json', '{ "disableAllHooks": true }');
  expect(shop.cli(['doctor'])).toMatchObject(broken('turns all hooks off'));
  for (const name of ['settings', 'settings.local']) shop.write(`.claude/${name}.json`, '{}');
  expect(shop.cli(['doctor'])).toMatchObject(broken('no Carryover hook'));
  shop.carryover('init');
  expect(shop.json('doctor')).toMatchObject({ ok: true, warnings: [], items: 0 });
  expect(shop.files(shop.base).filter((name) => name.includes('doctor-'))).toEqual([]);
});

test.each([
  [['--host', 'claude'], '.claude', 'settings.local.json', (isOn) => ({ disableAllHooks: !isOn })],
  [['--plugin'], '.claude', 'settings.local.json', (isOn) => ({ disableAllHooks: !isOn })],
  [['--host', 'gemini'], '.gemini', 'settings.json', (enabled) => ({ hooksConfig: { enabled } })],
])(
  "doctor fails if the person's settings turn hooks off, unless the project's turn them on (%j)",
  (flags, folder, file, turned) => {
    const shop = project({ init: ['--no-model', ...flags] });
    shop.write(`../home/${folder}/settings.json`, JSON.stringify(turned(false)));
    expect(shop.cli(['doctor'])).toMatchObject(broken('home.*settings.json turns all hooks off'));
    const path = `${folder}/${file}`;
    shop.write(path, JSON.stringify({ ...(shop.exists(path) && JSON.parse(shop.read(path))), ...turned(true) }));
    expect(shop.json('doctor').ok).toBe(true);
  },
);

test.each([
  ['kept no transcript', (session) => session],
  ['no turn could be read', (session) => session.line({ type: 'human', message: { content: 'Always lint' } })],
])('when a Stop finds that "%s", the next start says so, and doctor fails until a turn is read', (why, write) => {
  const shop = project();
  const session = shop.session();
  for (let turn = 0; turn < 3; turn++) write(session).stop({ last_assistant_message: 'Linted.' });
  session.hook('session-end');
  expect(shop.session().start().notice).toContain(why);
  expect(shop.cli(['doctor'])).toMatchObject(broken(why));
  work(shop, 'search');
  expect(shop.json('doctor').ok).toBe(true);
});

test('a late transcript, a repeated Stop, a command, an unused session and a script without a transcript are no failure', () => {
  const shop = project();
  const late = shop.session();
  late.stop({ last_assistant_message: 'Search is in.' });
  late.turn('Add search', 'Search is in.').hook('session-end');
  late.stop();
  shop.session().turn('<command-name>/recall</command-name>\n<command-args>search</command-args>', 'One item.').stop();
  shop.session().hook('session-end');
  expect(shop.session().start().notice).not.toContain('not recorded');
  shop.session().hook('stop', { last_assistant_message: 'Done.' }, { env: { CLAUDE_CODE_ENTRYPOINT: 'sdk-cli' } });
  expect(shop.json('doctor').ok).toBe(true);
});

test('doctor runs no command that came from someone else', () => {
  const shop = project();
  for (const path of ['.claude/settings.json', '.claude/settings.local.json']) {
    shop.write(path, shop.read(path).replaceAll('exit 0', 'touch ran'));
  }
  expect(shop.carryover('doctor')).toContain('for another version');
  expect(shop.exists('ran')).toBe(false);
});

test('doctor fails while the latest session has run without the hooks', () => {
  const shop = project();
  const before = shop.session().turn('Add sorting', 'Sorting is in.');
  utimesSync(before.path, 1, 1);
  shop.session().turn('Add search', 'Search is in.');
  expect(shop.cli(['doctor'])).toMatchObject(broken("No hook ran in 1 of Claude Code's latest 1 session"));
  work(shop, 'paging');
  expect(shop.json('doctor')).toMatchObject({ ok: true, warnings: [{ cause: expect.stringContaining('1 of') }] });
  shop.carryover('import');
  expect(shop.json('doctor').warnings).toEqual([]);
});

test('a memory behind a link is named at every start, and by doctor', () => {
  const shop = project();
  renameSync(shop.path('.memory'), shop.path('../elsewhere'));
  symlinkSync('../elsewhere', shop.path('.memory'));
  work(shop, 'search');
  expect([start(shop), start(shop)]).toEqual(Array(2).fill(expect.stringContaining('is a symbolic link')));
  const { code, stdout, stderr } = shop.cli(['doctor']);
  expect([code, stdout + stderr]).toEqual([1, expect.stringContaining('is a symbolic link')]);
});

test("Cursor, which runs Claude Code's hooks, is told nothing, and doctor says that it is not recorded", () => {
  const shop = project();
  const payload = { hook_event_name: 'sessionStart', workspace_roots: [shop.root], transcript_path: null };
  expect(shop.hook('session-start', payload)).toEqual({ code: 0, stdout: '', stderr: '' });
  expect(shop.carryover('doctor')).toMatch(/warning: Cursor .*cannot record/);
});
