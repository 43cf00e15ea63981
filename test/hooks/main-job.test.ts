import { expect, test } from 'vitest';
import { daysAgo, project } from '../support/project.ts';

const isItem = (line) => line.startsWith('- ') && !line.startsWith('- Left open');

test("Monday's session is handed Friday's work", () => {
  const shop = project();
  const friday = shop.session({ at: `${daysAgo(3)}T16:42:00Z` });
  expect(friday.start()).toEqual({ context: '', notice: '' });
  friday
    .user('Fix the cart total, it ignores quantity')
    .bash('npm test', 'AssertionError: expected 30, got 10\nTests  1 failed | 42 passed (43)', 1)
    .say('Found it: the root cause is that total() sums prices without multiplying by qty.')
    .edit('src/cart.ts')
    .bash('npm test', 'Tests  43 passed (43)')
    .reply('The total now multiplies by quantity.\n\nStill to do: discount codes round down.')
    .stop();
  friday.turn("Let's keep prices in integer cents instead of floats, because floats drifted.", 'Understood.').stop();

  expect(shop.read(`.memory/sessions/${daysAgo(3)}.md`)).toMatch(
    /## Done\n- 16:42 Fix the cart total.*src\/cart\.ts[\s\S]*## Decided\n.*integer cents[\s\S]*## Encountered\n[\s\S]*## Pending\n- \[ \] .*discount codes/,
  );
  expect(shop.longMemory).toContain('integer cents');
  const { context, notice } = shop.session().start();
  for (const fact of ['integer cents', 'multiplying by qty', 'discount codes round down', 'expected 30, got 10']) {
    expect(context).toContain(fact);
  }
  expect(notice).toMatch(/^Carryover: \w+ on main, 1 open; long memory changed: \d lines? added \(\/memories\)$/);
  expect(shop.briefing.split('\n')).toEqual(expect.arrayContaining(context.split('\n').filter(isItem)));
});

test("the agent's echo of a choice is no second decision", () => {
  const shop = project();
  shop
    .session()
    .turn('Use pnpm instead of npm', 'OK, switched to pnpm.')
    .turn("Let's use SQLite", 'Going with SQLite.')
    .stop();
  expect(shop.texts('decided')).toEqual([
    expect.stringContaining('instead of npm'),
    expect.stringContaining('use SQLite'),
  ]);
});

test('a Done line repeats no hunch from the way', () => {
  const shop = project();
  shop
    .session()
    .user('Why is login flaky?')
    .say("Maybe it's the session cache.")
    .edit('auth.ts')
    .reply('Allowed 30 s of skew.')
    .stop();
  expect(shop.texts('done')).toEqual(['Why is login flaky? → Allowed 30 s of skew. Changed auth.ts (not committed).']);
});

test('a prompt and a reply of 10 MB each give bounded items', () => {
  const shop = project();
  const { path } = shop
    .session()
    .turn(`Explain ${'a.b(c) "x" '.repeat(900_000)}`, 'The cause is, because '.repeat(450_000));
  shop.carryover('import', path);
  expect(shop.texts('done')).toHaveLength(1);
  expect(Math.max(...shop.texts().map(({ length }) => length))).toBeLessThanOrEqual(600);
});
