import { existsSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { project } from '../support/project.ts';
import { work } from '../support/registered.ts';
import { saveHandoff } from '../sync/team.ts';

test.each([true, false])('an odd name, a link and a subfolder lead to one store (git: %s)', (git) => {
  const shop = project({ name: "My Répo 日本語 $(x) it's", git });
  symlinkSync(shop.root, join(shop.base, 'link'));
  shop.write('a/b/file', '');
  expect(work(shop, 'search', { cwd: '../link' })).toEqual({ code: 0, stdout: '', stderr: '' });
  work(shop, 'paging', { cwd: 'a/b' });
  expect(shop.items()).toHaveLength(2);
  expect(shop.files('a')).toEqual(['b/file']);
  expect(shop.cli(['reload'], { cwd: 'a/b' }).stdout).toContain('paging');
});

test("a linked worktree writes to the main checkout's store, and its removal loses nothing", () => {
  const shop = project();
  shop.git('worktree', 'add', '-q', '-b', 'fix/cart', '../side');
  work(shop, 'search', { cwd: '../side', branch: 'fix/cart' });
  shop.git('worktree', 'remove', '../side');
  expect(shop.items()).toMatchObject([{ branch: 'fix/cart' }]);
});

test('in a linked worktree, the paths in the briefing can be opened', () => {
  const shop = project();
  saveHandoff(shop, 'The total is too low.');
  shop.git('worktree', 'add', '-q', '-b', 'fix/cart', '../side');
  const cached = shop.read('.memory/.local/cache/handoffs.json');
  const { stdout } = shop.cli(['reload'], { cwd: '../side' });
  expect(shop.read('.memory/.local/cache/handoffs.json')).toBe(cached);
  const paths = stdout.match(/\S*\.memory\/[\w./-]*/g);
  expect(paths).toHaveLength(2);
  for (const path of paths) expect(existsSync(resolve(shop.path('../side'), path))).toBe(true);
});

test('after git clean, the next start restores the memory and says so', () => {
  const shop = project();
  shop.commit('Add the hooks');
  shop.session().turn('Add search', 'Search is in.').stop();
  shop.note('Deploy from tags only.');
  shop.git('clean', '-fdxq');
  expect(shop.exists('.memory')).toBe(false);
  const { context, notice } = shop.session().start();
  expect(context).toMatch(/Deploy from tags only[\s\S]*Search is in/);
  expect(notice).toContain('restored');
  expect(shop.git('status', '--porcelain')).toBe('');
});

test('git stages no memory, and with --local nothing at all', () => {
  for (const [flags, staged] of [
    [[], /^(?:A {2}\.claude\/(?!settings\.local).*\n?)+$/],
    [['--local'], /^$/],
  ]) {
    const shop = project({ init: ['--no-model', ...flags] });
    work(shop, 'search');
    expect(shop.items()).toHaveLength(1);
    shop.git('add', '-A');
    expect(shop.git('status', '--porcelain')).toMatch(staged);
  }
});

test('a cloned memory can neither name a program nor reach outside', () => {
  const shop = project();
  shop.write('../outside/secret.md', '## Decided\n- The vault code is in the drawer.\n');
  shop.write(
    '.memory/config.json',
    JSON.stringify({ curator: { enabled: true, command: 'touch ran' }, 'verify.command': 'touch ran' }),
  );
  symlinkSync(shop.path('../outside/secret.md'), shop.path('.memory/long_memory.md'));
  symlinkSync(shop.path('../outside'), shop.path('.memory/sessions'));
  shop.session().turn('Add search', 'Search is in.').stop();
  const { context, notice } = shop.session().start();
  expect(context).not.toContain('vault');
  expect(notice).toContain('a project may not set it');
  expect(notice).toContain('symbolic link');
  expect(shop.cli(['verify']).code).toBe(2);
  expect(shop.exists('ran')).toBe(false);
  expect(shop.files('../outside')).toEqual(['secret.md']);
});
