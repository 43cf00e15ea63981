import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { daysAgo, today } from '../support/project.ts';
import { edit, saveHandoff, sharedFiles, syncInTurn, TODAY, team } from './team.ts';

const LONG = '.memory/long_memory.md';

test('two clones log the same day and condense: no conflict, each item in its own section', () => {
  const { clones, remote } = team();
  const [ana, ben] = clones;
  const work = (clone, time, request, decision, left) =>
    clone
      .session({ at: `${today()}T${time}:00Z` })
      .user(request)
      .edit('src/cart.ts')
      .reply(`That is in place.\n\nStill to do: ${left}`)
      .turn(decision, 'Understood.')
      .stop();
  work(ana, '00:20', 'Fix the cart total', "Let's keep prices in integer cents.", 'discount codes round down.');
  work(ben, '00:01', 'Add the invoice export', "Let's use pdfkit for invoices.", 'the footer lacks page numbers.');
  const own = [...ana.items(), ...ben.items()];
  syncInTurn(ana, ben, ana);

  expect(sharedFiles(ana)).toEqual(sharedFiles(ben));
  expect(ana.items()).toHaveLength(own.length);
  expect(ana.items()).toEqual(expect.arrayContaining(own));
  expect(ana.read(TODAY)).toMatch(
    /## Done\n.*invoice export[^#]*cart total[^#]*## Decided\n.*pdfkit.*\n.*integer cents.*\n\n## Encountered\n\n## Pending\n.*footer.*\n.*discount.*\n$/,
  );
  for (const fact of ['pdfkit', 'integer cents']) expect(ana.longMemory).toContain(fact);
  const tip = remote.tip();
  expect([ben, ana].map((clone) => clone.json('sync').status)).toEqual(['unchanged', 'unchanged']);
  expect(remote.tip()).toBe(tip);

  expect(ana.briefing).toMatch(/\[from Ben\] .*footer/);
  expect(ben.briefing).toMatch(/\[from Ana\] .*discount codes/);
  expect(ana.briefing).not.toContain('from Ana');
});

test('closes, replacements, hand edits, deletions and forgets travel, from both sides at once', () => {
  const { clones, remote } = team();
  const [ana, ben] = clones;
  const task = ana.note('Ship the export', '--section', 'pending');
  const npm = ana.note('Install with npm');
  const regret = ana.note('The codename is Heron');
  for (const text of ['Deploy on Mondays', 'Tabs are banned', 'Logs go to stdout']) ana.note(text);
  edit(ana, LONG, '## Learned\n', '## Learned\n- The VPN drops at noon\n- Staging is slow\n');
  syncInTurn(ana, ben);

  ben.carryover('close', task.id);
  ben.note('Install with pnpm', '--replaces', npm.id);
  ben.carryover('forget', regret.id, '--yes');
  edit(ben, TODAY, 'Mondays', 'Tuesdays');
  edit(ben, LONG, '- Staging is slow\n', '');
  edit(ben, LONG, /.*Logs go to stdout.*\n/, '');
  edit(ben, '.memory/criteria.md', /$/, '\nKeep every licence question.\n');
  edit(ana, TODAY, /.*Tabs are banned.*\n/, '');
  edit(ana, TODAY, 'Ship the export', 'Ship the CSV export');
  edit(ana, TODAY, /$/, '\n## Standup\nWe met at ten.\n');
  edit(ana, LONG, /$/, '\n## Glossary\nSKU means one sellable thing.\n');
  syncInTurn(ben, ana, ben);

  expect(sharedFiles(ana)).toEqual(sharedFiles(ben));
  expect(ana.items().map(({ text, status }) => `${text}: ${status}`)).toEqual([
    'Install with npm: replaced',
    'Deploy on Tuesdays: current',
    'Logs go to stdout: current',
    'Install with pnpm: current',
    'Ship the CSV export: closed',
  ]);
  expect(ben.read(TODAY)).toContain('\n\n## Standup\nWe met at ten.\n');
  expect(ben.longMemory).toMatch(/- The VPN drops at noon\n[\s\S]*\n## Glossary\nSKU means/);
  expect(ana.longMemory).not.toMatch(/Staging|stdout|Tabs|with npm|export/);
  expect(ana.read('.memory/criteria.md')).toContain('licence question');
  expect(ana.filesHolding('Heron')).toEqual([]);
  expect(remote.git('grep', '-h', '', 'carryover-memory')).not.toContain('Heron');
});

test('a file that is missing, or was begun again, deletes nothing', () => {
  const [ana, ben] = team().clones;
  ana.note('Prices are in cents');
  edit(ana, TODAY, '## Encountered\n', '## Encountered\n- Typed into the day\n');
  edit(ana, LONG, '## Pinned\n', '## Pinned\n- Never deploy on Friday\n');
  saveHandoff(ana, 'The total is too low.');
  syncInTurn(ana, ben);

  for (const name of [TODAY, LONG, '.memory/handoffs']) rmSync(ben.path(name), { recursive: true });
  ben.note('Invoices are PDFs');
  syncInTurn(ben, ana);

  expect(sharedFiles(ana)).toEqual(sharedFiles(ben));
  expect(ana.texts().sort()).toEqual(['Invoices are PDFs', 'Prices are in cents', 'Typed into the day']);
  expect(ana.longMemory).toContain('- Never deploy on Friday\n');
  expect(ben.exists('.memory/handoffs/handoff-cart.md')).toBe(true);
});

test('the cap travels, and long memory ends within it and the same for everyone', () => {
  const { clones, clone } = team();
  const [ana, ben] = clones;
  ana.carryover('config', 'longMemoryBytes', '700');
  for (const topic of ['billing', 'search', 'uploads']) {
    ana.note(`The ${topic} service keeps its own queue`);
    ben.note(`Alerts about ${topic} page whoever is on call`);
  }
  syncInTurn(ana, ben, ana);
  const cy = clone('Cy');
  expect(cy.json('sync').status).toBe('unchanged');

  expect(cy.items()).toHaveLength(6);
  expect(Buffer.byteLength(cy.longMemory)).toBeLessThanOrEqual(700);
  expect(cy.longMemory).toMatch(/queue|on call/);
  for (const other of clones) expect(sharedFiles(other)).toEqual(sharedFiles(cy));
});

test('two revisions of a handoff are both kept and flagged; a change of status is no revision', () => {
  const [ana, ben] = team().clones;
  saveHandoff(ana, 'The total is too low.');
  syncInTurn(ana, ben);
  saveHandoff(ana, 'Only bundles are affected.', '--reason', 'narrowed down');
  ben.carryover('handoff', 'start', 'cart');
  syncInTurn(ana, ben, ana);
  expect(ana.carryover('handoff', 'show', 'cart')).toMatch(/IN PROGRESS[\s\S]*Only bundles/);
  expect(ana.files('.memory/handoffs').filter((name) => name.includes('rival'))).toEqual([]);

  saveHandoff(ana, 'It is the tax table.', '--reason', 'new lead');
  saveHandoff(ben, 'It is the currency.', '--reason', 'other lead');
  syncInTurn(ana, ben, ana);
  expect(sharedFiles(ana)).toEqual(sharedFiles(ben));
  expect(ana.read('.memory/handoffs/handoff-cart.md')).toContain('It is the currency.');
  const [rival] = ana.json('handoff', 'list')[0].rivals;
  expect(ana.read(rival)).toContain('It is the tax table.');

  saveHandoff(ana, 'It is both.', '--reason', 'settled');
  syncInTurn(ana, ben);
  expect(ben.json('handoff', 'list')[0].rivals).toEqual([]);
});

test("one clone's pause and pruning leave the other's capture and days alone", () => {
  const { clones, remote } = team();
  const [ana, ben] = clones;
  const oldDay = `.memory/sessions/${daysAgo(40)}.md`;
  ana
    .session({ at: `${daysAgo(40)}T10:00:00Z` })
    .turn('Explain how the checkout flow works', 'It has three steps.')
    .stop();
  syncInTurn(ana, ben);
  ben.carryover('config', 'retentionDays', '10');
  ben.carryover('worker', 'upkeep');
  ben.carryover('pause');
  syncInTurn(ben, ana, ben);

  expect([ana.exists(oldDay), ben.exists(oldDay)]).toEqual([true, false]);
  expect(ana.json('config', 'retentionDays')).toBe(0);
  expect(remote.history()).not.toMatch(/paused|pruned|retentionDays/);
  expect(ben.read('.memory/ledger.jsonl')).toMatch(/paused/);
});

test('what pruning carries forward is not doubled for the others, and closes both ways', () => {
  const [ana, ben] = team().clones;
  const oldDay = `.memory/sessions/${daysAgo(12)}.md`;
  ana.write(oldDay, '## Decided\n- Prices are in cents\n\n## Pending\n- [ ] Ship the export\n- [ ] Fix the footer\n');
  syncInTurn(ana, ben);
  const prune = (days) => {
    ben.carryover('config', 'retentionDays', days);
    ben.carryover('worker', 'upkeep');
  };
  const close = (clone, words) => clone.carryover('close', clone.items().find(({ text }) => text.includes(words)).id);
  prune('10');
  close(ben, 'export');
  syncInTurn(ben, ana);
  close(ana, 'footer');
  syncInTurn(ana, ben);
  expect(ben.items('pending').map(({ status }) => status)).toEqual(['closed', 'closed']);
  prune('9');
  syncInTurn(ben, ana);

  expect(ana.files('.memory/sessions')).toEqual([`${daysAgo(12)}.md`]);
  expect(ana.read(oldDay)).toMatch(/in cents[\s\S]*\[x\] Ship the export\n- \[x\] Fix the footer/);
  expect(ben.texts()).toEqual([`(from ${daysAgo(12)}) Prices are in cents`]);
});

test('a file saved with CRLF and a BOM merges by item and keeps its encoding', () => {
  const [ana, ben] = team().clones;
  ana.note('Prices are in cents');
  syncInTurn(ana, ben);
  ben.write(TODAY, `\ufeff${ben.read(TODAY).replaceAll('\n', '\r\n')}`);
  expect(ben.json('sync').status).toBe('unchanged');
  ana.note('Les factures sont en PDF, 日本語も');
  syncInTurn(ana, ben);
  expect(ben.read(TODAY)).toBe(`\ufeff${ana.read(TODAY).replaceAll('\n', '\r\n')}`);
});

test('rewording what pruning has carried forward rewords its original', () => {
  const [ana, ben] = team().clones;
  ana
    .session({ at: `${daysAgo(40)}T10:00:00Z` })
    .turn('Use Postgres because we need JSONB.', 'It is set up.')
    .stop();
  syncInTurn(ana, ben);
  ben.carryover('config', 'retentionDays', '10');
  ben.carryover('worker', 'upkeep');
  edit(ben, `.memory/sessions/${daysAgo(10)}.md`, 'JSONB', 'JSONB and PostGIS');
  syncInTurn(ben, ana);
  expect(ana.texts('decided')).toEqual(['Use Postgres because we need JSONB and PostGIS.']);
});

test('two rewordings of a line that has no hash are both kept', () => {
  const [ana, ben] = team().clones;
  ana.write(TODAY, '## Decided\n- 08:00 Use Mongo. <!-- id=aaaaaaaaaa.1111 by=user -->\n');
  syncInTurn(ana, ben);
  edit(ana, TODAY, 'Mongo', 'Dynamo');
  edit(ben, TODAY, 'Mongo', 'Couch');
  syncInTurn(ana, ben, ana);
  expect(ana.texts().sort()).toEqual(['Use Couch.', 'Use Dynamo.']);
});
