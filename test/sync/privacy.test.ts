import { symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { daysAgo, eventually, project, randomText } from '../support/project.ts';
import { BRANCH, edit, LONG, saveHandoff, syncInTurn, TODAY, team, type } from './team.ts';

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
  type(ana, '- Met Heron about the sale');
  syncInTurn(ana, ben);
  expect(ben.texts()).toContain('Heron is the name of the mail service');
  expect(remote.history()).toContain('Met [private] about the sale');
});

test('a first sync shows the facts and handoffs that it would share, needs a yes, and shares nothing else', () => {
  const { clones, remote } = team(['Ana']);
  const [ana] = clones;
  ana.session().turn('Zorg is hopeless, so keep prices in cents', 'Done.').stop();
  ana.note('Prices are in cents');
  ana.note('In all my projects, use short subjects', '--scope', 'user');
  edit(ana, '.memory/facts.jsonl', /\}$/m, ',"quote":"Zorg is hopeless"}');
  saveHandoff(ana, 'The total is too low.');
  expect(ana.carryover('sync')).toMatch(/will share[\s\S]*Prices are in cents\n[\s\S]*total is too low[\s\S]*--yes/);
  ana.git('push', '-q', '--all');
  expect(remote.tip()).toBe('');

  expect(ana.carryover('sync', '--yes')).toContain('Prices are in cents');
  expect(remote.files()).toEqual([
    'config.json',
    'facts.jsonl',
    'facts.md',
    'handoffs/handoff-cart.md',
    'long_memory.md',
  ]);
  ana.note('Invoices are PDFs');
  expect(ana.json('sync')).toMatchObject({ status: 'pushed', commit: remote.tip() });
  ana.session().turn('Tell Zorg nothing', 'Understood.').stop();
  expect(ana.json('sync').status).toBe('unchanged');
  expect(ana.read('.memory/facts.jsonl')).toContain('Zorg');

  ana.carryover('config', 'sync.share', 'all');
  expect(ana.carryover('sync')).toMatch(/1 daily file[\s\S]*Nothing was pushed/);
  expect(remote.history()).not.toMatch(/Zorg|short subjects/);
  syncInTurn(ana);
  expect(remote.history()).toMatch(/"quote":"Zorg[\s\S]*Tell Zorg/);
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
  ana.session().turn('Always use pdfkit for invoices.', 'Understood.').hook('session-end');
  await eventually(() => remote.history().includes('pdfkit'));
  ben.note('Refunds take a week');
  syncInTurn(ben);
  ana.session().start();
  await eventually(() => ana.longMemory.includes('Refunds') && !ana.exists('.memory/.local/sync-lock'));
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
  const { clones, remote } = team(['Ana', 'Ben'], 'all');
  const [ana, ben] = clones;
  const secrets = Array.from({ length: 6 }, () => randomText(36));
  ana.note('Prices are in cents');
  ana.note('Ship the export', '--section', 'pending');
  saveHandoff(ana, 'The total is too low.');
  edit(ana, LONG, 'in cents', `in cents, see ghp_${secrets[0]}`);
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
  syncInTurn(ana);
  expect(ana.read(TODAY)).toBe(typed);

  syncInTurn(ben);
  expect(ben.texts()).toContain('Ship the export');
  ben.note('Invoices are PDFs');
  syncInTurn(ben, ana);
  expect(ana.read(TODAY)).toContain(`- [ ] Rotate DB_PASSWORD=${secrets[1]}\n`);
  expect(ana.texts()).toHaveLength(ben.texts().length);
  expect([ben, ana].map((clone) => clone.json('sync').status)).toEqual(['unchanged', 'unchanged']);
  for (const secret of secrets) {
    expect(remote.history() + ana.git('log', '-p', '--all')).not.toContain(secret);
    expect(ana.filesHolding(secret)).not.toEqual([]);
  }
});

test('going back to knowledge keeps new requests at home, deletes nothing, and takes back the yes to all', () => {
  const { clones, remote } = team(['Ana', 'Ben'], 'all');
  const [ana, ben] = clones;
  const work = (clone, request) => clone.session().turn(request, 'That is in place.').stop();
  work(ana, 'Rename the coupon module');
  syncInTurn(ana);
  ana.carryover('config', 'sync.share', 'knowledge');
  work(ana, 'Draft my resignation letter');
  work(ben, 'Translate the footer');
  ana.note('Prices are in cents');
  syncInTurn(ben);
  expect(ana.json('sync').status).toBe('pushed');
  syncInTurn(ben);
  expect([ana.texts('done').length, ben.texts('done').length]).toEqual([3, 2]);
  ana.carryover('config', 'sync.share', 'all');
  expect(ana.json('sync').status).toBe('needs-yes');
  expect(remote.history()).not.toContain('resignation');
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
    branch.write(day(4), `## Decided\n- Deploy with ${secret}\u001b[2J\n`);
  });
  syncInTurn(ben);

  expect([...ben.filesHolding('planted'), ...ben.filesHolding(secret), ...ben.filesHolding('2999')]).toEqual([]);
  expect(ben.exists(`.memory/${day(1)}`)).toBe(false);
  expect(ben.texts()).toEqual([expect.stringMatching(/^Deploy with \[secret:\S+\]$/), 'Prices are in cents']);
  expect(JSON.parse(ben.read('.memory/config.json'))).toEqual({ longMemoryBytes: 4000 });

  remote.tamper((branch) => branch.write(day(3), '---\nformat: 3\n---\n## Decided\n- planted\n'));
  expect(ben.cli(['sync'])).toMatchObject({ code: 1, stderr: expect.stringContaining('newer format') });
  expect(ben.filesHolding('planted')).toEqual([]);
});

test("private passages are not pushed, and a teammate's edit beside them leaves them in their owner's file", () => {
  const { clones, remote } = team();
  const [ana, ben] = clones;
  ana.note('Use cents');
  const passages = [
    '- Ask <private>Zorg one\n- Zorg two</private>',
    '<private>\n\n- Zorg three\n\n## Zorg four\n</private>',
    '<private>Zorg owes 40k</private>',
  ];
  type(ana, `${passages[0]}\n\n## Notes\n${passages[1]}\n- Middle line\n- Vendor ${passages[2]} is late`);
  syncInTurn(ana, ben);
  edit(ben, LONG, 'Middle line', 'Changed line');
  edit(ben, LONG, 'is late', 'has paid');
  syncInTurn(ben, ana, ana, ben);
  for (const text of [...passages, 'Changed line', 'has paid']) expect(ana.longMemory).toContain(text);
  expect(remote.history()).not.toContain('Zorg');
  expect(ana.json('sync').status).toBe('unchanged');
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
  type(ana, `- Bluebird CI token ghp_${randomText(36)} for deploys`);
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

test('Recent work stays at home under any heading', () => {
  const { clones, remote } = team(['Ana']);
  const [ana] = clones;
  ana.session().turn('Plan the layoffs', 'Planned.').stop();
  ana.note('Prices are in cents');
  edit(ana, LONG, '## Recent work', '## Recent sessions');
  syncInTurn(ana);
  expect(remote.history()).toContain('Prices are in cents');
  expect(remote.history()).not.toContain('layoffs');
});
