import { expect, test } from 'vitest';
import { project } from '../support/project.ts';
import { edit, LONG, saveHandoff, TODAY, team } from './team.ts';

/** Two branches that log the same day, one of them also closing what both had. */
function diverged(shop) {
  const task = shop.note('Ship the export', '--section', 'pending');
  shop.commit('Track the memory');
  shop.git('switch', '-qc', 'side');
  shop.note('Wrote the exporter', '--section', 'done');
  shop.note('Invoices are rendered as PDF files by the billing service');
  shop.carryover('close', task.id);
  shop.commit('Side');
  shop.git('switch', '-q', 'main');
  shop.note('Fixed the cart', '--section', 'done');
  shop.note('Prices are stored as integer cents in every table');
  shop.note('The VPN drops at noon', '--section', 'encountered');
  edit(shop, TODAY, 'the export', 'the CSV export');
  shop.commit('Main');
}

const summary = (shop) =>
  shop
    .items()
    .map(({ section, text, status }) => `${section} ${text.split(' ', 2).join(' ')} ${status}`)
    .sort();

const MERGED = [
  'decided Invoices are current',
  'decided Prices are current',
  'done Fixed the current',
  'done Wrote the current',
  'encountered The VPN current',
  'pending Ship the closed',
];

test.each(['merge', 'rebase'])('git %s merges a tracked memory by item, within the cap', (verb) => {
  const shop = project({ name: 'My Répo', init: ['--no-model', '--track'] });
  shop.carryover('config', 'longMemoryBytes', '450');
  diverged(shop);
  shop.git(verb, 'side');

  expect(summary(shop)).toEqual(MERGED);
  expect(shop.longMemory).toMatch(/Invoices|Prices/);
  expect(Buffer.byteLength(shop.longMemory)).toBeLessThanOrEqual(450);
  expect(shop.git('status', '--porcelain')).toBe('');
  expect(shop.git('ls-files', '.memory')).not.toContain('.local');
  shop.carryover('config', 'longMemoryBytes', '6000');
  expect(shop.longMemory).toMatch(/^(?=[\s\S]*Invoices)(?=[\s\S]*Prices)(?=[\s\S]*VPN)/);
});

test.each(['merge', 'diff3'])('files left with conflict markers (%s) are read with both sides', (style) => {
  const shop = project({ init: ['--no-model', '--track'] });
  shop.git('config', '--remove-section', 'merge.carryover');
  shop.git('config', 'merge.conflictStyle', style);
  diverged(shop);
  expect(shop.run('git', ['merge', 'side']).code).toBe(1);
  for (const name of [TODAY, LONG]) expect(shop.read(name)).toContain('<<<<<<<');

  expect(summary(shop)).toEqual(MERGED);
  expect(shop.briefing).not.toMatch(/<<<<<<<|=======/);
  shop.carryover('condense');
  expect(shop.longMemory).not.toMatch(/<<<<<<<|=======|>>>>>>>/);
  expect(shop.longMemory).toMatch(/^(?=[\s\S]*Invoices)(?=[\s\S]*Prices)(?=[\s\S]*VPN)/);
  shop.carryover('sync');
  expect(shop.git('grep', '-h', '', 'carryover-memory')).not.toMatch(/<<<<<<<|=======|>>>>>>>/);
  expect(summary(shop)).toEqual(MERGED);
});

test("a teammate's init sets the driver up; ledgers, handoffs and deletions merge; uninstall takes it out", () => {
  const { clones, clone } = team(['Ana']);
  const [ana] = clones;
  ana.carryover('init', '--track');
  const [one, two] = ['Install with npm', 'The codename is Heron', 'Tabs are banned'].map((text) => ana.note(text));
  saveHandoff(ana, 'The total is too low.');
  ana.commit('Track the memory');
  ana.git('push', '-q');
  const ben = clone('Ben');
  expect(ben.git('status', '--porcelain')).toBe('');

  ana.carryover('forget', two.id, '--yes');
  saveHandoff(ana, 'It is the tax table.', '--reason', 'new lead');
  edit(ana, LONG, /.*Tabs are banned.*\n/, '');
  ana.commit('Ana');
  ana.git('push', '-q');
  ben.note('Install with pnpm', '--replaces', one.id);
  saveHandoff(ben, 'It is the currency.', '--reason', 'other lead');
  ben.commit('Ben');
  ben.git('pull', '-q', '--no-rebase', '--no-edit');

  expect(ben.read('.memory/ledger.jsonl')).toMatch(/deleted[\s\S]*forgotten/);
  expect(ben.read(TODAY)).not.toContain('Heron');
  expect(ben.read(ben.json('handoff', 'list')[0].rivals[0])).toContain('tax table');
  ben.carryover('condense', '--rebuild');
  expect(ben.longMemory).toContain('pnpm');
  expect(ben.longMemory).not.toMatch(/Tabs|Heron|with npm/);
  ben.carryover('uninstall');
  expect(ben.read('.git/config')).not.toContain('merge-driver');
});

test('a fact that one branch ended stays ended, although the other moved it off the page', () => {
  const shop = project({ init: ['--no-model', '--track'] });
  shop.carryover('config', 'longMemoryBytes', '300');
  const { id } = shop.note('Install the packages of every service with npm');
  shop.commit('Track the memory');
  shop.git('switch', '-qc', 'side');
  shop.carryover('drop', id);
  shop.commit('Side');
  shop.git('switch', '-q', 'main');
  for (const topic of ['billing', 'search', 'uploads']) shop.note(`The ${topic} service keeps its own queue`);
  expect(shop.read('.memory/facts.md')).toContain('with npm');
  shop.commit('Main');
  shop.git('merge', 'side');
  shop.carryover('condense');
  expect(shop.longMemory + shop.read('.memory/facts.md')).not.toContain('with npm');
});

test('the driver works in a linked worktree, and without its program leaves both sides', () => {
  const shop = project({ init: false });
  shop.write('.gitignore', '.claude\n');
  shop.carryover('init', '--no-model', '--track');
  diverged(shop);
  shop.git('worktree', 'add', '-q', '../linked', 'side');
  expect(shop.run('git', ['merge', 'main'], { cwd: '../linked' }).code).toBe(0);
  expect(shop.read(`../linked/${TODAY}`)).toMatch(/\[x\] .*the CSV export/);

  shop.run('rm', ['-r', '.claude']);
  expect(shop.run('git', ['merge', 'side~1']).code).toBe(1);
  expect(summary(shop)).toEqual(MERGED);
});

test('.local/ stays out of git on a branch from before tracking', () => {
  const shop = project({ init: ['--no-model', '--track'] });
  shop.commit('Track the memory');
  shop.git('switch', '-qc', 'old', 'HEAD~1');
  expect(shop.git('status', '--porcelain', '-uall')).not.toContain('.local/');
});

test('--track says so when the project ignores .memory', () => {
  const shop = project({ init: false });
  shop.write('.gitignore', '.memory/\n');
  expect(shop.cli(['init', '--no-model', '--track'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('told to ignore .memory'),
  });
});
