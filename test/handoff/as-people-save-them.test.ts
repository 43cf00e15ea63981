import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { keepWrongTurns, parseDocument, textsOf } from '../../lib/features/handoff/document.ts';
import { project } from '../support/project.ts';
import { FIRST, handoffText, PATH, save } from './sample.ts';
import { WAYS_OF_SAVING } from './ways-of-saving.ts';

const WRITTEN = handoffText().replace('---\n#', 'status: IN PROGRESS\n---\n#');

const WAYS = {
  ...WAYS_OF_SAVING,
  'headings in bold': (text) => text.replace(/^## (.*)/gm, '**$1**'),
  'numbered headings': (text) => text.replace(/^## (.*)/gm, '### 1. $1 (so far)'),
  'a title on top': (text) => `# Checkout\n\n${text.replace('# Checkout\n', '')}`,
  'no front matter': (text) =>
    text.replace(/^---[\s\S]*?# Checkout/, `# Handoff: ${FIRST.description}\n\nStatus: in-progress`),
  'fields in bold': (text) =>
    text.replace(/^---[\s\S]*?# Checkout/, `* **Description**: ${FIRST.description}\n* **Status:** 🚧 In progress`),
  'keys in capitals': (text) => text.replace('status: IN PROGRESS', 'Status: "in_progress"').replace('descr', 'Descr'),
  'invalid YAML beside ours': (text) => text.replace('---\n', '---\nowner: [a: b: {\n'),
};

test('a handoff gives the same briefing however it is saved', () => {
  const shop = project();
  shop.commit('Add checkout', { 'src/checkout.ts': '' });
  shop.write(PATH, WRITTEN);
  const expected = shop.briefing;
  expect(expected).toMatch(
    /IN PROGRESS.*Diagnosis: The database.*Landmine: Staging.*Wrong turn: Raising.*Likeliest cause/s,
  );
  for (const [way, resave] of Object.entries(WAYS)) {
    shop.write(PATH, resave(WRITTEN));
    expect(shop.briefing, way).toBe(expected);
  }
});

test("a change of status keeps the file's encoding, its text and a person's own fields", () => {
  const shop = project();
  const own = '# Ask before closing\nfiles: a.ts, b.ts\nticket: 0123\nowner: [a: b: {\n';
  const text = handoffText()
    .replace('---\n#', `${own}---\n#`)
    .replace('# Checkout\n', '# Checkout\n\nStatus: planned\n');
  shop.write('.memory/handoffs/Handoff_Checkout.md', Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le'));
  shop.carryover('handoff', 'start', 'checkout');
  const saved = readFileSync(shop.path('.memory/handoffs/Handoff_Checkout.md'), 'utf16le');
  expect(saved).toMatch(/^\ufeff---\r\n.*\r\nstatus: IN PROGRESS\r\n/);
  expect(saved.replaceAll('\r\n', '\n')).toContain(`${own}---\n\n${parseDocument(text).body}\n`);
  expect(save(shop, Buffer.from(`\ufeff${handoffText()}`, 'utf16le'), '--reason', 'Again').stdout).toContain(
    'Handoff_Checkout.md as revision 1',
  );
});

test('a file in another encoding is left untouched', () => {
  const shop = project();
  const bytes = Buffer.from(handoffText({ ...FIRST, description: 'Café' }), 'latin1');
  shop.write(PATH, bytes);
  expect(shop.cli(['handoff', 'start', 'checkout'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('UTF-8'),
  });
  expect(readFileSync(shop.path(PATH))).toEqual(bytes);
});

test.each([
  ['description: Cart: wrong total, see #12', { description: 'Cart: wrong total, see #12' }],
  ['description: >\n  Two\n  lines', { description: 'Two lines' }],
  ['status: done # at last\ncommit: 0123e45', { status: 'RESOLVED', commit: '0123e45' }],
  ['status: unresolved', { status: undefined }],
  ['revisions:\n- Measured again', { revisions: [{ reason: 'Measured again' }] }],
  ['revisions:\n  * at: 2026-03-20\n    reason: Fine\n    by: ops', { revisions: [{ at: '2026-03-20', by: 'ops' }] }],
  ['revisions: none', { revisions: [] }],
])('front matter by hand: %j', (fields, expected) => {
  expect(parseDocument(`---\n${fields}\n---\nText`)).toMatchObject({ ...expected, body: 'Text' });
});

test('a status in a quoted log, or prose between two rules, is not a field', () => {
  expect(parseDocument('# Deploy\n## Diagnosis\nStatus: done').status).toBeUndefined();
  expect(parseDocument('# Deploy\n```\nstatus: done\n```').status).toBeUndefined();
  expect(parseDocument('---\nIt fails at night.\n---\nText').body).toContain('It fails at night.');
});

test.each([
  ['paragraphs', '## Dead ends\nCaching: no change.\n\nSharding: too costly.\n## Plan\n- Wait'],
  ['subheadings', '## Wrong turns\n### Caching\nno change.\n### Sharding\n- too costly.\n## Plan\n- Wait'],
  [
    'nested bullets',
    "What didn't work:\n1. Caching:\n   - no change.\n2. **Sharding**: too\n   costly.\n\nPlan:\n- Wait",
  ],
])('wrong turns as %s are found, and survive a revision that has none', (_form, body) => {
  const turns = (text) => textsOf(text, 'Wrong turns');
  expect(turns(body)).toEqual(['Caching: no change.', 'Sharding: too costly.']);
  for (const revised of [
    'Slow.',
    '## Wrong turns\nNone yet.\n## Plan\n- Wait',
    'Wrong turns: none',
    '```\n## Wrong turns\n```',
  ]) {
    expect(turns(keepWrongTurns(revised, [body]).body), revised).toEqual(turns(body));
  }
});

test('a wrong turn that was added to is not doubled, and one that was reworded is kept as it was', () => {
  const old = '## Wrong turns\n- Raising the pool to 50: p95 did not move.';
  expect(keepWrongTurns(`${old} Tried **twice**.`, [old]).restored).toEqual([]);
  expect(keepWrongTurns(old.replace('50', '5'), [old]).body).toMatch(/to 50:.*to 5:/s);
  const table = '## Wrong turns, and why\n| Tried | Why not |\n|---|---|\n| Caching | no change |';
  expect(keepWrongTurns(old, [table]).restored).toEqual(['Caching | no change']);
});
