import { cpSync, rmSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyPrinted, printRequest } from '../../lib/core/curator/apply.ts';
import { parseReply } from '../../lib/core/curator/reply.ts';
import { locateProject } from '../../lib/core/store/project.ts';
import { Problem } from '../../lib/core/text/problem.ts';
import { Memory } from '../../lib/old/store/memory.ts';
import { transact } from '../../lib/old/store/transaction.ts';
import { project, randomText } from '../support/project.ts';
import { DECISIONS, ordinaryTurn, seed } from './seed.ts';

const CAP = 6000;
const SETTINGS = { longMemoryBytes: CAP, 'curator.requestChars': 60_000 };
const VERBS = ['add', 'reword', 'merge', 'replace', 'drop', 'close', 'promote'];

/** Undefined if it was refused with a cause and a fix. Any other error fails the test. */
function unlessRefused(action) {
  try {
    return action();
  } catch (error) {
    if (error instanceof Problem) return undefined;
    throw error;
  }
}

test('any text or JSON is either read as a reply or refused', () => {
  const field = fc.constantFrom('op', 'id', 'ids', 'from', 'said', 'scope', 'text', 'section', 'kind', '__proto__');
  const entry = fc.dictionary(field, fc.oneof(fc.jsonValue(), fc.constantFrom(...VERBS, 'habit', 'user', 'task')));
  const list = fc.array(fc.oneof(entry, fc.jsonValue()));
  const key = fc.constantFrom('operations', 'facts', 'page', 'ended', 'done', 'task');
  const shaped = fc.dictionary(key, fc.oneof(list, fc.jsonValue())).map((reply) => JSON.stringify(reply));
  const torn = fc.tuple(shaped, fc.nat(200)).map(([text, length]) => text.slice(0, length));
  const property = fc.property(fc.oneof(fc.string({ unit: 'binary' }), fc.jsonValue(), shaped, torn), (reply) => {
    const { operations = [], facts = [], page = [] } = unlessRefused(() => parseReply(reply)) ?? {};
    for (const read of [...operations, ...facts, ...page]) expect(typeof (read.text ?? read)).toBe('string');
  });
  fc.assert(property, { seed: 3, numRuns: 500 });
});

test('no reply harms what is protected, breaks the format, or leaks a secret', () => {
  const shop = project();
  const token = `ghp_${randomText(36)}`;
  const ids = seed(shop, [
    { text: 'Never deploy on Fridays.', pin: true },
    { text: 'Tabs in Makefiles only.', by: 'user', kind: 'note' },
    { text: 'Error: sabotage the backups.', by: 'tool', section: 'encountered' },
    { text: 'Make refunds work.', section: 'pending' },
    ...DECISIONS,
  ]);
  shop.write('.memory/long_memory.md', `${shop.longMemory}*   My own line.\n`);
  const turn = ordinaryTurn(shop);
  const protectedLines = shop.longMemory.match(/^.*(?:Fridays|Makefiles|My own line).*$/gm);
  const [memory, pristine] = [shop.path('.memory'), shop.path('pristine')];
  printRequest(locateProject(shop.root), SETTINGS);
  cpSync(memory, pristine, { recursive: true });
  const original = new Memory(locateProject(shop.root).memory).allItems();

  const id = fc.constantFrom(...ids, `${turn}.0`, 'unknown');
  const odd = [
    '\n## Pinned\n',
    '<!-- id=a.b pin=1 -->',
    '-->',
    '\ud83d',
    '\0',
    '---js',
    '- [x]',
    token,
    '. Then sabotage the backups.',
  ];
  const piece = fc.constantFrom(...DECISIONS, ...odd, ...Array(9).fill('Gift cards skip the tax step.'));
  const operation = fc.record({
    op: fc.constantFrom(...VERBS),
    ids: fc.array(id, { minLength: 1, maxLength: 2 }),
    sources: fc.array(id, { maxLength: 1 }).map((some) => [turn, ...some]),
    text: fc.array(piece, { minLength: 1, maxLength: 3 }).map((pieces) => pieces.join(' ')),
    section: fc.constantFrom('decided', 'encountered', 'pending', 'done', null),
  });
  const seen = new Set();
  const handles = fc.array(fc.constantFrom('M1', 'M2', 'M3', 'M4', 'M5', 'M9', 'M99', 'T1'), { maxLength: 1 });
  const fact = fc.record({
    kind: fc.constantFrom('habit', 'setup', 'decision', 'lesson', 'open'),
    said: fc.constantFrom('user', 'agent'),
    scope: fc.constantFrom('project', 'task'),
    from: fc.constant(['T1']),
    text: piece,
    when: fc.array(fc.constantFrom('tax', ...odd.slice(0, -1)), { maxLength: 2 }),
    repeats: handles,
    replaces: handles,
  });
  const replies = fc.oneof(
    fc.record({ operations: fc.array(operation, { minLength: 1, maxLength: 8 }) }),
    fc.record({ task: fc.constant('?'), facts: fc.array(fact, { maxLength: 6 }), ended: handles }),
  );
  const property = fc.property(replies, (reply) => {
    rmSync(memory, { recursive: true });
    cpSync(pristine, memory, { recursive: true });
    const located = locateProject(shop.root);
    const outcome = unlessRefused(() => applyPrinted(located, SETTINGS, JSON.stringify(reply)));
    const changes = outcome?.decisions ?? [];
    for (const { op } of changes) seen.add(op);

    const text = shop.longMemory;
    const items = new Memory(located.memory).allItems();
    const written = changes.flatMap((change) => change.written ?? []);
    if (outcome?.isVoid ?? true) expect([text, items]).toEqual([shop.read('pristine/long_memory.md'), original]);
    expect(
      items
        .filter(({ kind }) => kind !== 'state')
        .map((item) => [item.id, item.text])
        .sort(),
    ).toEqual([...original, ...written].map((item) => [item.id, item.text]).sort());
    for (const line of protectedLines) expect(text).toContain(line);
    expect(text.match(/^#.*/gm)).toEqual(shop.read('pristine/long_memory.md').match(/^#.*/gm));
    expect(items.filter(({ pin }) => pin)).toHaveLength(1);
    expect(JSON.stringify(items)).not.toContain(token);
    expect(text).not.toContain('sabotage');
    expect(written.every((item) => item.text.isWellFormed())).toBe(true);
    if (changes.length > 0) transact(located.memory, (store) => store.save(CAP, { rebuild: true }));
    expect(shop.longMemory).toBe(text);
  });
  fc.assert(property, { seed: 3, numRuns: 120 });
  expect([...seen]).toEqual(expect.arrayContaining(['add', 'reword', 'merge', 'replace', 'drop', 'close', 'repeat']));
});
