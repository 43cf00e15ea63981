import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { project, randomText } from '../support/project.ts';
import { curate, log } from './memory.ts';

function fixTheCart(shop, request = 'Fix the cart total') {
  return shop
    .session()
    .turn('What does the walrus module do?', 'It computes shipping rates for the walrus carrier.')
    .user(request)
    .bash('npm test', 'AssertionError: expected 30, got 10\nTests  1 failed | 42 passed (43)', 1)
    .say('Found it: the root cause is that total() sums prices without multiplying by qty.')
    .edit('src/cart.ts')
    .bash('npm test', 'Tests  43 passed (43)')
    .reply('The total now multiplies by quantity.');
}

test('an item comes with its turn and the turns of its session, from the diary alone', () => {
  const shop = project();
  const token = `ghp_${randomText(36)}`;
  const session = fixTheCart(shop, `Fix the cart total. Push with ${token}`);
  session.stop();
  rmSync(session.path);
  const failure = shop.items('encountered').find(({ by }) => by === 'tool');
  const shown = shop.json('show', failure.id);
  expect(shown).toMatchObject({ ...failure, files: ['src/cart.ts'], lineage: [], turns: shop.items('done') });
  expect(shown.goal).toContain('Fix the cart total');
  expect(shown.outcome).toContain('multiplies by quantity');
  expect(shown.exchange.request).toMatch(/^Fix the cart total\. Push with \[secret:/);
  expect(shown.exchange.reply).toMatch(/^The total now multiplies by quantity\./);
  expect(shop.json('show', failure.turn).id).toBe(`${failure.turn}.0`);
  const printed = shop.carryover('show', failure.turn);
  expect(printed).toMatch(/Fix the cart[\s\S]*Changed src\/cart\.ts[\s\S]*Its session[\s\S]*walrus carrier/);
  for (const part of ['sums prices', failure.text, shop.items('done')[0].id]) expect(printed).toContain(part);
  expect(printed).not.toContain(token);
});

test('a fact comes with its quote and its source turns', () => {
  const shop = project();
  const entry = log(shop, 30, 'done', 'Show me the red test first → Will do.', { body: 'Here it is, failing.' });
  const fields = { quote: 'the red test first', sources: [entry.split('.')[0]] };
  const [id] = curate(shop, ['The user wants a failing test before any fix.'], fields);
  expect(shop.json('show', id)).toMatchObject({
    quote: fields.quote,
    lineage: [{ relation: 'derives from', id: entry }],
  });
  expect(shop.carryover('show', id)).toMatch(/Quote\n {2}the red test first\n[\s\S]*Here it is, failing/);
});

test('the lineage has what an item replaced, and all that replaced it', () => {
  const shop = project();
  const first = shop.note('Use npm.').id;
  const second = shop.note('Use yarn.', '--replaces', first).id;
  const third = shop.note('Use pnpm.', '--replaces', second).id;
  const lineage = (id) => shop.json('show', id).lineage.map(({ relation, id: other }) => [relation, other]);
  expect(lineage(first)).toEqual([
    ['replaced by', second],
    ['replaced by', third],
  ]);
  expect(lineage(second)).toEqual([
    ['replaces', first],
    ['replaced by', third],
  ]);
  expect(lineage(third)).toEqual([['replaces', second]]);
  expect(shop.carryover('show', first.slice(0, 8))).toMatch(/replaced[\s\S]*Replaced by[\s\S]*Use pnpm/);
  expect(shop.cli(['show', 'nothing'])).toMatchObject({ code: 1, stderr: expect.stringContaining('carryover search') });
});
