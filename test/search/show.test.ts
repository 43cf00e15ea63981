import { copyFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { project, randomText } from '../support/project.ts';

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

const causeIn = (shop) => shop.items('encountered').find(({ text }) => text.includes('sums prices'));

test('an item comes with its turn and the redacted exchange, while the transcript exists', () => {
  const shop = project();
  const token = `ghp_${randomText(36)}`;
  const session = fixTheCart(shop, `Fix the cart total. Push with ${token} <private>my address</private>`);
  session.stop();
  const cause = causeIn(shop);
  const shown = shop.json('show', cause.id);
  expect(shown).toMatchObject({ ...cause, files: ['src/cart.ts'], lineage: [] });
  expect(shown.goal).toContain('Fix the cart total');
  expect(shown.outcome).toContain('multiplies by quantity');
  expect(shown.exchange.request).toMatch(/^Fix the cart total\. Push with \[secret:.*\[private\]$/);
  expect(shown.exchange.steps.join('\n')).toMatch(/npm test, which failed[\s\S]*Found it[\s\S]*Changed src\/cart\.ts/);
  expect(shown.exchange.reply).toBe('The total now multiplies by quantity.');
  const printed = shop.carryover('show', cause.id);
  expect(printed).toMatch(/Goal: Fix[\s\S]*Outcome:[\s\S]*Original request[\s\S]*Steps[\s\S]*Original reply/);
  for (const absent of [token, 'my address', 'walrus']) expect(printed).not.toContain(absent);
  expect(shop.json('show', cause.turn).id).toBe(`${cause.turn}.0`);

  rmSync(session.path);
  expect(shop.json('show', cause.id)).toEqual({ ...shown, exchange: null });
  expect(shop.carryover('show', cause.id)).toContain('Its transcript is not on this machine');
});

test('the exchange is found in an imported file of any name', () => {
  const shop = project();
  const session = fixTheCart(shop);
  copyFileSync(session.path, join(shop.base, 'old.jsonl'));
  rmSync(session.path);
  shop.carryover('import', join(shop.base, 'old.jsonl'));
  expect(shop.json('show', causeIn(shop).id).exchange.request).toBe('Fix the cart total');
});

test('once part of a turn is forgotten, its exchange is withheld', () => {
  const shop = project();
  fixTheCart(shop).stop();
  const cause = causeIn(shop);
  shop.carryover('forget', cause.id, '--yes');
  expect(shop.cli(['show', cause.id])).toMatchObject({ code: 1, stdout: '' });
  const left = shop.items().filter(({ turn }) => turn === cause.turn);
  expect(left).not.toEqual([]);
  for (const { id } of left) {
    expect(shop.json('show', id).exchange).toBeNull();
    expect(shop.carryover('show', id)).not.toContain('sums prices');
  }
  expect(shop.json('search', 'sums qty')).toEqual([]);
});

test('the lineage runs both ways, to its ends', () => {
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
  expect(lineage(third)).toEqual([
    ['replaces', first],
    ['replaces', second],
  ]);
  expect(shop.carryover('show', first.slice(0, 8))).toMatch(/replaced[\s\S]*Replaced by .*Use pnpm/);
  expect(shop.cli(['show', 'nothing'])).toMatchObject({ code: 1, stderr: expect.stringContaining('carryover search') });
});
