import { rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { buildLongPart } from '../../lib/old/briefing/long-part.ts';
import { daysAgo, project } from '../support/project.ts';

const topOf = (briefing) => briefing.split('\n## ')[1];

function afterFriday() {
  const shop = project();
  const commit = shop.commit('Add the cart', { 'src/cart.ts': 'one' });
  const session = shop.session();
  session.turn('Make the cart total respect quantity', 'I will start with total().').stop();
  session
    .user('Go on. Never change the public API.')
    .edit('src/cart.ts')
    .bash('npx biome ci .', 'Checked 12 files.')
    .bash('npm test | tail -3', 'Tests  2 failed | 41 passed (43)')
    .reply('Two tests are red.\n\nNext step: fix the rounding of discounts.')
    .stop();
  return { shop, commit };
}

test('the briefing opens with the task, the checkout, the checks and what is left', () => {
  const { shop, commit } = afterFriday();
  const { context, notice } = shop.session().start();
  const facts = [
    'Make the cart total respect quantity',
    'Never change the public API',
    `main at commit ${commit.slice(0, 7)}`,
    '2 failed, 41 passed',
    '`npx biome ci .` passed',
    'not committed: src/cart.ts',
    'rounding of discounts',
  ];
  for (const fact of facts) expect(topOf(context)).toContain(fact);
  expect(notice).toMatch(/^Carryover: today on main, \d open, 1 failing check$/);
});

test('no git process starts while HEAD stands still', () => {
  const { shop } = afterFriday();
  shop.git('branch', 'other');
  shop.session({ branch: 'other' }).turn('Add search', 'Search is in.').stop();
  shop.write('../spy/git', `#!/bin/sh\necho "$@" >> ${join(shop.base, 'calls')}\n`);
  shop.run('chmod', ['+x', '../spy/git']);
  const start = () => shop.session().hook('session-start', {}, { env: { PATH: join(shop.base, 'spy') } });
  start();
  expect(shop.exists('../calls')).toBe(false);
  shop.commit('Move on');
  start();
  expect(shop.exists('../calls')).toBe(true);
});

test('drift: new commits, a revert, a missing file and an old result', () => {
  const { shop, commit } = afterFriday();
  shop.git('revert', '--no-edit', commit);
  shop.commit('Add coupons');
  const top = topOf(shop.briefing);
  for (const fact of [
    '2 new commits',
    'Add coupons',
    `${commit.slice(0, 7)} was reverted`,
    'src/cart.ts no longer exists',
    'out of date',
  ]) {
    expect(top).toContain(fact);
  }
});

test('drift: a commit that is gone, and another branch', () => {
  const { shop, commit } = afterFriday();
  shop.git('commit', '--amend', '-qm', 'Add the basket');
  expect(topOf(shop.briefing)).toContain(`${commit.slice(0, 7)} is gone from this branch`);
  shop.git('reflog', 'expire', '--expire=now', '--all');
  shop.git('gc', '-q', '--prune=now');
  rmSync(shop.path('.memory/.local/cache'), { recursive: true });
  expect(topOf(shop.briefing)).toContain(`${commit.slice(0, 7)} is gone from this repository`);
  shop.git('switch', '-qc', 'fix/tax');
  expect(topOf(shop.briefing)).toContain('another branch, fix/tax');
});

test('each worktree keeps its own state, and a script displaces none', () => {
  const { shop } = afterFriday();
  shop.git('worktree', 'add', '-q', '-b', 'fix/tax', '../side');
  shop.session({ cwd: '../side', branch: 'fix/tax' }).turn('Correct the tax table for Norway', 'Corrected.').stop();
  shop.session({ entrypoint: 'sdk-cli' }).turn('Summarise the changelog for the release', 'Three fixes.').stop();
  expect(topOf(shop.briefing)).toContain('cart total');
  expect(topOf(shop.briefing)).not.toMatch(/Norway|changelog/);
  expect(topOf(shop.cli(['reload'], { cwd: '../side' }).stdout)).toContain('Norway');
});

test('in a monorepo, each folder keeps its result', () => {
  const shop = project();
  shop
    .session()
    .user('Test both packages')
    .bash('cd api && npm test', 'Tests  1 failed | 3 passed', 1)
    .reply('The API fails.')
    .stop();
  shop.session().user('Now the web package').bash('cd web && npm test', 'Tests  9 passed').reply('It passes.').stop();
  expect(topOf(shop.briefing)).toMatch(/in web passed[\s\S]*in api failed/);
});

test("another branch's items are labelled once, until it is merged", () => {
  const shop = project();
  shop.commit('Add the hooks');
  shop.git('switch', '-qc', 'try/redis');
  shop.commit('Try Redis', { 'redis.conf': '' });
  shop
    .session({ branch: 'try/redis' })
    .turn('Add a Redis cache', 'The cache is in.')
    .turn('Add a TTL', 'It expires.')
    .stop();
  expect(shop.briefing).not.toContain('unmerged');
  shop.git('switch', '-q', 'main');
  expect(shop.briefing).toMatch(/\[unmerged branch try\/redis\]\n.*The cache is in.*\n.*It expires/);
  expect(shop.briefing.split('## Log of')[1].match(/try\/redis/g)).toHaveLength(1);
  shop.git('merge', '-q', '--no-ff', '--no-edit', 'try/redis');
  expect(shop.briefing).not.toContain('unmerged');
});

test.each([
  ['merged', ['merge', '--no-ff', '--no-edit', 'export']],
  ['squashed', ['merge', '--squash', 'export']],
  ['deleted', ['branch', '-D', 'export']],
])('open work ends when its branch is %s outside any session', (_, ending) => {
  const shop = project();
  shop.commit('Add the hooks');
  shop.git('switch', '-qc', 'export');
  shop.commit('Add the export', { 'export.ts': 'one' });
  const reply = 'It is in.\n\nNext steps:\n- open a PR\n- try it on staging';
  shop.session({ branch: 'export' }).turn('Add an export. TODO: translate the column names.', reply).stop();
  shop.git('switch', '-q', 'main');
  shop.commit('Other work', { 'other.ts': '' });
  expect(shop.session().start().notice).toContain('3 open');
  shop.git(...ending);
  shop.commit('Move on');
  expect(shop.session().start().context).not.toMatch(/open a PR|staging|unmerged/);
  expect(shop.items('pending').map(({ status }) => status)).toEqual(['open', 'closed', 'expired']);
});

test('an aside does not become the task, and an old state is not current', () => {
  const shop = project();
  const session = shop.session({ at: `${daysAgo(30)}T10:00Z` }).user('Move the invoices to their own service');
  session.edit('invoice.ts').bash('npm test', 'Tests  4 passed').reply('Half of them are moved.').stop();
  expect(topOf(shop.briefing)).toMatch(/^Where work stopped\n- Last turn: .*\(30 days ago\)/);
  expect(topOf(shop.briefing)).not.toMatch(/task|passed|not committed/);

  session.at(Date.now()).user('no, undo that!!').edit('invoice.ts').reply('Undone.');
  session.user('commit').bash('git commit -am x', '[main 9f2c1ab] x').reply('There.');
  session.user('restart the api').bash('./restart.sh', '').reply('Restarted.').stop();
  expect(shop.briefing).toContain('with this request: Move the invoices');
  session.user('The footer has the wrong copyright year').edit('footer.ts').reply('Corrected.').stop();
  expect(shop.briefing).not.toContain('with this request');
});

test('of two sessions on one branch, each goes on with its own task and next steps', () => {
  const shop = project();
  const [own, other] = [shop.session(), shop.session()];
  own.turn('Add search to the catalog', 'Begun.\n\nNext step: rank the hits.').stop();
  other.turn('Add paging to the orders', 'Begun.\n\nNext step: count the pages.').stop();
  const afterCompaction = own.compact().start('compact').context;
  own.hook('session-end', { reason: 'clear' });
  for (const top of [afterCompaction, shop.session().start('clear').context].map(topOf)) {
    expect(top).toMatch(
      /request: Add search[\s\S]*Left open: .*rank the hits.*\n.*\[from another session\] .*count the pages/,
    );
    expect(top).not.toContain('Add paging');
  }
});

test("long memory marks another session's open work, and only that", () => {
  const long = [
    { id: 'a.1', section: 'pending', session: 'own', text: 'Rank the hits.' },
    { id: 'b.1', section: 'pending', session: 'other', text: 'Count the pages.' },
    { id: 'b.2', section: 'decided', session: 'other', text: 'Sort orders by date.' },
  ].map((item) => ({ ...item, date: daysAgo(0), by: 'user' }));
  const marked = (session) => {
    const viewpoint = { today: daysAgo(0), session, branchNote: () => undefined };
    const { text } = buildLongPart({ viewpoint, long, prose: [], personal: [], measure: ({ length }) => length });
    return text.match(/\[from another session\].*/g);
  };
  expect([marked('own'), marked(undefined)]).toEqual([['[from another session] Count the pages.'], null]);
});

function withCuratedState() {
  const shop = project();
  const own = shop.session({ at: Date.now() - 600_000 });
  own.turn('make the totals right pls', 'They count quantity now.').stop();
  const [{ id, date, time, session }] = shop.items();
  const file = `.memory/sessions/${date}.md`;
  const comment = `<!-- id=${id.replace('.0', '.state')} by=model kind=state session=${session} -->`;
  shop.write(
    file,
    shop.read(file).replace('## Done\n', `## Done\n- ${time} Fix totals. → Rounding is left. ${comment}\n`),
  );
  return { shop, own };
}

test("the curator's wording is the task and the state, and is shown once", () => {
  const { briefing } = withCuratedState().shop;
  expect(topOf(briefing)).toContain('Fix totals. → Rounding is left.');
  expect(briefing.match(/Rounding is left|with this request/g)).toHaveLength(1);
});

test.each([
  ['at once', false],
  ['minutes later', true],
])("a turn of its session that follows %s ends the curator's state, and leaves its task", (_, isLater) => {
  const { shop, own } = withCuratedState();
  if (isLater) own.at(Date.now());
  own.turn('Now the rounding', 'It rounds half up.').stop();
  expect(topOf(shop.briefing)).toMatch(/The task on .*: Fix totals\.\n/);
  expect(shop.briefing).not.toContain('Rounding is left');
  shop.session().turn('Restyle the footer', 'Restyled.').stop();
  expect(shop.briefing).not.toContain('Rounding is left');
});

test("another session's turn leaves the curator's state standing", () => {
  const { shop } = withCuratedState();
  shop.session().turn('Restyle the footer', 'Restyled.').stop();
  expect(shop.briefing).toContain('Rounding is left');
});

test.each([
  ['`sed -i`', "sed -i 's/one/two/' src/cart.ts"],
  ['a script', 'python3 rewrite.py'],
  ['hand, between sessions'],
])('a file that is changed by %s is named, and the tests are out of date', (_, command) => {
  const shop = project();
  shop.commit('Add the cart', { 'src/cart.ts': 'one' });
  const session = shop.session().user('Run the tests and rename it').bash('npm test', 'Tests  4 passed');
  if (!command) session.reply('Green.').stop();
  shop.write('src/cart.ts', 'two');
  // The clock of files is coarser than that of transcripts.
  utimesSync(shop.path('src/cart.ts'), new Date(), new Date(Date.now() + 20));
  if (command) session.bash(command, '').reply('Renamed.').stop();
  expect(topOf(shop.briefing)).toMatch(/passed.*out of date.*\n.*not committed: src\/cart\.ts\n/);
  expect(shop.texts()[0].includes('Changed src/cart.ts')).toBe(command !== undefined);
});

test('a rewound turn leaves no decision, open work or rule standing', () => {
  const shop = project();
  const session = shop.session().turn('Add a session store', 'Which one?');
  const parentUuid = JSON.parse(shop.read(session.path).trim().split('\n').at(-1)).uuid;
  session.turn('Use Redis for sessions. Never expire them.', 'Set up.\n\nTODO: open the Redis port.').stop();
  expect(shop.briefing).toContain('Redis port');
  session.user('Keep them in signed cookies', { parentUuid }).reply('They are in cookies.').stop();
  expect(shop.briefing + shop.longMemory).not.toMatch(/Redis|expire them/);
  expect(shop.briefing).toContain('with this request: Add a session store');
});

test('scheduled polls collapse, and displace nothing', () => {
  const shop = project();
  shop
    .session({ at: `${daysAgo(1)}T10:00Z` })
    .turn('Add search to the catalog', 'Search is in.')
    .stop();
  const polls = shop.session({ entrypoint: 'sdk-py' });
  for (let poll = 0; poll < 150; poll++) {
    polls.turn(`Check the queue (poll ${poll})`, `It holds ${poll} jobs.`);
    polls.turn(
      'Check the mail',
      `The latest is from ${poll.toString(26).replace(/\d/g, 'z')}, and needs no answer today.`,
    );
  }
  shop.carryover('import', polls.path);
  expect(shop.texts().filter((text) => text.includes('queue'))).toEqual([
    expect.stringContaining('149 jobs. (150 runs)'),
  ]);
  const { briefing } = shop;
  expect(briefing.match(/Check the/g)).toHaveLength(2);
  expect(briefing).toMatch(/with this request: Add search[\s\S]*Search is in/);
});

test("a folder's outdated result gives way to a later run of the whole suite", () => {
  const shop = project();
  const session = shop.session().user('Fix the cart total');
  session.bash('cd web && npx vitest run', 'Tests  1 failed | 3 passed (4)', 1).edit('web/cart.ts');
  session.bash(`cd ${shop.root} && npm test`, 'Tests  43 passed (43)').reply('The total is right now.').stop();
  expect(topOf(shop.briefing).match(/Last test.*/g)).toEqual([expect.stringContaining('43 passed')]);
});

test('on a new branch after an import, the last turn is the latest of any branch', () => {
  const shop = project();
  const session = shop.session({ at: `${daysAgo(2)}T10:00:00Z` });
  for (const branch of ['fix/till', 'fix/stock', 'fix/till'])
    Object.assign(session, { branch }).turn(`Rework the module on ${branch}`, 'It is reworked.');
  shop.carryover('import', session.path);
  shop.git('switch', '-qc', 'feat/new');
  expect(topOf(shop.briefing)).toMatch(/Last turn: .* on branch fix\/till/);
});

test('a request that was corrected or dropped is not the task', () => {
  const shop = project();
  shop.session().turn('Always use port 7443 for the payment sandbox.', 'Understood.').stop();
  shop.note('Use port 9443 for the payment sandbox', '--replaces', shop.items('decided')[0].id);
  expect(shop.briefing).not.toContain('7443');

  shop.session().user('Migrate billing to the new gateway').edit('src/pay.ts').reply('Started.').stop();
  expect(shop.briefing).toContain('with this request: Migrate billing');
  shop.carryover('drop', shop.items('done').at(-1).id);
  expect(shop.briefing).not.toContain('Migrate billing');
});

test('the log does not point at a task that is not shown', () => {
  const shop = project();
  shop.session().user('Always use pnpm in this repo. Fix the cart.').edit('src/cart.ts').reply('Fixed it.').stop();
  const { briefing } = shop;
  expect(briefing).toContain('Fixed it.');
  expect(briefing.includes('The task above')).toBe(briefing.includes('The task began'));
});
