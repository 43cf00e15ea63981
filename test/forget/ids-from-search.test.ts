import { expect, test } from 'vitest';
import { daysAgo, project } from '../support/project.ts';
import { handoffText, saveHandoff, syncInTurn, team } from '../sync/team.ts';

const DAY = `.memory/sessions/${daysAgo(2)}.md`;

test("a handoff's id takes the file and its revisions, and leaves another handoff whole", () => {
  const shop = project();
  saveHandoff(shop, 'The Bluebird gateway doubles the total.');
  saveHandoff(shop, 'The Bluebird gateway triples the total.', '--reason', 'Measured again');
  shop.cli(['handoff', 'save', 'tax'], { input: handoffText('Tax is added twice on gift cards.') });
  const other = shop.read('.memory/handoffs/handoff-tax.md');
  const [{ id }] = shop.json('search', 'bluebird');
  expect(shop.json('forget', id).files).toHaveLength(2);
  shop.carryover('forget', id, '--yes');
  expect(shop.filesHolding('bluebird')).toEqual([]);
  expect(shop.files('.memory/handoffs')).toEqual(['handoff-tax.md']);
  expect(shop.read('.memory/handoffs/handoff-tax.md')).toBe(other);
});

test('a forgotten handoff does not come back through sync', () => {
  const { clones, remote } = team();
  const [ana, ben] = clones;
  saveHandoff(ana, 'The Bluebird gateway doubles the total.');
  syncInTurn(ana, ben);
  ana.carryover('forget', 'handoff-cart', '--yes');
  syncInTurn(ana, ben, ana);
  expect(clones.flatMap((clone) => clone.filesHolding('bluebird'))).toEqual([]);
  expect(clones.flatMap((clone) => clone.files('.memory/handoffs'))).toEqual([]);
  expect(remote.files().filter((name) => name.startsWith('handoffs'))).toEqual([]);
});

test("a paragraph's id takes that paragraph", () => {
  const shop = project();
  shop.write(
    DAY,
    '# Notes\n\nWe met Bluebird today. They want\na discount.\n\nLunch was late.\n\n## Decided\n- Ship it\n',
  );
  shop.carryover('forget', shop.json('search', 'bluebird')[0].id, '--yes');
  expect([...shop.filesHolding('bluebird'), ...shop.filesHolding('discount')]).toEqual([]);
  expect(shop.read(DAY)).toContain('Lunch was late.');
});

test('forgetting a Done item again takes no item whose id starts the same', () => {
  const shop = project();
  const lines = [
    '## Done',
    '- Fix it <!-- id=aaaaaaaaaa.0 -->',
    '## Decided',
    '- Use cents <!-- id=aaaaaaaaaa.0684 -->',
  ];
  shop.write(DAY, `${lines.join('\n')}\n`);
  shop.carryover('forget', 'aaaaaaaaaa.0', '--yes');
  shop.carryover('forget', 'aaaaaaaaaa.0', '--yes');
  expect(shop.texts()).toEqual(['Use cents']);
  expect(shop.cli(['show', 'aaaaaaaaaa.0']).stderr).toContain('forgotten');
});
