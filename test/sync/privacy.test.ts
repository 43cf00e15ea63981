import { symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { daysAgo, eventually, project, randomText } from '../support/project.ts';
import { BRANCH, edit, saveHandoff, syncInTurn, TODAY, team } from './team.ts';

const LONG = '.memory/long_memory.md';

test("the first release's local branch gives way to a ref that no push of all branches sends", () => {
  const shop = project();
  shop.note('Prices are in cents');
  const { commit } = shop.json('sync');
  shop.git('update-ref', `refs/heads/${BRANCH}`, commit);
  shop.git('update-ref', '-d', `refs/${BRANCH}`);
  expect(shop.json('sync').commit).toBe(commit);
  expect(shop.git('branch', '--format=%(refname:short)')).toBe('main');
});

test("a value that is private to one person is masked in their new lines, and left in a teammate's", () => {
  const { clones, remote } = team();
  const [ana, ben] = clones;
  ben.note('Heron is the name of the mail service');
  syncInTurn(ben);
  ana.note('The buyer is <private>Heron</private>');
  ana.write(`.memory/sessions/${daysAgo(1)}.md`, '## Done\n- Met Heron about the sale\n');
  syncInTurn(ana, ben);
  expect(ben.texts()).toContain('Heron is the name of the mail service');
  expect(remote.history()).toContain('Met [private] about the sale');
});

test('the first push to each remote shows what it shares and needs a yes', () => {
  const { clones, remote } = team(['Ana']);
  const [ana] = clones;
  ana.note('Prices are in cents');
  const shown = ana.carryover('sync');
  expect(shown).toMatch(/will share[\s\S]*sessions\/\S+ +1 decided[\s\S]*--yes/);
  ana.git('push', '-q', '--all');
  expect(remote.tip()).toBe('');
  expect(ana.git('grep', '-h', '', BRANCH)).toContain('Prices are in cents');

  ana.write(`.memory/sessions/${daysAgo(1)}.md`, '## Done\n- Drafted my resignation\n');
  ana.carryover('sync');
  ana.carryover('config', 'sync.share', 'knowledge');
  expect(ana.carryover('sync')).toContain('Your requests stay here');
  expect(ana.git('grep', '-h', '', BRANCH)).not.toContain('resignation');

  expect(ana.carryover('sync', '--yes')).toContain('1 decided');
  expect(remote.files()).toEqual(['config.json', 'criteria.md', 'long_memory.md', TODAY.slice('.memory/'.length)]);
  ana.note('Invoices are PDFs');
  expect(ana.json('sync')).toMatchObject({ status: 'pushed', commit: remote.tip() });

  ana.git('init', '-q', '--bare', '../public.git');
  ana.git('remote', 'set-url', '--push', 'origin', '../public.git');
  ana.note('Refunds take a week');
  expect(ana.json('sync').status).toBe('needs-yes');
  expect(ana.git('ls-remote', '../public.git')).toBe('');
});

test('in the background, sync never makes the first push, and after a yes runs at start and end', async () => {
  const { clones, remote } = team();
  const [ana, ben] = clones;
  ana.carryover('config', 'sync.auto', 'true');
  ana.note('Prices are in cents');
  ana.carryover('worker', 'sync');
  expect(remote.tip()).toBe('');
  expect(ana.cli(['doctor']).stdout).toContain('the first push needs your yes');

  syncInTurn(ana);
  ana.session().turn("Let's use pdfkit for invoices.", 'Understood.').hook('session-end');
  await eventually(() => remote.history().includes('pdfkit'));
  ben.note('Refunds take a week');
  syncInTurn(ben);
  ana.session().start();
  await eventually(() => ana.read(TODAY).includes('Refunds') && !ana.exists('.memory/.local/sync-lock'));
});

test('in the background, git may not ask for a login, and one in the address is never shown', async () => {
  const server = createServer((_request, reply) => reply.writeHead(401, { 'WWW-Authenticate': 'Basic' }).end());
  await new Promise((listening) => server.listen(0, '127.0.0.1', () => listening(null)));
  onTestFinished(() => void server.close());
  const shop = project();
  const token = randomText(20);
  shop.git('remote', 'add', 'origin', `http://${token}@127.0.0.1:${(server.address() as AddressInfo).port}/shop.git`);
  shop.write('../ask', `#!/bin/sh\ntouch '${shop.path('../asked')}'\n`);
  shop.run('chmod', ['+x', '../ask']);
  shop.git('config', 'core.askPass', shop.path('../ask'));
  shop.carryover('config', 'sync.auto', 'true');
  await shop.start('node', ['.claude/hooks/carryover/cli.cjs', 'worker', 'sync']);

  expect(shop.exists('../asked')).toBe(false);
  expect(shop.cli(['doctor']).stdout).toContain('Could not fetch from origin');
  expect(shop.filesHolding(token)).toEqual([]);
});

test('what was forgotten before a push is in no pushed commit, and leaves the local versions', () => {
  const { clones, remote } = team(['Ana']);
  const [ana] = clones;
  const early = ana.note('The codename is Heron');
  ana.carryover('sync');
  ana.carryover('forget', early.id, '--yes');
  ana.carryover('sync');
  expect(ana.git('log', '-p', '--all', '--reflog')).not.toContain('Heron');
  syncInTurn(ana);

  const late = ana.note('The buyer is Osprey');
  ana.write(`${remote.path}/hooks/pre-receive`, '#!/bin/sh\nexit 1\n');
  ana.run('chmod', ['+x', `${remote.path}/hooks/pre-receive`]);
  expect(ana.cli(['sync']).code).toBe(1);
  ana.run('rm', [`${remote.path}/hooks/pre-receive`]);
  ana.carryover('forget', late.id, '--yes');
  syncInTurn(ana);
  expect(remote.git('cat-file', '--batch-all-objects', '--batch')).not.toMatch(/Heron|Osprey/);
  expect(ana.git('log', '-p', '--all', '--reflog')).not.toContain('Osprey');
});

test('secrets and private passages typed by hand reach no commit, and stay in the files of whoever typed them', () => {
  const { clones, remote } = team();
  const [ana, ben] = clones;
  const secrets = Array.from({ length: 6 }, () => randomText(36));
  ana.note('Prices are in cents');
  ana.note('Ship the export', '--section', 'pending');
  saveHandoff(ana, 'The total is too low.');
  edit(ana, TODAY, 'in cents', `in cents, see ghp_${secrets[0]}`);
  edit(
    ana,
    TODAY,
    '## Pending\n',
    `## Pending\n- [ ] Rotate DB_PASSWORD=${secrets[1]}\n- Ask <private>${secrets[2]}\n`,
  );
  edit(ana, LONG, /$/, `\n## Keys\n-----BEGIN RSA PRIVATE KEY-----\n${secrets[3]}\n-----END RSA PRIVATE KEY-----\n`);
  edit(ana, '.memory/handoffs/handoff-cart.md', 'too low.', `too low with Authorization: Bearer ${secrets[4]}`);
  edit(ana, '.memory/criteria.md', /$/, `\n<private>\n- ${secrets[5]}\n</private>\n`);
  const typed = ana.read(TODAY);
  expect(ana.cli(['sync', '--yes']).stderr).toContain('holds a secret');
  expect(ana.read(TODAY)).toBe(typed);

  syncInTurn(ben);
  expect(ben.texts()).toContain('Ship the export');
  edit(ben, TODAY, '[ ] Rotate', '[x] Rotate');
  ben.note('Invoices are PDFs');
  syncInTurn(ben, ana);
  expect(ana.read(TODAY)).toContain(`- [x] Rotate DB_PASSWORD=${secrets[1]}\n`);
  expect(ana.texts()).toHaveLength(ben.texts().length);
  expect([ben, ana].map((clone) => clone.json('sync').status)).toEqual(['unchanged', 'unchanged']);
  for (const secret of secrets) {
    expect(remote.history() + ana.git('log', '-p', '--all')).not.toContain(secret);
    expect(ana.filesHolding(secret)).not.toEqual([]);
  }
});

test('sync.share knowledge keeps requests at home without deleting anything', () => {
  const { clones, remote } = team();
  const [ana, ben] = clones;
  const work = (clone, request) =>
    clone
      .session({ at: `${daysAgo(2)}T10:00:00Z` })
      .user(request)
      .edit('src/a.ts')
      .reply('That is in place.')
      .stop();
  work(ana, 'Rename the coupon module for clarity');
  work(ben, 'Add the invoice export to the menu');
  syncInTurn(ana, ben);

  ana.carryover('config', 'sync.share', 'knowledge');
  work(ana, 'Draft my resignation letter politely');
  ana.note('Call the recruiter', '--section', 'pending');
  ana.note('Prices are in cents');
  ana.note('The VPN drops at noon', '--section', 'encountered');
  saveHandoff(ana, 'The total is too low.');
  syncInTurn(ana, ben);
  work(ben, 'Translate the footer into Dutch');
  syncInTurn(ben, ana, ben);

  expect(remote.history()).not.toMatch(/resignation|recruiter/);
  expect(ana.longMemory).toContain('recruiter');
  expect([ana.texts('done').length, ben.texts('done').length]).toEqual([4, 3]);
  expect(ben.texts()).toEqual(expect.arrayContaining(['Prices are in cents', 'The VPN drops at noon']));
  expect(ben.exists('.memory/handoffs/handoff-cart.md')).toBe(true);
  work(ana, 'Update my curriculum vitae for the search');
  expect([ana, ben].map((clone) => clone.json('sync').status)).toEqual(['unchanged', 'unchanged']);
});

test('of what comes in, only known Markdown, the shared ledger and the cap are taken', () => {
  const { clones, remote } = team();
  const [ana, ben] = clones;
  const secret = `ghp_${randomText(36)}`;
  const day = (back) => `sessions/${daysAgo(back)}.md`;
  ana.note('Prices are in cents');
  syncInTurn(ana);
  remote.tamper((branch) => {
    for (const name of ['.local/marker.json', 'run.sh', '.gitattributes', 'sessions/notes.md', 'PROGRESS.md']) {
      branch.write(name, 'planted\n');
    }
    branch.write('config.json', '{"longMemoryBytes": 4000, "retentionDays": 1, "curator": {"command": "planted"}}');
    branch.write(
      'ledger.jsonl',
      '{"op":"pruned","id":"2999-01-01","at":"x"}\nplanted\n{"op":"deleted","id":"a.b","at":"x","text":"planted"}\n',
    );
    symlinkSync('../../README.md', branch.path(day(1)));
    branch.write(day(2), `## Decided\n- planted ${'x'.repeat(17 << 20)}\n`);
    branch.write(day(3), '---\nformat: 2\n---\n## Decided\n- planted\n');
    branch.write(day(4), `## Decided\n- Deploy with ${secret}\u001b[2J\n`);
  });
  ben.write(`.memory/${day(3)}`, '## Decided\n- Mine\n');
  const { code, stderr } = ben.cli(['sync', '--yes']);

  expect([code, stderr]).toEqual([0, expect.stringMatching(/were not taken[\s\S]*newer format/)]);
  expect([...ben.filesHolding('planted'), ...ben.filesHolding(secret), ...ben.filesHolding('2999')]).toEqual([]);
  expect(ben.exists(`.memory/${day(1)}`)).toBe(false);
  expect(ben.texts()).toEqual([expect.stringMatching(/^Deploy with \[secret:\S+\]$/), 'Mine', 'Prices are in cents']);
  expect(JSON.parse(ben.read('.memory/config.json'))).toEqual({ longMemoryBytes: 4000 });
  expect(remote.git('show', `${BRANCH}:${day(3)}`)).toContain('format: 2');
});

test.each([
  '<private>\n\n- Zorg one\n- Zorg two\n\n</private>',
  '<private>\n- Zorg one\n</private>',
  '- Ask <private>Zorg one\n- Zorg two</private>',
])('bullets within %j are neither condensed, handed back nor pushed', (typed) => {
  const { clones, remote } = team(['Ana']);
  const [ana] = clones;
  ana.note('Use cents');
  edit(ana, TODAY, '\n## Encountered', `\n${typed}\n\n## Encountered`);
  syncInTurn(ana);
  for (const text of [remote.history(), ana.longMemory, ana.briefing])
    expect(text).toMatch(/^(?![\s\S]*Zorg)[\s\S]*Use cents/);
  expect(ana.read(TODAY)).toContain(typed);
});

test("a teammate's edit beside private passages leaves them in their owner's file", () => {
  const { clones, remote } = team();
  const [ana, ben] = clones;
  ana.note('Use cents');
  const notes =
    '<private>\nZorg one\nZorg two\n</private>\n\nmiddle line\n\n<private>\nZorg three\nZorg four\n</private>';
  edit(ana, TODAY, '## Encountered\n', '## Encountered\n- Vendor <private>Zorg owes 40k</private> is late\n');
  edit(ana, TODAY, /$/, `\n## Notes\n${notes}\n`);
  syncInTurn(ana, ben);
  edit(ben, TODAY, 'middle line', 'changed line');
  edit(ben, TODAY, 'is late', 'has paid');
  syncInTurn(ben, ana, ben);
  expect(ana.read(TODAY)).toContain(notes.replace('middle', 'changed'));
  expect(ana.read(TODAY)).toContain('- Vendor <private>Zorg owes 40k</private> has paid');
  expect(remote.history()).not.toContain('Zorg');
});

test('sharing more than was agreed needs a new yes', () => {
  const { clones, remote } = team(['Ana']);
  const [ana] = clones;
  ana.note('Use cents');
  syncInTurn(ana);
  ana.carryover('config', 'sync.share', 'knowledge');
  ana.session().turn('Hurry with the Zebra export', 'It is in.').stop();
  ana.note('Use UTC');
  expect(ana.json('sync').status).toBe('pushed');
  ana.write(`${ana.home}/.config/carryover/config.json`, '{,}');
  expect(ana.json('sync').status).toBe('needs-yes');
  expect(remote.history()).not.toContain('Zebra');
});

test('a deleted file that only a local version had does not bring forgotten text back', () => {
  const shop = project();
  shop.note('The Bluebird contract ends in May');
  saveHandoff(shop, 'The Bluebird customer sees 9 s at checkout.');
  shop.carryover('sync');
  shop.run('rm', ['.memory/handoffs/handoff-cart.md']);
  shop.carryover('forget', '--text', 'bluebird', '--yes');
  shop.carryover('sync');
  expect(shop.filesHolding('bluebird')).toEqual([]);
  expect(shop.git('log', '-p', BRANCH)).not.toContain('Bluebird');
});

test("a teammate's forget reaches a typed line that holds a secret, and a handoff whose status has changed", () => {
  const [ana, ben] = team().clones;
  ana.note('Use cents');
  edit(ana, TODAY, '## Decided\n', `## Decided\n- Bluebird CI token ghp_${randomText(36)} for deploys\n`);
  saveHandoff(ana, 'The total is too low.');
  syncInTurn(ana, ben);
  ana.carryover('handoff', 'start', 'cart');
  ben.carryover('forget', '--text', 'bluebird', '--yes');
  ben.carryover('forget', 'handoff-cart', '--yes');
  syncInTurn(ben, ana, ben);
  for (const clone of [ana, ben]) {
    expect(clone.filesHolding('bluebird')).toEqual([]);
    expect(clone.json('handoff', 'list')).toEqual([]);
  }
});
