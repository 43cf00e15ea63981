import { expect, test } from 'vitest';
import { daysAgo, project } from '../support/project.ts';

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
    /## Done\n- 16:42 Fix the cart total[\s\S]*src\/cart\.ts[\s\S]*## Decided\n.*integer cents[\s\S]*## Encountered\n.*root cause.*\n.*expected 30, got 10[\s\S]*## Pending\n- 16:42 .*discount codes/,
  );
  expect(shop.longMemory).toMatch(/## Recent work\n.*\(main\) Fix the cart total.* → The total now multiplies/);
  const { context, notice } = shop.session().start();
  for (const fact of ['integer cents', 'multiplying by qty', 'discount codes round down']) {
    expect(context).toContain(fact);
  }
  expect(notice).toMatch(/^Carryover: \w+ on main, “Fix the cart total, it ignores quantity”$/);
  expect(shop.briefing).toContain(context);
});

test('a prompt and a reply of 10 MB each give bounded items', () => {
  const shop = project();
  const { path } = shop
    .session()
    .turn(`Explain ${'a.b(c) "x" '.repeat(900_000)}`, 'The cause is, because '.repeat(450_000));
  shop.carryover('import', path);
  expect(shop.texts('done')).toHaveLength(1);
  expect(Math.max(...shop.texts().map(({ length }) => length))).toBeLessThanOrEqual(600);
  expect(shop.items()[0].body.length).toBeLessThanOrEqual(6000);
});
