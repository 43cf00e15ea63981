import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { project, REPOSITORY } from '../support/project.ts';
import { runRegistered } from '../support/registered.ts';

// npm keeps this machine's settings, since it needs a registry. Carryover itself runs in the scratch environment.
const npm = (cwd, ...args) =>
  execFileSync('npm', [...args, '--no-audit', '--no-fund'], { cwd, encoding: 'utf8', stdio: 'pipe' });

/** A repository of the files that are tracked here, as they stand now. */
function sourceCopy(shop) {
  const source = join(shop.base, 'source');
  const names = execFileSync('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], {
    cwd: REPOSITORY,
    encoding: 'utf8',
  });
  for (const name of names.split('\0').filter(Boolean)) cpSync(join(REPOSITORY, name), join(source, name));
  for (const args of [
    ['init', '-q'],
    ['add', '-A'],
    ['commit', '-qm', 'Copy'],
  ])
    shop.git('-C', source, ...args);
  return source;
}

function tarball(shop) {
  const source = sourceCopy(shop);
  npm(source, 'ci', '--ignore-scripts');
  return join(source, npm(source, 'pack').trim().split('\n').at(-1));
}

const gitUrl = (shop) => `git+file://${sourceCopy(shop)}`;

test.each([
  ['a tarball, globally', tarball, true],
  ['a git URL, globally', gitUrl, true],
  ['a git URL, into a folder', gitUrl, false],
])('installed from %s, it does its main job', (_how, packageOf, isGlobal) => {
  const shop = project({ init: false });
  const prefix = join(shop.base, 'prefix');
  mkdirSync(prefix);
  npm(prefix, 'install', ...(isGlobal ? ['--global'] : []), '--prefix', prefix, packageOf(shop));
  const command = join(prefix, isGlobal ? 'bin' : 'node_modules/.bin', 'carryover');
  expect(shop.run(command, ['init', '--no-model'])).toMatchObject({ code: 0, stderr: '' });
  shop.run('rm', ['-rf', prefix, '../source']);
  runRegistered(shop, shop.session().turn('Add search', 'Search is in.'), 'stop');
  expect(runRegistered(shop, shop.session(), 'session-start').stdout).toContain('Search is in');
});
