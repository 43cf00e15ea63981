import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { HOSTS } from '../real-hosts/support/install.ts';
import { stage } from '../real-hosts/support/stage.ts';
import { REPOSITORY } from '../support/project.ts';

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
  symlinkSync(join(REPOSITORY, 'node_modules'), join(source, 'node_modules'));
  return join(source, npm(source, 'pack').trim().split('\n').at(-1));
}

const gitUrl = (shop) => `git+file://${sourceCopy(shop)}`;

test.each([
  ['a tarball, globally', tarball, true, HOSTS],
  ['a git URL, globally', gitUrl, true, HOSTS],
  ['a git URL, into a folder', gitUrl, false, ['claude']],
])('installed from %s, it does its main job in the real hosts', async (_how, packageOf, isGlobal, hosts) => {
  const on = await stage(hosts, { init: false, hasProgram: false });
  const { shop } = on;
  const prefix = join(shop.base, 'prefix');
  mkdirSync(prefix);
  npm(prefix, 'install', ...(isGlobal ? ['--global'] : []), '--prefix', prefix, packageOf(shop));
  const command = join(prefix, isGlobal ? 'bin' : 'node_modules/.bin', 'carryover');
  expect(shop.run(command, ['init', '--no-model', '--host', hosts.join()])).toMatchObject({ code: 0, stderr: '' });
  shop.run('rm', ['-rf', prefix, '../source']);

  await on.ask('claude', 'Describe the shop');
  let lastRequest = 'Describe the shop';
  for (const host of hosts.toReversed()) {
    expect((await on.ask(host, `Describe the ${host} oven`)).first, host).toContain(lastRequest);
    lastRequest = `Describe the ${host} oven`;
  }
});
