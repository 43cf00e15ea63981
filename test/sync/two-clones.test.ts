import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { daysAgo, today } from '../support/project.ts';
import { edit, LONG, saveHandoff, sharedFiles, syncInTurn, TODAY, team, type } from './team.ts';

const withDays = (clone) => sharedFiles(clone, /^(?:sessions|handoffs|long_memory|facts|criteria)/);

test('two clones log the same day and condense: no conflict, each item in its own section', () => {
  const { clones, remote } = team(['Ana', 'Ben'], 'all');
  const [ana, ben] = clones;
  const work = (clone, time, request, rule, left) =>
    clone
      .session({ at: `${today()}T${time}:00Z` })
      .turn(`From now on ${rule}`, 'Understood.')
      .turn(request, `That is in place.\n\nStill to do: ${left}`)
      .stop();
  work(ana, '00:20', 'Fix the cart total', 'keep prices in integer cents.', 'discount codes round down.');
  work(ben, '00:01', 'Add the invoice export', 'use pdfkit for invoices.', 'the footer lacks page numbers.');
  const own = [...ana.items(), ...ben.items()];
  syncInTurn(ana, ben, ana);

  expect(withDays(ana)).toEqual(withDays(ben));
  expect(ana.items()).toHaveLength(own.length);
  expect(ana.items()).toEqual(expect.arrayContaining(own));
  expect(ana.read(TODAY)).toMatch(
    /## Done\n[^#]*invoice export[^#]*cart total[^#]*## Decided\n.*pdfkit.*\n.*integer cents.*\n\n## Encountered\n\n## Pending\n.*footer.*\n.*discount.*\n$/,
  );
  expect(ana.briefing).toMatch(/from Ben.*pdfkit/);
  expect(ana.briefing).not.toContain('from Ana');
  expect(remote.history()).not.toMatch(/revision:|Recent work/);
  expect([ben, ana].map((clone) => clone.json('sync').status)).toEqual(['unchanged', 'unchanged']);
});

test('closes, replacements, hand edits, deletions and forgets travel, from both sides at once', () => {
  const { clones, remote } = team();
  const [ana, ben] = clones;
  const task = ana.note('Ship the export', '--section', 'pending');
  const npm = ana.note('Install with npm');
  const regret = ana.note('The codename is Heron');
  for (const text of ['Deploy on Mondays', 'Tabs are banned', 'Logs go to stdout']) ana.note(text);
  type(ana, '## Learned\n- The VPN drops at noon\n- Staging is slow');
  syncInTurn(ana, ben);

  ben.carryover('close', task.id);
  ben.note('Install with pnpm', '--replaces', npm.id);
  ben.carryover('forget', regret.id, '--yes');
  edit(ben, LONG, 'Mondays', 'Tuesdays');
  edit(ben, LONG, '- Staging is slow\n', '');
  edit(ben, LONG, /.*Logs go to stdout.*\n/, '');
  edit(ben, '.memory/criteria.md', /$/, '\nKeep every licence question.\n');
  edit(ana, LONG, /.*Tabs are banned.*\n/, '');
  type(ana, '## Glossary\nSKU means one sellable thing.');
  syncInTurn(ben, ana, ben);

  expect(sharedFiles(ana)).toEqual(sharedFiles(ben));
  expect(
    ana
      .items()
      .map(({ text, status }) => `${text}: ${status}`)
      .sort(),
  ).toEqual([
    'Deploy on Tuesdays: current',
    'Install with npm: replaced',
    'Install with pnpm: current',
    'Logs go to stdout: replaced',
    'Ship the export: closed',
    'Tabs are banned: replaced',
  ]);
  expect(ben.longMemory).toMatch(/- The VPN drops at noon\n[\s\S]*\n## Glossary\nSKU means/);
  expect(ana.read('.memory/criteria.md')).toContain('licence question');
  expect(ana.filesHolding('Heron')).toEqual([]);
  expect(remote.git('grep', '-h', '', 'carryover-memory')).not.toContain('Heron');
});

test("a teammate's typed line, rewording and handoff carry their name, and a new clone hears of them", () => {
  const { clones, clone } = team();
  const [ana, ben] = clones;
  ana.note('Deploy on Mondays');
  syncInTurn(ana, ben);
  edit(ben, LONG, 'Mondays', 'Tuesdays');
  type(ben, '- Tabs are banned');
  ben.write('.memory/handoffs/handoff-tax.md', '# Tax table\n\nThe rates are old.\n');
  syncInTurn(ben, ana, ben);
  for (const words of ['Tuesdays', 'Tabs are banned', 'tax']) {
    expect(ana.briefing.split('\n').find((line) => line.includes(words))).toContain('from Ben');
  }
  expect(ben.briefing).not.toMatch(/from (?:Ana|Ben)/);
  const cy = clone('Cy');
  expect(cy.carryover('init', '--no-model')).toContain('memory to fetch');
  expect(cy.json('sync').status).toBe('unchanged');
  expect(cy.carryover('init', '--no-model')).not.toContain('memory to fetch');
});

test('a file that is missing, or was begun again, deletes nothing', () => {
  const [ana, ben] = team(['Ana', 'Ben'], 'all').clones;
  ana.note('Prices are in cents');
  edit(ana, TODAY, '## Encountered\n', '## Encountered\n- Typed into the day\n');
  type(ana, '- Never deploy on Friday');
  saveHandoff(ana, 'The total is too low.');
  syncInTurn(ana, ben);

  for (const name of [TODAY, LONG, '.memory/handoffs', '.memory/.local/revisions'])
    rmSync(ben.path(name), { recursive: true });
  ben.note('Invoices are PDFs');
  syncInTurn(ben, ana);

  expect(withDays(ana)).toEqual(withDays(ben));
  expect(ana.texts().sort()).toEqual(['Invoices are PDFs', 'Prices are in cents', 'Typed into the day']);
  for (const text of ['in cents', 'on Friday']) expect(ana.longMemory).toContain(text);
  expect(ben.exists('.memory/handoffs/handoff-cart.md')).toBe(true);
});

test('the cap travels, and long memory ends within it and the same for everyone', () => {
  const [ana, ben] = team().clones;
  ana.carryover('config', 'longMemoryBytes', '500');
  for (const topic of ['billing', 'search', 'uploads']) {
    ana.note(`The ${topic} service keeps its own queue`);
    ben.note(`Alerts about ${topic} page whoever is on call`);
  }
  syncInTurn(ana, ben, ana);

  expect(ben.items()).toHaveLength(6);
  expect(Buffer.byteLength(ben.longMemory)).toBeLessThanOrEqual(500);
  expect(ben.longMemory).toMatch(/queue|on call/);
  expect(sharedFiles(ana)).toEqual(sharedFiles(ben));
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
  const { clones, remote } = team(['Ana', 'Ben'], 'all');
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

test('a file saved with CRLF and a BOM merges by item and keeps its encoding', () => {
  const [ana, ben] = team(['Ana', 'Ben'], 'all').clones;
  ana.note('Prices are in cents');
  syncInTurn(ana, ben);
  for (const name of [TODAY, LONG]) ben.write(name, `\ufeff${ben.read(name).replaceAll('\n', '\r\n')}`);
  expect(ben.json('sync').status).toBe('unchanged');
  ana.note('Les factures sont en PDF, 日本語も');
  syncInTurn(ana, ben);
  for (const name of [TODAY, LONG]) expect(ben.read(name)).toMatch(/^\ufeff---\r\n[\s\S]*日本語も.*\r\n/);
});

test("a teammate's rewording does not undo a close, a drop or a correction, whoever syncs first", () => {
  for (const first of [0, 1]) {
    const { clones } = team();
    const [ana, ben] = clones;
    const ids = [['Renew cert', '--section', 'pending'], ['TTL is 60'], ['Port is 3000']].map(
      (note) => ana.json('note', ...note).id,
    );
    syncInTurn(ana, ben);
    ana.carryover('close', ids[0]);
    ana.carryover('drop', ids[1]);
    ana.note('Port is 4000', '--replaces', ids[2]);
    edit(ben, LONG, /(?=Renew|TTL|Port)/g, 'Mind: ');
    syncInTurn(clones[first], clones[1 - first], clones[first]);
    for (const clone of clones) expect(clone.read(LONG).match(/^- .*/gm)).toEqual([expect.stringContaining('4000')]);
    expect(ben.carryover('log')).toContain('Mind: Port is 3000');
  }
});

test('with no common version, a fact that was dropped here ends even if the branch already has its ledger line', () => {
  const { clones } = team();
  const [ana, ben] = clones;
  const { id } = ana.json('note', 'Cherries are square');
  syncInTurn(ana, ben);
  ben.carryover('drop', id);
  // As when version 0.1 pushes its ledger beside a page that it cannot read.
  ana.write('.memory/ledger.jsonl', ben.read('.memory/ledger.jsonl'));
  syncInTurn(ana);
  rmSync(ben.path('.memory/.local/merged'));
  syncInTurn(ben, ana);
  for (const clone of clones) expect(clone.read(LONG)).not.toContain('Cherries');
});
