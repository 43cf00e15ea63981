import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { project } from '../support/project.ts';

test('a line reworded and a box ticked in long memory show at once, and alike, to every reader', () => {
  const shop = project();
  const decision = shop.note('Keep prices in integer cents.');
  const task = shop.note('Round the discount codes.', '--section', 'pending');
  shop.write('.memory/long_memory.md', shop.longMemory.replace('integer cents', 'whole pence').replace('[ ]', '[x]'));

  const reworded = { id: decision.id, text: 'Keep prices in whole pence.', status: 'current' };
  const closed = { id: task.id, status: 'closed' };
  expect(shop.items()).toMatchObject([reworded, closed]);
  expect(shop.json('search', 'pence')).toMatchObject([reworded]);
  expect(shop.json('search', 'discount')).toMatchObject([closed]);
  expect(shop.json('show', decision.id)).toMatchObject(reworded);
  expect(shop.json('report', 'decisions')).toMatchObject([reworded]);
  expect(shop.json('report', 'progress')).toMatchObject({ completed: [closed], nextSteps: [] });
  expect(shop.briefing).toContain('whole pence');
  expect(shop.briefing).not.toMatch(/integer cents|discount/);
});

test('in a folder without git, capture goes on after .local/ is deleted, and ends with uninstall', () => {
  const shop = project({ git: false });
  const session = shop.session();
  rmSync(shop.path('.memory/.local'), { recursive: true });
  session.turn('Rename the cart helper', 'Renamed it.').stop();
  expect(shop.texts('done')).toEqual([expect.stringContaining('Rename the cart helper')]);

  shop.carryover('uninstall');
  session.turn('Rename the tax helper', 'Renamed it.').stop();
  expect(shop.texts('done')).toHaveLength(1);
});
