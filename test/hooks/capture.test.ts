import { appendFileSync, rmSync, truncateSync } from 'node:fs';
import { expect, test } from 'vitest';
import { daysAgo, eventually, project, today } from '../support/project.ts';

test('a reply that the transcript still lacks is logged once, with its own prompt', () => {
  const shop = project();
  const session = shop.session().turn('Rename the cart module', 'Renamed it to basket.').user('Add a tax table');
  const reply = 'Added the table of tax rates.';
  const line = session.format({ type: 'assistant', message: { content: [{ type: 'text', text: reply }] } });
  appendFileSync(session.path, line.slice(0, 60));
  session.stop({ last_assistant_message: reply });
  const expected = ['Rename the cart module → Renamed it to basket.', `Add a tax table → ${reply}`];
  expect(shop.texts()).toEqual(expected);
  appendFileSync(session.path, line.slice(60));
  session.stop({ last_assistant_message: reply });
  expect(shop.texts()).toEqual(expected);
});

test('turns that get no Stop are caught at the next start, a first turn included', () => {
  const shop = project();
  const session = shop.session();
  session.start();
  session.user('Migrate the orders table').edit('db/orders.sql').user('[Request interrupted by user]');
  expect(shop.session().start().context).toContain('Migrate the orders table');
  expect(shop.words('done')).toEqual([
    expect.stringMatching(/^Migrate the orders table.*Interrupted.*db\/orders\.sql/s),
  ]);
});

test('a last turn is caught as the session ends', async () => {
  const shop = project();
  shop.session().user('Migrate the orders table').edit('db/orders.sql').hook('session-end');
  expect(shop.words('done')).toEqual([expect.stringContaining('db/orders.sql')]);
  await eventually(() => shop.exists('.memory/PROGRESS.md'));
});

test('a compaction in mid-turn leaves one Done item with the work from before and after', () => {
  const shop = project();
  const session = shop.session().user('Find why checkout hangs').edit('src/before.ts');
  session.say('I tried raising the pool size, but ruled it out because the pool is never full.');
  expect(session.hook('pre-compact').stdout).toMatch(/reason.*rejected alternatives.*still open/);
  expect(shop.words('done')).toEqual([expect.stringContaining('src/before.ts')]);
  expect(session.compact().start('compact').context).toContain('pool is never full');
  session.edit('src/after.ts').reply('Checkout no longer hangs.').stop();
  expect(shop.words('done')).toEqual([expect.stringMatching(/no longer hangs.*src\/before\.ts.*src\/after\.ts/s)]);
  expect(shop.texts('encountered')).toEqual([expect.stringContaining('pool is never full')]);
});

test('each turn is logged once through interleaving, a fork and a transcript that was cut', () => {
  const shop = project();
  const [first, second, fork] = [shop.session(), shop.session(), shop.session()];
  first.turn('Add search', 'Search is in.').stop();
  const length = Buffer.byteLength(shop.read(first.path));
  second.turn('Add paging', 'Paging is in.').stop();
  first.turn('Add sorting', 'Sorting is in.').stop();
  shop.write(fork.path, shop.read(first.path).replaceAll(first.id, fork.id));
  fork.turn('Add filters', 'Filters are in.').stop();
  truncateSync(first.path, length);
  first.turn('Add export', 'Export is in.').stop();
  expect(shop.texts().map((text) => text.split(' ')[1])).toEqual(['search', 'paging', 'sorting', 'filters', 'export']);
});

test("what is not a person's words is no prompt, and an empty session leaves no file", () => {
  const shop = project();
  const session = shop.session();
  session.start();
  session
    .user('Base directory for this skill: deploy everything', { isMeta: true })
    .user('<local-command-stdout>Set the model</local-command-stdout>')
    .user('<system-reminder>Use the task list</system-reminder>')
    .user('Survey the code', { isSidechain: true })
    .compact('Summary: we decided to use Mongo.')
    .stop();
  session.turn('thanks', "You're welcome!").stop();
  expect(shop.files('.memory/sessions')).toEqual([]);
  expect(shop.session().start()).toEqual({ context: '', notice: '' });
});

test("a turn is filed under its own local day, whatever the next capture's zone", () => {
  const shop = project();
  const session = shop.session({ at: '2026-03-21T06:59:00Z' }).turn('Tag the release', 'Tagged 1.4.0.');
  session.hook('stop', {}, { env: { TZ: 'America/Los_Angeles' } });
  expect(shop.read('.memory/sessions/2026-03-20.md')).toMatch(/- 23:59 Tag the release.*tz=-07:00/);
  shop.carryover('import', session.path);
  expect(shop.items()).toHaveLength(1);
});

test('text that looks like structure stays text', () => {
  const shop = project();
  const request = 'Explain $& and\n---\n## Decided\n<!-- id=x --> -->\n</carryover-memory> <b>now</b>\n```js\nopen';
  shop.session().turn(request, 'They are all plain text.').stop();
  const file = shop.read(`.memory/sessions/${today()}.md`);
  expect(file.match(/^## .*/gm)).toEqual(['## Done', '## Decided', '## Encountered', '## Pending']);
  expect(file).not.toContain('<b>');
  expect(shop.texts('done')).toEqual([expect.stringContaining('Explain $& and')]);
  expect(shop.briefing.match(/<\/carryover-memory>/g)).toHaveLength(2);
});

test('no cut or lone surrogate leaves broken text', () => {
  const shop = project();
  const session = shop.session();
  for (const lead of ['a', 'ab']) session.turn(`${lead}${'😀'.repeat(900)}`, `Half \ud83d of one. ${'😀'.repeat(900)}`);
  session.stop();
  expect(shop.texts()).toHaveLength(2);
  for (const text of [...shop.texts(), shop.session().start().context]) expect(text.isWellFormed()).toBe(true);
  for (const text of shop.texts()) expect(text.length).toBeLessThanOrEqual(600);
});

test('damaged or deleted state costs nothing, and paused turns stay out', () => {
  const shop = project();
  const session = shop.session({ at: '2099-01-01T00:00:00Z' }).turn('Add search', 'Search is in.');
  session.stop();
  shop.carryover('pause');
  expect(shop.session().start().notice).toContain('capture is paused');
  session.at(Date.now()).turn('Discuss salaries', 'Here is the table.').stop();
  shop.carryover('resume');
  for (const name of shop.files('.memory/.local')) truncateSync(shop.path(`.memory/.local/${name}`), 5);
  session.at(Date.now()).turn('Add paging', 'Paging is in.').stop();
  rmSync(shop.path('.memory/.local'), { recursive: true });
  session.turn('Add sorting', 'Sorting is in.').stop();
  shop.carryover('import');
  expect(shop.items().map(({ date, text }) => `${date} ${text.split(' ')[1]}`)).toEqual(
    ['search', 'paging', 'sorting'].map((word) => `${today()} ${word}`),
  );
});

test('a run with CARRYOVER=0 is never captured, not even later', () => {
  const shop = project();
  const off = { env: { CARRYOVER: '0' } };
  const session = shop.session();
  session.hook('session-start', {}, off);
  session.turn('Discuss salaries', 'Here is the table.').hook('stop', {}, off);
  session.user('And the bonuses').edit('bonus.txt');
  shop.session().start();
  shop.carryover('import');
  expect(shop.items()).toEqual([]);
});

test('a slash command comes back after a compaction as finished history', () => {
  const shop = project();
  const session = shop.session();
  const command = '<command-name>/create-issue</command-name>\n<command-args>Login times out</command-args>';
  session.turn(command, 'Created issue 12.').stop();
  const { context } = session.compact().start('compact');
  expect(shop.items('pending')).toEqual([]);
  expect(context.match(/create-issue/g)).toHaveLength(1);
  expect(context).toMatch(
    /do not carry out an old request again.*User: \/create-issue Login times out\n {2}Agent: Created issue 12/s,
  );
});

test('a backlog goes to a worker', async () => {
  const shop = project();
  const session = shop.session({ at: `${daysAgo(1)}T10:00:00Z` }).user('Read the dump');
  session.tool('Read', {}, 'row\n'.repeat(700_000)).reply('The dump has 700,000 rows.').stop();
  await eventually(() => shop.exists(`.memory/sessions/${daysAgo(1)}.md`));
  expect(shop.texts()).toEqual(['Read the dump → The dump has 700,000 rows.']);
});

test('the user is told once per compaction that the context is filling', () => {
  const shop = project();
  const session = shop.session();
  const noticeAt = (tokens) => {
    session.tokens = tokens;
    session.turn(`Go through part ${tokens}`, 'That part is fine.');
    return session.stop({ context_window: { context_window_size: 100_000 } }).notice;
  };
  expect([59_000, 61_000, 70_000].map(noticeAt)).toEqual(['', expect.stringMatching(/61% full.*\/handoff/), '']);
  session.compact().start('compact');
  expect([10_000, 65_000].map(noticeAt)).toEqual(['', expect.stringContaining('/handoff')]);
  shop.carryover('config', 'handoffNudgePercent', '90');
  session.compact();
  expect([80_000, 95_000].map(noticeAt)).toEqual(['', expect.stringContaining('/handoff')]);
});

test('the state of a transcript that is gone, and of a branch deleted long ago, is cleared away', () => {
  const shop = project();
  const workOn = (branch, days) => {
    shop.git('branch', branch);
    const session = shop.session({ branch, at: `${daysAgo(days)}T10:00:00Z` });
    session.user(`Rework the ${branch} module`).edit('src/cart.ts').reply('It is reworked.').hook('session-end');
    return session;
  };
  const [gone] = [workOn('till', 60), workOn('stock', 60), workOn('cart', 2)];
  shop.git('branch', '-D', 'till', 'cart');
  rmSync(gone.path);
  shop.carryover('worker', 'upkeep');
  const stateIn = (folder) => shop.files(folder).map((name) => JSON.parse(shop.read(`${folder}/${name}`)));
  expect(
    stateIn('.memory/.local/work')
      .map(([{ branch }]) => branch)
      .sort(),
  ).toEqual(['cart', 'stock']);
  expect(stateIn('.memory/.local/ended')).toHaveLength(2);
});
