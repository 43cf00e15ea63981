import { expect, test } from 'vitest';
import { daysAgo, project, today } from '../support/project.ts';

const statuses = (shop) => shop.items().map(({ status }) => status);

test('a note is kept word for word, by command and by /remember', () => {
  const shop = project();
  const text = 'It\'s "$(touch ran)" & `id` <b>, --> done';
  expect(shop.note(text)).toMatchObject({ text, section: 'decided', by: 'user', status: 'current', date: today() });
  shop.session().slash('remember', `Also: ${text}`);
  shop.note(text);
  expect(shop.texts()).toEqual([text, `Also: ${text}`]);
  expect(shop.exists('ran')).toBe(false);
});

const REFUSALS = [
  [['note', ' '], 2, 'empty'],
  [['note', 'word '.repeat(200)], 2, 'nothing was saved'],
  [['note', 'x', '--section', 'later'], 2, 'done, decided'],
  [['note', 'x', '--expires', 'soon'], 2, '30d'],
  [['note', 'x', '--replaces', 'abcdef.1'], 1, 'No item has that id'],
  [['close', 'abcdef.1'], 1, 'No item has that id'],
  [['drop', 'abcdef.1'], 1, 'No item has that id'],
  [['config', 'colour'], 2, 'longMemoryBytes'],
  [['config', 'longMemoryBytes', 'many'], 2, 'a whole number'],
  [['log', '2026-02-30'], 2, 'not a date'],
  [['import', 'nothing.jsonl'], 1, 'does not exist'],
  [['frobnicate'], 2, 'unknown command'],
];

test('wrong input is refused with its cause', () => {
  const shop = project();
  for (const [args, code, cause] of REFUSALS) {
    expect(shop.cli(args), args.join(' ')).toEqual({ code, stdout: '', stderr: expect.stringContaining(cause) });
  }
  expect(shop.items()).toEqual([]);
});

test('a replaced fact stays replaced when its replacement is deleted', () => {
  const shop = project();
  const old = shop.note('Deploy on Tuesdays.');
  shop.note('Deploy on Thursdays.', '--replaces', old.id);
  expect(statuses(shop)).toEqual(['replaced', 'current']);
  shop.write('.memory/long_memory.md', shop.longMemory.replace(/^.*Thursdays.*\n/m, ''));
  shop.carryover('condense', '--rebuild');
  expect(statuses(shop)).toEqual(['replaced', 'replaced']);
  expect(shop.longMemory + shop.briefing).not.toMatch(/Tuesdays|Thursdays/);
});

test('closed and expired items leave the briefing, not the log', () => {
  const shop = project();
  shop.write(`.memory/sessions/${daysAgo(6)}.md`, '## Pending\n- [ ] Rotate the logs\n');
  shop.note('The office is closed.', '--expires', daysAgo(1));
  shop.note('The freeze is on.', '--expires', '2w');
  shop.carryover('close', shop.note('Write the changelog', '--section', 'pending').id);
  expect(statuses(shop)).toEqual(['open', 'expired', 'current', 'closed']);
  const handedBack = shop.briefing.match(/Rotate|freeze|office|changelog/g);
  expect(handedBack.sort()).toEqual(['Rotate', 'freeze']);
});

test("a personal note reaches that person's other projects, and nothing else does", () => {
  const [shop, blog, strangers] = [project(), project({ name: 'blog' }), project()];
  shop.note('Answer in short sentences.', '--scope', 'user');
  shop.note('Deploy from tags only.');
  const sameHome = blog.cli(['reload'], { env: { HOME: shop.home } }).stdout;
  expect([sameHome.includes('short sentences'), sameHome.includes('from tags')]).toEqual([true, false]);
  expect(strangers.briefing).toBe('');
  expect(shop.filesHolding('short sentences').filter((name) => !name.startsWith(shop.home))).toEqual([]);
});

test('settings that run programs go to the person, the rest to the project', () => {
  const shop = project();
  shop.carryover('config', 'curator.command', 'local-model --json');
  shop.carryover('config', 'longMemoryBytes', '3000');
  expect(JSON.parse(shop.read('.memory/config.json'))).toEqual({ longMemoryBytes: 3000 });
  expect(shop.read(`${shop.home}/.config/carryover/config.json`)).toContain('local-model --json');
  expect(shop.json('config')).toMatchObject({ longMemoryBytes: 3000, 'curator.command': 'local-model --json' });
});

test('retention prunes old days and keeps their facts, and import does not undo it', () => {
  const shop = project();
  const session = shop.session({ at: `${daysAgo(90)}T10:00:00Z` }).turn('Add search', 'Search is in.');
  session.turn('From now on, use Postgres for storage.', 'Agreed.').stop();
  shop.carryover('condense');
  expect(shop.files('.memory/sessions')).toEqual([`${daysAgo(90)}.md`]);
  shop.carryover('config', 'retentionDays', '30');
  shop.carryover('condense');
  shop.carryover('import');
  expect(shop.files('.memory/sessions')).toEqual([]);
  expect(shop.texts()).toEqual(['From now on, use Postgres for storage.']);
  expect(shop.longMemory).toContain('use Postgres');
});

test("retention carries a person's prose and sections forward, once", () => {
  const shop = project();
  const prose = 'Ask before a release.\n\n## Reading\n- The tax ruling\n\n```\nmake\n\n\nmake check\n```';
  shop.write(`.memory/sessions/${daysAgo(90)}.md`, `# ${daysAgo(90)}\n\n## Done\n\n${prose}\n`);
  for (const days of [30, 10]) {
    shop.carryover('config', 'retentionDays', String(days));
    shop.carryover('condense');
    expect(shop.files('.memory/sessions')).toEqual([`${daysAgo(days)}.md`]);
    const [, carried] = shop.read(`.memory/sessions/${daysAgo(days)}.md`).split('## Pending\n');
    expect(carried).toBe(`\n## From ${daysAgo(90)}\n\n${prose}\n`);
  }
});

test('a note may start with a dash, and a mistyped flag is still refused', () => {
  const shop = project();
  for (const text of ['--force is banned here', '- keep cents']) expect(shop.note(text, '--pin').text).toBe(text);
  expect(JSON.parse(shop.carryover('note', '--json', '--', 'Use', '--force')).text).toBe('Use --force');
  expect(shop.cli(['note', 'Keep cents', '--pinn'])).toMatchObject({ code: 2, stdout: '' });
});

test('a note that will not be handed back says so', () => {
  const shop = project();
  expect(shop.cli(['note', 'Freeze the API', '--expires', daysAgo(2)]).stderr).toContain('has expired already');
  shop.carryover('config', 'longMemoryBytes', '500');
  const pin = (topic) => shop.cli(['note', `Pin ${topic}: ${`${topic} `.repeat(35)}`, '--pin']).stderr;
  expect(pin('taxes')).toBe('');
  expect(pin('fonts')).toMatch(/Long memory is full.*1 note.*\n.*longMemoryBytes/);
});

test('what belongs to the person can be set outside any project', () => {
  const shop = project();
  const atHome = (...args) => shop.cli(args, { cwd: shop.home });
  expect(atHome('note', 'Answer briefly', '--scope', 'user').code).toBe(0);
  expect(atHome('config', 'curator.model', 'small').code).toBe(0);
  expect(atHome('config', 'curator.model').stdout).toBe('small\n');
  expect(atHome('config', 'retentionDays', '5').code).toBe(1);
  expect(shop.exists(`${shop.home}/.memory`)).toBe(false);
  expect(shop.briefing).toContain('Answer briefly');
});

test('doctor lists each ignored setting once', () => {
  const shop = project();
  shop.write('.memory/config.json', '{"colour": "red"}');
  expect(shop.json('doctor').warnings).toMatchObject([{ cause: expect.stringContaining('colour') }]);
  expect(shop.cli(['doctor']).stderr).toBe('');
});

test('a pin outlives being said again with an expiry, and passes to the note that replaces it', () => {
  const shop = project();
  const pinned = shop.note('Never deploy on Fridays', '--pin');
  shop.note('Never deploy on Fridays', '--expires', daysAgo(1));
  expect(shop.briefing).toMatch(/Pinned\n.*Never deploy on Fridays/);
  shop.note('Deploy until noon on Fridays', '--replaces', pinned.id);
  expect(shop.longMemory).toMatch(/## Pinned\n.*until noon/);
});

test('closing work that has been reworded closes its latest wording', () => {
  const shop = project();
  const first = shop.note('Write the template', '--section', 'pending');
  shop.note('Write the Spanish template', '--section', 'pending', '--replaces', first.id);
  expect(shop.carryover('close', first.id)).toContain('Closed: Write the Spanish template');
  expect(shop.briefing).not.toContain('Spanish');
});

test('a note that replaces an item changes only its words, unless a flag says otherwise', () => {
  const shop = project();
  const replace = (words, text, ...flags) =>
    shop.note(text, '--replaces', shop.items().find((item) => item.text.includes(words)).id, ...flags);
  shop
    .session({ at: `${daysAgo(35)}T10:00:00Z` })
    .turn('Add search', 'Search is in.')
    .stop();
  shop.write('.memory/long_memory.md', `## How we work\n- ${today()} Show a red test first\n`);
  shop.note('The freeze is on', '--expires', '2w');
  shop.note('Write the template', '--section', 'pending');

  expect(replace('Add search', 'Added the filter')).toMatchObject({ section: 'done', date: daysAgo(35) });
  expect(replace('template', 'Write the Spanish template')).toMatchObject({ section: 'pending', status: 'open' });
  replace('red test', 'Show a failing test first');
  replace('freeze', 'The API is frozen');
  expect(shop.longMemory).toMatch(/## How we work\n- \S+ Show a failing test first/);
  expect(shop.longMemory).not.toMatch(/^- .*Added the filter <!--/m);
  expect(replace('Spanish', 'Templates are Spanish', '--section', 'decided').section).toBe('decided');

  shop.clock = Date.now() + 15 * 86_400_000;
  expect(shop.items().find(({ text }) => text === 'The API is frozen').status).toBe('expired');
});
