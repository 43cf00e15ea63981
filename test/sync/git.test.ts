import { chmodSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DIST, daysAgo, project } from '../support/project.ts';
import { BRANCH, edit, LONG, sharedFiles, syncInTurn, team, type } from './team.ts';

function script(clone, path, body) {
  clone.write(path, `#!/bin/sh\n${body}\n`);
  chmodSync(clone.path(path), 0o755);
}

test("the user's index, branch, files and hooks are left alone", () => {
  const { clones, remote } = team(['Ana']);
  const [ana] = clones;
  ana.note('Prices are in cents');
  ana.git('switch', '-qc', 'fix/cart');
  ana.commit('Not pushed');
  ana.git('tag', '-am', 'Not pushed either', 'v1');
  ana.git('config', 'push.followTags', 'true');
  ana.git('config', 'commit.gpgSign', 'true');
  ana.write('staged.txt', 'staged');
  ana.git('add', 'staged.txt');
  ana.write('README.md', 'edited');
  for (const hook of ['pre-commit', 'pre-push', 'reference-transaction']) script(ana, `.git/hooks/${hook}`, 'exit 1');
  const state = () => [ana.git('status', '--porcelain=2', '--branch'), readFileSync(ana.path('.git/index'))];
  const before = state();
  ana.write('src/deep/file.ts', '');
  expect(ana.cli(['sync', '--yes'], { cwd: 'src/deep' }).code).toBe(0);
  rmSync(ana.path('src'), { recursive: true });

  expect(state()).toEqual(before);
  expect(ana.exists('.git/FETCH_HEAD')).toBe(false);
  expect(remote.git('for-each-ref', '--format=%(refname:short)')).toBe(`${BRANCH}\nmain`);
  expect(remote.git('rev-list', '--count', BRANCH)).toBe('1');
});

test('with no remote, each change is a local version', () => {
  const shop = project();
  shop.note('Prices are in cents');
  expect(shop.carryover('sync')).toContain('no remote');
  shop.note('Invoices are PDFs');
  edit(shop, LONG, /.*in cents.*\n/, '');
  syncInTurn(shop, shop);
  expect(shop.git('rev-list', '--count', BRANCH)).toBe('2');
  expect(shop.git('show', `${BRANCH}~1:long_memory.md`)).toContain('in cents');
  expect(shop.git('show', `${BRANCH}:long_memory.md`)).not.toContain('in cents');
});

test('offline, the memory is saved locally, and goes out with the next sync', () => {
  const { clones, remote } = team();
  const [ana, ben] = clones;
  ana.note('Prices are in cents');
  syncInTurn(ana);
  renameSync(remote.path, `${remote.path}.away`);
  ana.note('Invoices are PDFs');
  expect(ana.cli(['sync'])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/from origin[\s\S]*Nothing is lost/),
  });
  expect(ana.git('show', `${BRANCH}:long_memory.md`)).toContain('Invoices are PDFs');

  renameSync(`${remote.path}.away`, remote.path);
  syncInTurn(ana, ben);
  expect(ben.texts()).toEqual(['Prices are in cents', 'Invoices are PDFs']);
});

test('a push that loses a race is merged and tried again, and capture goes on meanwhile', () => {
  const { clones, remote } = team();
  const [ana, ben] = clones;
  syncInTurn(ana, ben);
  ana.note('Prices are in cents');
  ben.note('Invoices are PDFs');
  const inClone = (clone, command) => `(cd '${clone.root}' && HOME='${clone.home}' node '${DIST}/cli.cjs' ${command})`;
  const meanwhile = `${inClone(ben, 'sync')} && ${inClone(ana, 'note Refunds take a week')}`;
  const once = join(ana.base, 'raced');
  script(
    ana,
    '../slow-receive',
    `[ -e '${once}' ] || { touch '${once}'; ${meanwhile}; } >&2 </dev/null\nexec git-receive-pack "$@"`,
  );
  ana.git('config', 'remote.origin.receivepack', ana.path('../slow-receive'));

  expect(ana.json('sync')).toMatchObject({ status: 'pushed', commit: remote.tip() });
  syncInTurn(ben);
  expect(ben.texts().sort()).toEqual(['Invoices are PDFs', 'Prices are in cents', 'Refunds take a week']);
});

test('a remote whose branch was deleted or rewound takes nothing away', () => {
  const { clones, remote } = team(['Ana']);
  const [ana] = clones;
  ana.note('Prices are in cents');
  syncInTurn(ana);
  type(ana, '- Typed by hand');
  syncInTurn(ana);
  for (const change of [
    [`refs/heads/${BRANCH}`, `${BRANCH}~1`],
    ['-d', `refs/heads/${BRANCH}`],
  ]) {
    remote.git('update-ref', ...change);
    expect(ana.json('sync').status).toBe('pushed');
    expect(remote.git('grep', '-h', '', BRANCH)).toMatch(/Prices are in cents[\s\S]*Typed by hand/);
  }
});

test('kill -9 after any git call or any write loses nothing', () => {
  const [ana, ben] = team().clones;
  const task = ana.note('Ship the export', '--section', 'pending');
  ana.note('Tabs are banned');
  syncInTurn(ana, ben);
  ben.carryover('close', task.id);
  ben.note('Invoices are PDFs');
  type(ben, '## Pinned\n- Never deploy on Friday');
  syncInTurn(ben);
  ana.note('Prices are in cents');
  edit(ana, LONG, /.*Tabs are banned.*\n/, '');
  ana.write(
    '../die.cjs',
    `let left = Number(process.env.STEPS);
    for (const [module, name, counts] of [
      [require('fs'), 'renameSync', (from, to) => /memory.(?:long_memory.md|.local.merged)$/.test(to)],
      [require('child_process'), 'spawnSync', (git, args) => /fast-import|push/.test(args.join(' '))],
    ]) {
      const original = module[name];
      module[name] = (...args) => {
        if (counts(...args) && left-- === 0) process.kill(process.pid, 'SIGKILL');
        return original(...args);
      };
    }`,
  );
  const places = ['.git', '.memory', '../origin.git'].map((name) => ana.path(name));
  for (const place of places) ana.run('cp', ['-a', place, `${place}.start`]);
  let steps = 0;
  for (let isKilled = true; isKilled; steps++) {
    for (const place of places) ana.run('sh', ['-c', 'rm -rf "$0" && cp -a "$0.start" "$0"', place]);
    const env = { STEPS: String(steps), NODE_OPTIONS: `--require ${ana.path('../die.cjs')}` };
    isKilled = ana.cli(['sync'], { env }).code === null;
    syncInTurn(ana);
    const pushed = ana.git('--git-dir', '../origin.git', 'show', `${BRANCH}:long_memory.md`);
    const facts = pushed.match(/(?<=^- (?:[\d-]+ )?)[A-Z][\w ]*\w/gm);
    expect(facts?.sort()).toEqual(['Invoices are PDFs', 'Never deploy on Friday', 'Prices are in cents']);
  }
  expect(steps).toBeGreaterThan(4);
  syncInTurn(ben);
  expect(sharedFiles(ana)).toEqual(sharedFiles(ben));
});

test('what cannot work says why', () => {
  const refusal = (clone, ...args) => {
    const { code, stderr } = clone.cli(['sync', ...args]);
    return `${code} ${stderr}`;
  };
  expect(refusal(project({ git: false }))).toMatch(/^1 .*needs a git repository/);
  const shop = project();
  expect(refusal(shop, 'orign')).toMatch(/^1 .*no remote called orign/);
  syncInTurn(shop);
  for (const name of ['one', 'two']) shop.git('remote', 'add', name, `../${name}.git`);
  expect(refusal(shop)).toMatch(/^2 .*several remotes.*\n.*one, two/);
});

test('locks that a killed git left on our refs are cleared, and no others', () => {
  const [ana] = team(['Ana']).clones;
  syncInTurn(ana, ana);
  const ours = ana.files('.git/refs').filter((name) => name.startsWith('carryover'));
  for (const name of [...ours, 'heads/main']) ana.write(`.git/refs/${name}.lock`, '');
  ana.note('Deploy from tags');
  expect(ana.json('sync')).toMatchObject({ status: 'pushed' });
  expect(ana.files('.git/refs').filter((name) => name.endsWith('.lock'))).toEqual(['heads/main.lock']);
});

test('a remote with its own pushurl needs its own yes, and takes a second sync', () => {
  const [ana] = team(['Ana']).clones;
  syncInTurn(ana);
  ana.git('init', '-q', '--bare', '../fork.git');
  ana.git('remote', 'set-url', '--push', 'origin', '../fork.git');
  expect(ana.json('sync').status).toBe('needs-yes');
  expect(ana.git('ls-remote', '../fork.git')).toBe('');
  syncInTurn(ana);
  ana.note('Refunds take a week');
  expect(ana.json('sync').status).toBe('pushed');
  expect(ana.git('--git-dir', '../fork.git', 'show', `${BRANCH}:long_memory.md`)).toContain('Refunds');
});

test('a turn that changes no fact leaves the files of facts unread, and a typed line is still found', () => {
  const [ana] = team(['Ana']).clones;
  ana.note('Prices are in cents');
  syncInTurn(ana);
  ana.session().turn('Add search', 'Search is in.').stop();
  const trace = `const fs = require('fs'), read = fs.readFileSync;
    fs.readFileSync = (...args) => (console.error(args[0]), read(...args));`;
  ana.write('../trace.cjs', trace);
  const { stdout, stderr } = ana.cli(['sync'], { env: { NODE_OPTIONS: `--require ${ana.path('../trace.cjs')}` } });
  expect(stdout).toContain('In step');
  expect(stderr).not.toMatch(/facts\.(?:md|jsonl)/);
  type(ana, '- Typed by hand');
  expect(ana.json('sync').changed).toContain('long_memory.md');
});

test('a partial clone connects a few times, and a later sync reads no day that has not changed', () => {
  const { clones, remote } = team(['Ana'], 'all');
  const [ana] = clones;
  for (let back = 1; back <= 60; back++) ana.write(`.memory/sessions/${daysAgo(back)}.md`, `## Done\n- Day ${back}\n`);
  syncInTurn(ana);
  remote.git('config', 'uploadpack.allowFilter', 'true');
  const ben = project({ author: 'Ben', git: false, init: false });
  ben.git('clone', '-q', '--filter=blob:none', `file://${remote.path}`, '.');
  ben.carryover('init', '--no-model');
  ben.carryover('config', 'sync.share', 'all');
  script(ben, '../count', `echo >>'${ben.path('../connections')}'\nexec git-upload-pack "$@"`);
  ben.git('config', 'remote.origin.uploadpack', ben.path('../count'));
  syncInTurn(ben);
  expect(ben.texts()).toHaveLength(60);
  expect(ben.read('../connections').length).toBeLessThan(4);

  ben.note('Refunds take a week');
  const trace = `const fs = require('fs'), read = fs.readFileSync;
    fs.readFileSync = (...args) => (console.error(args[0]), read(...args));`;
  ben.write('../trace.cjs', trace);
  const { stdout, stderr } = ben.cli(['sync'], { env: { NODE_OPTIONS: `--require ${ben.path('../trace.cjs')}` } });
  expect(stdout).toContain('Pushed');
  expect(new Set(stderr.match(/sessions.[\d-]+\.md/g))).toEqual(new Set([`sessions/${daysAgo(0)}.md`]));
});
