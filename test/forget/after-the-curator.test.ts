import { join } from 'node:path';
import { expect, test } from 'vitest';
import { printed, talk, write } from '../curator/replies.ts';
import { project } from '../support/project.ts';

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
