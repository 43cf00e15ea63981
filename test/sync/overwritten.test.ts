import { expect, test } from 'vitest';
import { daysAgo, project } from '../support/project.ts';
import { edit, LONG, saveHandoff, TODAY, team, type } from './team.ts';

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
