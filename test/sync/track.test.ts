import { expect, test } from 'vitest';
import { daysAgo, project } from '../support/project.ts';
import { edit, LONG, saveHandoff, TODAY, team, type } from './team.ts';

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

const TRACKED = ['--no-model', '--track'];

function tracked() {
  const shop = project({ init: TRACKED });
  shop.note('Invoices are kept in Postgres');
  shop.commit('Track the memory');
  return shop;
}

test('what a reset takes from a tracked memory is put back, and the user is told', () => {
  const shop = tracked();
  const session = shop.session();
  session.slash('remember', 'Deploy on Tuesdays');
  session.turn('Add search', 'Search is in.').stop();
  shop.git('reset', '-q', '--hard');
  expect(shop.read(TODAY)).not.toContain('Search is in');

  const { notice } = shop.session().start();
  expect(shop.briefing).toMatch(/^(?=[\s\S]*Deploy on Tuesdays)(?=[\s\S]*Search is in)(?=[\s\S]*Postgres)/);
  expect(notice).toContain('put back');
  expect(shop.items()).toHaveLength(3);
  expect(shop.session().start().notice).not.toContain('put back');
});

test('a turn after the reset does not cost the copy what it holds', () => {
  const shop = tracked();
  const session = shop.session();
  session.turn('Add search', 'Search is in.').stop();
  shop.git('checkout', '-q', '.');
  session.turn('Add filters', 'Filters are in.').stop();
  expect(shop.read(TODAY)).toContain('Search is in');
  expect(shop.texts('done').join()).toMatch(/Search is in.*Filters are in|Filters are in.*Search is in/);
});

test('what another branch or a stash holds, and lines that a person deleted, stay away', () => {
  const shop = tracked();
  shop.note('Exports are CSV');
  shop.git('switch', '-qc', 'side');
  shop.commit('Side');
  shop.git('switch', '-q', 'main');
  expect(shop.texts()).toEqual(['Invoices are kept in Postgres']);
  expect(shop.git('status', '--porcelain')).toBe('');

  shop.note('Refunds take a week');
  shop.git('stash', '-uq');
  shop.write('README.md', 'Changed');
  shop.git('stash', '-q');
  expect(shop.texts()).toEqual(['Invoices are kept in Postgres']);
  shop.git('stash', 'pop', '-q', 'stash@{1}');
  shop.note('Tabs are banned');
  edit(shop, LONG, /.*Tabs are banned.*\n/, '');
  shop.commit('Without the wrong line');
  expect(shop.briefing).not.toContain('Tabs');
  expect(shop.git('status', '--porcelain')).toBe('');
});

test('git cannot undo a forget', () => {
  const shop = tracked();
  shop.carryover('forget', '--text', 'postgres', '--yes');
  shop.git('stash', '-uq');
  expect(shop.items()).toEqual([]);
  expect(shop.filesHolding('postgres')).toEqual([]);
});

test("a pull that turns tracking on keeps one's own memory, and says that it is no longer private", () => {
  const [ana, ben] = team().clones;
  ben
    .session()
    .at(`${daysAgo(3)}T10:00:00Z`)
    .turn('Add search', 'Search is in.')
    .stop();
  ben.note('Prices are integer cents');
  type(ben, '- Never deploy on Friday');
  ben.carryover('condense');
  ana.carryover('init', '--track');
  ana.note('Invoices are PDF files');
  ana.git('add', '.memory');
  ana.git('commit', '-qm', 'Track the memory');
  ana.git('push', '-q');
  expect(ana.session().start().notice).not.toContain('no longer private');
  ben.git('pull', '-q');
  expect(ben.read(TODAY)).not.toContain('integer cents');

  const { notice } = ben.session().start();
  for (const text of ['Search is in', 'integer cents', 'Never deploy on Friday', 'PDF files']) {
    expect(ben.briefing).toContain(text);
  }
  expect(notice).toContain('no longer private');
  expect(ben.carryover('doctor')).toContain('as plain text');
  ben.carryover('init');
  expect(ben.carryover('doctor')).not.toContain('as plain text');
});

test("when a teammate stops tracking, one's memory stays, and git ignores it again", () => {
  const { clones, clone } = team(['Ana']);
  const [ana] = clones;
  ana.carryover('init', '--track');
  ana.note('Invoices are PDF files');
  ana.commit('Track the memory');
  ana.git('push', '-q');
  const ben = clone('Ben');
  ana.write('.memory/.gitignore', '*\n');
  ana.git('rm', '-rq', '--cached', '.memory');
  ana.commit('Stop tracking');
  ana.git('push', '-q');
  ben.git('pull', '-q');

  const session = ben.session();
  session.start();
  expect(ben.longMemory).toContain('PDF files');
  session.turn('Add search', 'Search is in.').stop();
  expect(ben.git('status', '--porcelain')).toBe('');
});

test('a handoff that git cleaned away is put back', () => {
  const shop = tracked();
  saveHandoff(shop, 'The total is too low.');
  shop.git('clean', '-fdq');
  expect(shop.json('handoff', 'list')).toMatchObject([{ topic: 'cart' }]);
});

test('only what was never committed is put back', () => {
  const shop = tracked();
  type(shop, '- Deploy on Fridays');
  shop.commit('Type a line');
  shop.git('switch', '-qc', 'side');
  shop.note('Exports are CSV');
  saveHandoff(shop, 'The total is too low.');
  shop.commit('Side');
  shop.git('switch', '-q', 'main');
  edit(shop, LONG, 'Deploy on', 'Never deploy on');
  shop.commit('Correct the line');
  shop.git('switch', '-q', 'side');
  shop.note('Refunds take a week');
  shop.git('reset', '-q', '--hard');
  shop.git('switch', '-q', 'main');

  expect(shop.texts().sort()).toEqual(['Invoices are kept in Postgres', 'Refunds take a week']);
  expect(shop.longMemory.match(/.*on Fridays|CSV/g)).toEqual(['- Never deploy on Fridays']);
  expect(shop.json('handoff', 'list')).toEqual([]);
});

test('reading, and a session without turns, leave the tree clean on any commit', () => {
  const shop = tracked();
  shop.note('The codename is Heron');
  shop.commit('Note');
  shop.carryover('forget', '--text', 'heron', '--yes');
  shop.commit('Forget');
  for (const commit of ['main~1', 'main~2', 'main']) {
    shop.git('checkout', '-q', commit);
    shop.session().start();
    shop.carryover('worker', 'upkeep');
    expect(shop.git('status', '--porcelain')).toBe('');
  }
});

test('git cannot end a pause', () => {
  const shop = tracked();
  shop.carryover('pause');
  shop.git('stash', '-uq');
  shop.session().turn('Plan the Zebra layoffs', 'Here is the plan.').stop();
  expect(shop.filesHolding('zebra')).toEqual([]);
  expect(shop.json('doctor').paused).toBe(true);
});

test('a day that a person rewrote, and a handoff that they renamed, stay as they are', () => {
  const shop = tracked();
  shop.note('Refunds take a week');
  saveHandoff(shop, 'The total is too low.');
  shop.write(TODAY, '## Decided\n- Start afresh\n');
  shop.run('mv', ['.memory/handoffs/handoff-cart.md', '.memory/handoffs/handoff-total.md']);
  expect(shop.json('handoff', 'list')).toMatchObject([{ topic: 'total' }]);
  expect(shop.read(TODAY)).toBe('## Decided\n- Start afresh\n');
});

test('a reset does not reopen what was closed since the last commit', () => {
  const shop = tracked();
  const task = shop.note('Ship the export', '--section', 'pending');
  shop.commit('Open');
  shop.carryover('close', task.id);
  shop.git('reset', '-q', '--hard');
  expect(shop.items('pending')).toMatchObject([{ status: 'closed' }]);
  expect(shop.longMemory).not.toContain('Ship the export');
});
