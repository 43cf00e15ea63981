import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { project } from '../support/project.ts';

const topOf = (briefing) => briefing.split('\n## ')[1];

function afterFriday() {
  const shop = project();
  const commit = shop.commit('Add the cart', { 'src/cart.ts': 'one' });
  const session = shop.session();
  session.turn('Make the cart total respect quantity', 'I will start with total().').stop();
  session
    .user('Go on. Never change the public API.')
    .edit('src/cart.ts')
    .bash('npx biome ci .', 'Checked 12 files.')
    .bash('npm test | tail -3', 'Tests  2 failed | 41 passed (43)')
    .reply('Two tests are red.\n\nNext step: fix the rounding of discounts.')
    .stop();
  return { shop, commit };
}

test('the briefing opens with the task, the checkout, the checks and what is left', () => {
  const { shop, commit } = afterFriday();
  const { context, notice } = shop.session().start();
  const facts = [
    'Make the cart total respect quantity',
    'Never change the public API',
    `main at commit ${commit.slice(0, 7)}`,
    '2 failed, 41 passed',
    '`npx biome ci .` passed',
    'not committed: src/cart.ts',
    'rounding of discounts',
  ];
  for (const fact of facts) expect(topOf(context)).toContain(fact);
  expect(notice).toMatch(/^Carryover: today on main, \d open, 1 failing check$/);
});

test('no git process starts while HEAD stands still', () => {
  const { shop } = afterFriday();
  shop.git('branch', 'other');
  shop.session({ branch: 'other' }).turn('Add search', 'Search is in.').stop();
  shop.write('../spy/git', `#!/bin/sh\necho "$@" >> ${join(shop.base, 'calls')}\n`);
  shop.run('chmod', ['+x', '../spy/git']);
  const start = () => shop.session().hook('session-start', {}, { env: { PATH: join(shop.base, 'spy') } });
  start();
  expect(shop.exists('../calls')).toBe(false);
  shop.commit('Move on');
  start();
  expect(shop.exists('../calls')).toBe(true);
});

test('drift: new commits, a revert, a missing file and an old result', () => {
  const { shop, commit } = afterFriday();
  shop.git('revert', '--no-edit', commit);
  shop.commit('Add coupons');
  const top = topOf(shop.briefing);
  for (const fact of [
    '2 new commits',
    'Add coupons',
    `${commit.slice(0, 7)} was reverted`,
    'src/cart.ts no longer exists',
    'out of date',
  ]) {
    expect(top).toContain(fact);
  }
});

test('drift: a commit that is gone, and another branch', () => {
  const { shop, commit } = afterFriday();
  shop.git('commit', '--amend', '-qm', 'Add the basket');
  expect(topOf(shop.briefing)).toContain(`${commit.slice(0, 7)} is gone from this branch`);
  shop.git('reflog', 'expire', '--expire=now', '--all');
  shop.git('gc', '-q', '--prune=now');
  rmSync(shop.path('.memory/.local/cache'), { recursive: true });
  expect(topOf(shop.briefing)).toContain(`${commit.slice(0, 7)} is gone from this repository`);
  shop.git('switch', '-qc', 'fix/tax');
  expect(topOf(shop.briefing)).toContain('another branch, fix/tax');
});

test('each worktree keeps its own state, and a script displaces none', () => {
  const { shop } = afterFriday();
  shop.git('worktree', 'add', '-q', '-b', 'fix/tax', '../side');
  shop.session({ cwd: '../side', branch: 'fix/tax' }).turn('Correct the tax table for Norway', 'Corrected.').stop();
  shop.session({ entrypoint: 'sdk-cli' }).turn('Summarise the changelog for the release', 'Three fixes.').stop();
  expect(topOf(shop.briefing)).toContain('cart total');
  expect(topOf(shop.briefing)).not.toMatch(/Norway|changelog/);
  expect(topOf(shop.cli(['reload'], { cwd: '../side' }).stdout)).toContain('Norway');
});

test('in a monorepo, each folder keeps its result', () => {
  const shop = project();
  shop
    .session()
    .user('Test both packages')
    .bash('cd api && npm test', 'Tests  1 failed | 3 passed', 1)
    .reply('The API fails.')
    .stop();
  shop.session().user('Now the web package').bash('cd web && npm test', 'Tests  9 passed').reply('It passes.').stop();
  expect(topOf(shop.briefing)).toMatch(/in web passed[\s\S]*in api failed/);
});

test("another branch's items are labelled until it is merged", () => {
  const shop = project();
  shop.commit('Add the hooks');
  shop.git('switch', '-qc', 'try/redis');
  shop.commit('Try Redis', { 'redis.conf': '' });
  shop.session({ branch: 'try/redis' }).turn('Add a Redis cache', 'The cache is in.').stop();
  expect(shop.briefing).not.toContain('unmerged');
  shop.git('switch', '-q', 'main');
  expect(shop.briefing).toMatch(/\[unmerged branch try\/redis\].*The cache is in/);
  shop.git('merge', '-q', '--no-ff', '--no-edit', 'try/redis');
  expect(shop.briefing).not.toContain('unmerged');
});
