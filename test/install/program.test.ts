import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { INSTALLED_PROGRAM, PROGRAM_FOLDER } from '../../lib/core/system/layout.ts';
import { project } from '../support/project.ts';
import { runRegistered, start, work } from '../support/registered.ts';

const SILENT = { code: 0, stdout: '', stderr: '' };
const CLI = `${PROGRAM_FOLDER}/cli.cjs`;

function teammateOf(shop, options = {}) {
  shop.commit('Set Carryover up');
  const clone = project({ git: false, init: false, hasProgram: false, ...options });
  clone.git('clone', '-q', shop.root, '.');
  return clone;
}

test('a teammate without Carryover gets one hint and no error, with or without Node', () => {
  const clone = teammateOf(project());
  expect(runRegistered(clone, clone.session(), 'session-start')).toEqual({
    ...SILENT,
    stdout: expect.stringMatching(/^\{"systemMessage":".*install it and run `carryover init`\."\}\n$/),
  });
  expect([start(clone), work(clone, 'search')]).toEqual(['', SILENT]);
  expect(clone.run('node', [CLI, 'log'])).toMatchObject({ code: 1, stderr: expect.stringContaining('not installed') });
  rmSync(join(clone.base, 'bin/node'));
  expect([start(clone), work(clone, 'search')]).toEqual(['', SILENT]);
  expect(clone.git('status', '--porcelain', '--ignored')).toBe('');
});

test('a teammate who has Carryover for another project is not recorded until they join', () => {
  const clone = teammateOf(project(), { hasProgram: true });
  expect([start(clone), start(clone)]).toEqual([expect.stringContaining('cli.cjs init'), '']);
  work(clone, 'search');
  expect(clone.git('status', '--porcelain', '--ignored')).toBe('');
  expect(clone.run('node', [CLI, 'init', '--no-model']).code).toBe(0);
  work(clone, 'paging');
  expect(clone.texts()).toEqual([expect.stringContaining('paging')]);
  expect(clone.git('status', '--porcelain')).toBe('');
});

test('with --vendor, a machine that has only the repository runs it, until it is dropped as init says', () => {
  const shop = project({ init: ['--no-model', '--vendor'] });
  shop.write('a/b/file', '');
  const clone = teammateOf(shop);
  expect(start(clone)).toContain('cli.cjs init');
  const said = clone.run('node', [CLI, 'init', '--no-model']).stdout;
  expect(work(clone, 'search', { cwd: 'a/b' })).toEqual(SILENT);
  expect(start(clone)).toContain('The search is in');
  expect(clone.run('node', [CLI, 'doctor']).code).toBe(0);
  expect([clone.git('status', '--porcelain'), clone.exists(`${clone.home}/.local/lib`)]).toEqual(['', false]);

  clone.run('sh', ['-c', /`(git rm .*?)`/.exec(said)[1]]);
  clone.carryover('init');
  expect(clone.files(PROGRAM_FOLDER).filter((name) => /packed|cache/.test(name))).toEqual([]);
  work(clone, 'paging');
  expect(clone.items()).toHaveLength(2);
});

test.each([true, false])('a start in a subfolder names a missing program or Node too (git: %s)', (git) => {
  const shop = project({ git, hasProgram: false });
  shop.write('a/b/file', '');
  rmSync(join(shop.home, '.local/lib'), { recursive: true });
  expect(start(shop, { cwd: 'a/b' })).toContain('its program is missing');
  rmSync(join(shop.base, 'bin/node'));
  expect(start(shop, { cwd: 'a/b' })).toContain('no Node on the PATH');
  expect(runRegistered(shop, shop.session({ cwd: '../home' }), 'session-start')).toEqual(SILENT);
});

test('the mod is installed once for the person, and goes with the last project that uses it', () => {
  const shop = project();
  const mod = join(shop.home, '.claude/skills/carryover-mod');
  shop.write('../other/file', '');
  expect(shop.carryover('init', '../other')).toContain(mod);
  expect(shop.run('node', [join(mod, 'hooks/cli.cjs'), 'relay'], { input: '{}' })).toEqual({
    ...SILENT,
    stdout: '{}\n',
  });
  shop.carryover('uninstall');
  expect(shop.exists(mod)).toBe(true);
  shop.carryover('uninstall', '../other');
  expect(shop.exists(mod)).toBe(false);
});

test.each([true, false])('after an upgrade the next start says once what changed (init run here: %s)', (isRun) => {
  const shop = project();
  shop.write('.memory/.local/installed.json', JSON.stringify({ isLocal: false, found: [], foreignCommands: [] }));
  if (isRun) shop.carryover('init');
  const [first, second] = [1, 2].map(() => shop.session().start().notice);
  expect([first.includes('Upgraded to'), first.includes('carryover init')]).toEqual([true, !isRun]);
  expect(second).not.toContain('Upgraded');
});

test('a damaged cache is rebuilt; a damaged or missing program, or no Node, is named at the next start', () => {
  const shop = project({ hasProgram: false });
  const program = join(shop.home, INSTALLED_PROGRAM);
  work(shop, 'search');
  const cache = join(
    program,
    '.cache',
    readdirSync(join(program, '.cache')).find((name) => name.startsWith('stop')),
  );
  shop.run('sh', ['-c', '(head -c 20000 "$0"; head -c 8192 /dev/zero; tail -c +28193 "$0") > z && mv z "$0"', cache]);
  expect(work(shop, 'paging')).toEqual(SILENT);
  expect(shop.items()).toHaveLength(2);
  expect(shop.read(cache)).not.toContain('\0'.repeat(8192));

  for (const name of ['stop', 'session-start']) shop.write(join(program, `${name}.packed`), '(function(');
  expect(start(shop)).toContain('its program is missing or damaged');
  expect(shop.cli(['doctor'])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('did not save a sample turn'),
  });
  rmSync(join(shop.home, '.local/lib'), { recursive: true });
  expect(shop.cli(['doctor'])).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/error: .*its program is missing.*carryover init/),
  });
  shop.carryover('init');
  expect(start(shop)).toContain('The paging is in');

  rmSync(join(shop.base, 'bin/node'));
  expect([start(shop), start(shop)]).toEqual(Array(2).fill(expect.stringContaining('no Node on the PATH')));
  expect(shop.cli(['doctor'])).toMatchObject({ code: 1, stdout: expect.stringContaining('no Node on the PATH') });
});
