import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { daysAgo, project } from '../support/project.ts';

const topOf = (briefing) => briefing.split('\n## ')[1];

/** The first exchange in it. */
const leadOf = (briefing) => briefing.split(/\n## (?:Session|This session)/)[1].split('\n## ')[0];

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
    `at commit ${commit.slice(0, 7)}`,
    '2 failed, 41 passed',
    '`npx biome ci .` passed',
    'not committed: src/cart.ts',
  ];
  for (const fact of facts) expect(topOf(context)).toContain(fact);
  expect(context).toMatch(/Open work\n.*rounding of discounts.*respect quantity.*Never change the public API/s);
  expect(notice).toBe('Carryover: today on main, “Make the cart total respect quantity”, 2 open, 1 failing check');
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
  expect(topOf(shop.briefing)).toContain(`${commit.slice(0, 7)} is not part of this branch`);
  shop.git('reflog', 'expire', '--expire=now', '--all');
  shop.git('gc', '-q', '--prune=now');
  expect(topOf(shop.briefing)).toContain(`${commit.slice(0, 7)} is gone from this repository`);
  shop.git('switch', '-qc', 'fix/tax');
  expect(topOf(shop.briefing)).toContain('another branch, fix/tax');
});

test('each worktree keeps its own state, and a script displaces none', () => {
  const { shop } = afterFriday();
  shop.git('worktree', 'add', '-q', '-b', 'fix/tax', '../side');
  shop.session({ cwd: '../side', branch: 'fix/tax' }).turn('Correct the tax table for Norway', 'Corrected.').stop();
  shop.session({ entrypoint: 'sdk-cli' }).turn('Summarise the changelog for the release', 'Three fixes.').stop();
  expect(leadOf(shop.briefing)).toContain('cart total');
  expect(leadOf(shop.cli(['reload'], { cwd: '../side' }).stdout)).toContain('Norway');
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
  expect(shop.briefing).toMatch(/\[unmerged branch try\/redis\]\n.*The cache is in.*It expires/s);
  expect(leadOf(shop.briefing).match(/try\/redis/g)).toHaveLength(1);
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
  shop.session({ branch: 'export' }).turn('Add an export', reply).stop();
  shop.note('Translate the column names', '--section', 'pending');
  shop.git('switch', '-q', 'main');
  shop.commit('Other work', { 'other.ts': '' });
  expect(shop.session().start().notice).toContain('2 open');
  shop.git(...ending);
  shop.commit('Move on');
  expect(shop.session().start().context).not.toMatch(/Open work|unmerged/);
  expect(shop.items('pending').map(({ status }) => status)).toEqual(['expired', 'open']);
});

test('of two sessions on one branch, each goes on with its own task and next steps', () => {
  const shop = project();
  const [own, other] = [shop.session(), shop.session()];
  own.turn('Add search to the catalog', 'Begun.\n\nNext step: rank the hits.').stop();
  other.turn('Add paging to the orders', 'Begun.\n\nNext step: count the pages.').stop();
  const afterCompaction = own.compact().start('compact').context;
  own.hook('session-end', { reason: 'clear' });
  for (const briefing of [afterCompaction, shop.session().start('clear').context]) {
    expect(briefing).toMatch(/Open work\n.*rank the hits.*\n.*\[from another session\] .*count the pages/);
    expect(leadOf(briefing)).toContain('Add search');
  }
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
  expect(shop.words()[0].includes('Changed src/cart.ts')).toBe(command !== undefined);
});

test('a rewound turn leaves no decision, open work or rule standing', () => {
  const shop = project();
  const session = shop.session().turn('Add a session store', 'Which one?');
  const parentUuid = JSON.parse(shop.read(session.path).trim().split('\n').at(-1)).uuid;
  session.turn('Always use Redis for sessions.', 'Set up.\n\nTODO: open the Redis port.').stop();
  expect(shop.briefing).toContain('Redis port');
  session.user('Keep them in signed cookies', { parentUuid }).reply('They are in cookies.').stop();
  expect(shop.briefing + shop.longMemory).not.toMatch(/Redis/);
  expect(shop.briefing).toMatch(/Add a session store.*signed cookies/s);
});

test('a request that is rewound twice leaves only its last wording, and the turns before it', () => {
  const shop = project();
  const session = shop.session().turn('Add a session store', 'Which one?');
  const parentUuid = JSON.parse(shop.read(session.path).trim().split('\n').at(-1)).uuid;
  session.turn('Use Redis', 'Redis is set up.').stop();
  for (const store of ['Memcached', 'signed cookies'])
    session.user(`Use ${store}`, { parentUuid }).reply('Done.').stop();
  expect(shop.items('done').map(({ status }) => status)).toEqual(['current', 'replaced', 'replaced', 'current']);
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
  expect(briefing.match(/Check the/g)).toHaveLength(1);
  expect(leadOf(briefing)).toMatch(/Add search[\s\S]*Search is in/);
});

test("a folder's outdated result gives way to a later run of the whole suite", () => {
  const shop = project();
  const session = shop.session().user('Fix the cart total');
  session.bash('cd web && npx vitest run', 'Tests  1 failed | 3 passed (4)', 1).edit('web/cart.ts');
  session.bash(`cd ${shop.root} && npm test`, 'Tests  43 passed (43)').reply('The total is right now.').stop();
  expect(topOf(shop.briefing).match(/Last test.*/g)).toEqual([expect.stringContaining('43 passed')]);
});

test('a build that was left failing is briefed beside the tests, also after later edits', () => {
  const shop = project();
  const session = shop.session().user('Prepare the release').bash('npm test', 'Tests  4 passed');
  session.bash('npm run build', 'error TS2304: Cannot find name', 1).edit('cart.ts').reply('Half done.').stop();
  expect(topOf(shop.briefing)).toMatch(/Last build.*failed.*out of date/);
});

test('on a new branch after an import, the last turn is the latest of any branch', () => {
  const shop = project();
  const session = shop.session({ at: `${daysAgo(2)}T10:00:00Z` });
  for (const branch of ['fix/till', 'fix/stock', 'fix/till'])
    Object.assign(session, { branch }).turn(`Rework the module on ${branch}`, 'It is reworked.');
  shop.carryover('import', session.path);
  shop.git('switch', '-qc', 'feat/new');
  expect(topOf(shop.briefing)).toMatch(/Last turn on branch fix\/till/);
});

test('a request that was corrected or dropped is not the task', () => {
  const shop = project();
  shop.session().turn('Always use port 7443 for the payment sandbox.', 'Understood.').stop();
  shop.note('Use port 9443 for the payment sandbox', '--replaces', shop.items('decided')[0].id);
  expect(shop.briefing).not.toContain('7443');

  shop.session().user('Migrate billing to the new gateway').edit('src/pay.ts').reply('Started.').stop();
  expect(shop.briefing).toContain('Migrate billing');
  shop.carryover('drop', shop.items('done').at(-1).id);
  expect(shop.briefing).not.toContain('Migrate billing');
});

test('an aside does not take the lead from the task, and an old state is not current', () => {
  const shop = project();
  const session = shop.session({ at: `${daysAgo(30)}T10:00Z` }).user('Move the invoices to their own service');
  session.edit('invoice.ts').bash('npm test', 'Tests  4 passed').reply('Half of them are moved.').stop();
  expect(topOf(shop.briefing)).toMatch(/^Where work stopped\n- Last turn.*\(30 days ago\)/);
  expect(topOf(shop.briefing)).not.toMatch(/passed|not committed/);

  session
    .at(Date.now() - 120_000)
    .user('go on')
    .edit('invoice.ts')
    .reply('All are moved.')
    .stop();
  shop.session().user('restart the api now please').bash('./restart.sh', '').reply('Restarted.').stop();
  const { context, notice } = shop.session().start();
  expect(context).toMatch(/Move the invoices.*All are moved.*restart the api/s);
  expect(notice).toContain('Move the invoices');
});

test("the curator's task is shown, and where it stood until the session's next turn", () => {
  const shop = project();
  const own = shop.session().turn('make the totals right pls', 'They count quantity now.');
  own.stop();
  const [{ turn, session }] = shop.items();
  shop.write(
    '.memory/.local/tasks.json',
    JSON.stringify([{ session, turn, task: 'Fix totals.', state: 'Rounding is left.' }]),
  );
  expect(topOf(shop.briefing)).toMatch(/The task: Fix totals\.\n.*Rounding is left/);
  own.turn('Now the rounding', 'It rounds half up.').stop();
  expect(topOf(shop.briefing)).toMatch(/The task: Fix totals\.\n- Last turn/);
});

test.each(['started there', 'edited from the root'])('work in the folder of the start leads, when it was %s', (how) => {
  const shop = project();
  for (const name of ['api', 'web']) {
    shop.write(`packages/${name}/index.ts`, '');
    const [cwd, file] = how === 'started there' ? [`packages/${name}`, 'index.ts'] : ['.', `packages/${name}/index.ts`];
    shop.session({ cwd }).user(`Rework the ${name} package`).edit(file).reply('Reworked.').stop();
  }
  expect(leadOf(shop.session({ cwd: 'packages/api' }).start().context)).toContain('Rework the api');
  expect(leadOf(shop.session().start().context)).toContain('Rework the web');
});

test('when later work was on another branch, the briefing says so, whatever the order of arrival', () => {
  const shop = project();
  const late = shop.session({ branch: 'feat/x', at: `${daysAgo(1)}T10:00Z` }).turn('Add the export', 'It is in.');
  const early = shop.session({ at: `${daysAgo(25)}T10:00Z` }).turn('Add search', 'Search is in.');
  for (const { path } of [late, early]) shop.carryover('import', path);
  expect(topOf(shop.briefing)).toContain(`Later work, up to ${daysAgo(1)}, was on another branch, feat/x.`);
  expect(leadOf(shop.briefing)).toContain('Add the export');
});

test.each(['edited', 'committed'])('in a folder of repositories, a result is out of date once one is %s', (how) => {
  const shop = project({ git: false });
  shop.write('api/cart.ts', 'one');
  const git = (...args) => shop.git('-C', 'api', ...args);
  for (const args of [
    ['init', '-q'],
    ['add', '.'],
    ['commit', '-qm', 'Start'],
  ])
    git(...args);
  shop.session().user('Test the API').bash('cd api && npm test', 'Tests  4 passed').reply('Green.').stop();
  const inside = () => topOf(shop.cli(['reload'], { cwd: 'api' }).stdout);
  expect(inside()).toMatch(/in api passed[^;]*$/);
  shop.write('api/cart.ts', 'two');
  if (how === 'committed') git('commit', '-qam', 'Change');
  for (const file of ['api/cart.ts', 'api/.git/logs/HEAD'].slice(0, how === 'committed' ? 2 : 1))
    utimesSync(shop.path(file), new Date(), new Date(Date.now() + 20));
  expect(inside()).toContain('out of date');
});
