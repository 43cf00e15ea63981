import { cpSync, existsSync, mkdirSync, renameSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { daysAgo, project, today } from '../support/project.ts';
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
  expect(paths).toHaveLength(1);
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
  expect(context).toContain('Search is in');
  expect(shop.briefing).toContain('Deploy from tags only');
  expect(notice).toContain('restored');
  expect(shop.git('status', '--porcelain')).toBe('');
});

test("a session's end backs up its own day at once, and the worker an old day that was edited", () => {
  const shop = project();
  const old = `sessions/${daysAgo(30)}.md`;
  shop.write(`.memory/${old}`, '## Done\n- Wrote the till\n');
  shop.note('Prices are in cents');
  shop.write(`.memory/${old}`, '## Done\n- Wrote the till and its drawer\n');
  shop.session().turn('Add paging', 'The paging is in.').hook('session-end');
  expect(shop.read(`.git/carryover/copy/sessions/${daysAgo(0)}.md`)).toContain('The paging is in');
  shop.carryover('worker', 'upkeep');
  expect(shop.read(`.git/carryover/copy/${old}`)).toContain('its drawer');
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

/** A bare clone beside the project, with the worktrees ../a and ../b. */
function bareClone() {
  const shop = project({ init: false });
  shop.git('clone', '-q', '--bare', '.', '../shop.git');
  for (const name of ['a', 'b']) shop.git('-C', '../shop.git', 'worktree', 'add', '-q', `../${name}`);
  const inWorktree = (name, ...args) => shop.cli(args, { cwd: `../${name}` });
  const textsIn = (name) => JSON.parse(inWorktree(name, 'log', '--all', '--json').stdout).map(({ text }) => text);
  return { shop, inWorktree, textsIn };
}

test("a bare clone's worktrees share one memory and one set of settings, which outlive them", () => {
  const { shop, inWorktree, textsIn } = bareClone();
  inWorktree('a', 'init', '--no-model');
  inWorktree('a', 'config', 'verify.command', 'make test');
  shop.session({ cwd: '../a', branch: 'a' }).turn('Add search', 'Search is in.').stop();
  shop.git('-C', '../shop.git', 'worktree', 'remove', '--force', '../a');
  expect(textsIn('b')).toEqual([expect.stringContaining('Search is in')]);
  expect(inWorktree('b', 'config', 'verify.command').stdout).toContain('make test');
  expect(inWorktree('b', 'init').stdout).toContain(shop.path('../shop.git/.memory'));
  expect(inWorktree('b', 'init', '--track').stderr).toContain('share one memory');
});

test('the memories that the first release gave each worktree of a bare clone stay apart, and whole', () => {
  const { shop, inWorktree, textsIn } = bareClone();
  for (const name of ['a', 'b']) {
    const earlier = project();
    earlier.note(`Deploy ${name} from tags only.`);
    cpSync(earlier.path('.memory'), shop.path(`../${name}/.memory`), { recursive: true });
  }
  shop.write('../shop.git/carryover/marker.json', JSON.stringify({ root: shop.path('../b'), author: '', hosts: [] }));
  for (const name of ['a', 'b']) {
    expect(inWorktree(name, 'init').code).toBe(0);
    expect(textsIn(name)).toContain(`Deploy ${name} from tags only.`);
  }
});

test.each([true, false])(
  "settings follow a rename, and a copy does not read the original's sessions (git: %s)",
  (git) => {
    const shop = project({ git });
    shop.carryover('config', 'verify.command', 'make test');
    const running = shop.session().turn('Add search', 'Search is in.');
    running.stop();
    cpSync(shop.root, shop.path('../copy'), { recursive: true });
    running.turn('Add paging', 'Paging is in.');
    const { context } = shop.session({ cwd: '../copy' }).start();
    expect([context.includes('Search is in'), context.includes('Paging')]).toEqual([true, false]);

    renameSync(shop.root, shop.path('../renamed'));
    mkdirSync(shop.root);
    expect(shop.session({ cwd: '../renamed' }).start().context).toContain('Paging is in');
    expect(shop.cli(['config', 'verify.command'], { cwd: '../renamed' }).stdout).toContain('make test');
  },
);

test('git stash --all, a turn and stash pop lose no turn', () => {
  const shop = project();
  shop.commit('Add the hooks');
  work(shop, 'search');
  shop.git('stash', '--all');
  work(shop, 'paging');
  shop.run('git', ['stash', 'pop']);
  expect(shop.texts().sort()).toEqual([expect.stringContaining('paging'), expect.stringContaining('search')]);
});

test('a conflicted copy of a day and a huge long memory are named at the start, which still briefs', () => {
  const shop = project();
  const huge = '- A line that somebody pasted.\n'.repeat(500_000);
  shop.write(`.memory/sessions/${today()} (conflicted copy).md`, '## Decided\n- Deploy from tags only.\n');
  shop.write('.memory/long_memory.md', huge);
  work(shop, 'search');
  const { context, notice } = shop.session().start();
  expect(context).toContain('The search is in');
  expect(notice).toContain('(conflicted copy).md');
  expect(notice).toContain('over 2 MB');
  expect(shop.longMemory === huge).toBe(true);
});
