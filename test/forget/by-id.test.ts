import { join } from 'node:path';
import { expect, test } from 'vitest';
import { printed, talk, write } from '../curator/replies.ts';
import { daysAgo, project } from '../support/project.ts';
import { handoffText, saveHandoff, syncInTurn, team } from '../sync/team.ts';

const SAID = 'the old vendor keeps losing parcels so we leave them';
const FACT = 'Shipping moves away from the former carrier.';
const SIBLING = 'Gift cards skip the tax step.';

/** One turn gave two facts, and the first is in other words than its quote. */
function withFacts() {
  const shop = project();
  const session = talk(shop, [[`Look: ${SAID}. ${SIBLING}`, 'Understood.\n\nRoot cause: their depot floods.']]);
  printed(shop);
  expect(write(shop, [{ text: FACT, quote: SAID, when: ['courier'] }, { text: SIBLING }]).reasons).toEqual([]);
  return { shop, session, fact: shop.items().find(({ text }) => text.includes('carrier')) };
}

test('a fact takes its quoted source, leaves the other facts of its turn, and names what may still hold it', () => {
  const { shop, session, fact } = withFacts();
  const notes = join(shop.home, 'agent-notes/MEMORY.md');
  shop.write(join(shop.home, '.claude/settings.json'), JSON.stringify({ autoMemoryDirectory: '~/agent-notes' }));
  shop.write(notes, 'The carrier is being replaced.');
  shop.write('.memory/handoffs/handoff-post.md', `## Plan\n- As you said, ${SAID}.\n- Ship\n`);
  expect(shop.json('search', 'parcels')).not.toEqual([]);

  const report = shop.carryover('forget', fact.id, '--yes');
  for (const place of [notes, shop.items('encountered')[0].id]) expect(report).toContain(place);
  expect(report).not.toContain('no trace');
  session.stop();
  shop.carryover('import');
  expect(['parcels', 'carrier', 'courier'].flatMap((word) => shop.filesHolding(word))).toEqual([]);
  expect(shop.json('search', 'parcels')).toEqual([]);
  expect(shop.longMemory).toContain('Gift cards skip the tax step');
});

test.each([
  ['its turn', ({ fact }) => [fact.turn]],
  ['its session', ({ session }) => ['--session', session.id]],
  ["its turn's entry", ({ fact }) => [`${fact.turn}.0`]],
  ['a word of its source', () => ['--text', 'parcels']],
])('a fact in other words goes with %s', (_, target) => {
  const made = withFacts();
  made.shop.carryover('forget', ...target(made), '--yes');
  expect(['parcels', 'carrier', 'tax step'].flatMap((word) => made.shop.filesHolding(word))).toEqual([]);
});

test('a fact that another clone derives later from a forgotten turn is erased on arrival', () => {
  const { shop, fact } = withFacts();
  const files = ['long_memory.md', 'facts.jsonl'].map((name) => [`.memory/${name}`, shop.read(`.memory/${name}`)]);
  shop.carryover('forget', fact.turn, '--yes');
  for (const [name, text] of files) shop.write(name, text.replaceAll(fact.id, `${fact.turn}.fffff`));
  shop.carryover('forget', fact.turn, '--yes');
  expect(shop.filesHolding('carrier')).toEqual([]);
});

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
