import { expect, test } from 'vitest';
import { daysAgo, project, randomText, today } from '../support/project.ts';

const pageOf = (session) =>
  JSON.parse(session.hook('long-memory', { hook_event_name: 'SessionStart', source: 'startup' }).stdout)
    .hookSpecificOutput.additionalContext;

test('with a full page and a long day, both parts are in budget, and have the newest correction', () => {
  const shop = project();
  const rules = Array.from({ length: 400 }, (_, index) => `Rule ${index} of the house style applies to every module.`);
  shop.write('.memory/facts.md', `## Learned\n${rules.map((rule) => `- ${daysAgo(9)} ${rule}\n`).join('')}`);
  const old = shop.note('Ship the nightly build from the blue cluster.');
  const session = shop.session();
  for (let turn = 0; turn < 80; turn++)
    session.turn(`Tidy module ${turn} of the importer`, `Module ${turn} is tidy. `.repeat(40));
  session.stop();
  shop.note('Ship the nightly build from the green cluster.', '--replaces', old.id);
  const [work, page] = [shop.session().start().context, pageOf(shop.session())];
  expect(Math.max(work.length, page.length)).toBeLessThanOrEqual(9500);
  expect(work.length).toBeGreaterThan(8500);
  expect(work).toMatch(/Tidy module 0 .*\d+ turns left out.*Module 79 is tidy/s);
  expect(page).toContain('green cluster');
  expect(work + page).not.toMatch(/blue cluster|<!--/);
  expect(Buffer.byteLength(shop.longMemory)).toBeLessThanOrEqual(8000);
  expect([page.match(/Rule \d+/g), work.match(/Rule \d+/g)]).toEqual([shop.longMemory.match(/Rule \d+/g), null]);

  shop.carryover('config', 'longMemoryBytes', '60000');
  shop.carryover('condense');
  expect(shop.session().start().notice).toMatch(/\d+ lines of long memory did not fit/);
});

test('briefingChars sizes where work stopped, and 0 turns that part off while capture goes on', () => {
  const shop = project();
  shop.note('Deploy from tags only.');
  shop.carryover('config', 'briefingChars', '0');
  shop.session().turn('Add search to the catalog', 'Search is in. '.repeat(400)).stop();
  expect([shop.session().start().context, shop.texts('done').length]).toEqual(['', 1]);
  expect(pageOf(shop.session())).toContain('from tags');
  shop.carryover('config', 'briefingChars', '2500');
  const { context } = shop.session().start();
  expect([context.length <= 2500, context.includes('Search is in')]).toEqual([true, true]);
});

test('notes that differ only in their signs are different facts', () => {
  const shop = project();
  const texts = ['The parser is written in C++', 'The parser is written in C#', 'Alert if > 5', 'Alert if < -5'];
  for (const text of texts) shop.note(text);
  for (const shown of [shop.longMemory, shop.briefing]) expect(texts.filter((it) => shown.includes(it))).toEqual(texts);
});

test('a resumed session gets only what is new; a cleared one and /reload-memory get all', () => {
  const shop = project();
  shop.note('Deploy from tags only.');
  shop.session().turn('Add search', 'Search is in.').stop();
  const session = shop.session();
  const first = session.start().context;
  expect(session.start('resume').context).toBe('');
  expect(session.slash('reload-memory').context).toBe(first);
  shop.note('Keep prices in cents.');
  const { context } = session.start('resume');
  expect([context.includes('in cents'), context.includes('from tags')]).toEqual([true, false]);
  expect(session.start('clear').context).toContain('Search is in');
});

test("after a compaction, the session's own items come first", () => {
  const shop = project();
  shop.note('Deploy from tags only.');
  const own = shop.session().turn('Add search to the catalog', 'Search is in.');
  own.stop();
  shop.session().turn('Add paging to the orders', 'Paging is in.').stop();
  const { context } = own.compact().start('compact');
  expect(context).toMatch(/Add search to the catalog[\s\S]*Search is in[\s\S]*Paging is in/);
});

test('the last day with entries is handed back, however long ago', () => {
  const shop = project();
  shop
    .session({ at: `${daysAgo(200)}T09:00:00Z` })
    .turn('Add search', 'Search is in.')
    .stop();
  expect(shop.briefing).toMatch(new RegExp(`${daysAgo(200)}\n.*\n.*Search is in`));
});

test('a secret typed into a line of ours is not handed back or condensed', () => {
  const shop = project();
  shop.session().turn('Add search', 'Search is in.').stop();
  shop.note('Deploy from tags only.');
  const [token, file] = [`ghp_${randomText(36)}`, `.memory/sessions/${today()}.md`];
  shop.write(file, shop.read(file).replace('Search is in', `Search uses ${token}`));
  shop.write('.memory/long_memory.md', shop.longMemory.replace('tags only', `tags with ${token}`));
  expect(shop.briefing.match(/\[secret:github#/g)).toHaveLength(2);
  shop.carryover('condense', '--rebuild');
  expect(shop.briefing + shop.longMemory.split('## Recent work')[1]).not.toContain(token);
});
