import { expect, test } from 'vitest';
import { writeHistory } from '../../bench/history.ts';
import { daysAgo, project, randomText, today } from '../support/project.ts';

test('with full long memory and a long day, the briefing is in budget and has the newest correction', () => {
  const shop = project();
  writeHistory(shop, 400);
  const old = shop.note('Ship the nightly build from the blue cluster.');
  const session = shop.session();
  for (let turn = 0; turn < 80; turn++)
    session.turn(`Tidy module ${turn} of the importer`, `Module ${turn} is tidy. `.repeat(12));
  session.stop();
  shop.note('Ship the nightly build from the green cluster.', '--replaces', old.id);
  const { context } = shop.session().start();
  expect(context.length).toBeLessThanOrEqual(9500);
  expect(context.length).toBeGreaterThan(8500);
  expect(context.slice(context.indexOf('## Log of')).length).toBeGreaterThan(3500);
  expect(context).toContain('green cluster');
  expect(context).toContain('Module 79 is tidy');
  expect(context).not.toMatch(/blue cluster|<!--/);
  expect(context).toMatch(/Left out: \d+ items.*cli\.cjs search/);
  const lines = context.split('\n').filter((line) => line.startsWith('- '));
  expect(new Set(lines).size).toBe(lines.length);
  expect(Buffer.byteLength(shop.longMemory)).toBeLessThanOrEqual(8000);

  const next = shop.session();
  const parts = () =>
    JSON.parse(shop.read('.claude/settings.json')).hooks.SessionStart.map(({ hooks: [{ command }] }) => {
      const input = JSON.stringify(next.payload('session-start', { source: 'startup' }));
      return JSON.parse(shop.run('sh', ['-c', command], { input, env: { CLAUDE_PROJECT_DIR: shop.root } }).stdout);
    });
  const [work, long] = parts().map(({ hookSpecificOutput }) => hookSpecificOutput.additionalContext);
  expect(Math.max(work.length, long.length)).toBeLessThanOrEqual(9500);
  expect(work).toContain('Module 79 is tidy');
  for (const text of shop.longMemory.match(/(?<=^- (?:\[ \] )?\S+ ).*(?= <!--)/gm)) {
    const words = text.replace(/^[\]\s\d-]*/, '');
    expect([long.includes(words), work.includes(`: ${words}`)], words).toEqual([true, false]);
  }
  shop.carryover('config', 'longMemoryBytes', '60000');
  shop.carryover('condense', '--rebuild');
  expect(parts()[0].systemMessage).toMatch(/\d+ lines of long memory did not fit/);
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
  const session = shop.session();
  const first = session.start().context;
  expect(session.start('resume').context).toBe('');
  expect(session.slash('reload-memory').context).toBe(first);
  shop.note('Keep prices in cents.');
  const { context } = session.start('resume');
  expect([context.includes('in cents'), context.includes('from tags')]).toEqual([true, false]);
  expect(session.start('clear').context).toMatch(/from tags[\s\S]*in cents/);
});

test("after a compaction, the session's own items come first", () => {
  const shop = project();
  shop.note('Deploy from tags only.');
  const own = shop.session().turn('Add search to the catalog', 'Search is in.');
  own.stop();
  shop.session().turn('Add paging to the orders', 'Paging is in.').stop();
  const { context } = own.compact().start('compact');
  expect(context).toMatch(/Add search to the catalog[\s\S]*Search is in[\s\S]*from tags[\s\S]*Paging is in/);
});

test('the last day with entries is handed back, however long ago', () => {
  const shop = project();
  shop
    .session({ at: `${daysAgo(200)}T09:00:00Z` })
    .turn('Add search', 'Search is in.')
    .stop();
  expect(shop.briefing).toMatch(new RegExp(`${daysAgo(200)}\n.*Search is in`));
});

test('a secret typed into a line of ours is not handed back or condensed', () => {
  const shop = project();
  shop.session().turn('Add search', 'Search is in.').stop();
  shop.note('Deploy from tags only.');
  const [token, file] = [`ghp_${randomText(36)}`, `.memory/sessions/${today()}.md`];
  shop.write(
    file,
    shop.read(file).replace('Search is in', `Search uses ${token}`).replace('tags only', `tags with ${token}`),
  );
  expect(shop.briefing.match(/\[secret:github#/g)).toHaveLength(2);
  shop.carryover('condense');
  expect(shop.briefing + shop.longMemory).not.toContain(token);
});
