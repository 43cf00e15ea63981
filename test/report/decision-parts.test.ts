import fc from 'fast-check';
import { expect, test } from 'vitest';
import { splitDecision } from '../../lib/features/report/decision-parts.ts';

test('labelled parts leave the decision, in any order', () => {
  expect(
    splitDecision('Keep cents. Constraint: no new dependency. Why: floats drift. Rejected: decimal.js, 30 KB.'),
  ).toEqual({
    decision: 'Keep cents.',
    reason: 'floats drift.',
    rejected: 'decimal.js, 30 KB.',
    constraint: 'no new dependency.',
  });
});

test.each([
  ['Use pnpm (reason: the disk is small)', { reason: 'the disk is small' }],
  ['Use a worker. **Alternatives:** Comlink', { rejected: 'Comlink' }],
  ['Use Postgres because we need two writers.', { reason: 'we need two writers' }],
  ['Tidy up (map instead of `each()`) first', { rejected: '`each()`' }],
  ['Use ky rather than axios v1.2, because it is smaller.', { rejected: 'axios v1.2', reason: 'it is smaller' }],
  ['Instead of polling, use webhooks', { rejected: 'polling' }],
  ['Use Postgres instead of Redis for invoices', { rejected: 'Redis' }],
  ['Drop it because some, e.g. Safari, lack it.', { reason: 'some, e.g. Safari, lack it' }],
  ['Use `a instead of b` because `x. Why: y` fails', { reason: '`x. Why: y` fails' }],
  ["On garde Vite au lieu de Webpack parce qu'il est rapide.", { rejected: 'Webpack', reason: 'il est rapide' }],
  ['Беремо Redis замість Memcached, бо потрібні черги.', { rejected: 'Memcached', reason: 'потрібні черги' }],
  ['使用 Redis 而不是 Memcached，因为需要队列。', { rejected: 'Memcached', reason: '需要队列' }],
  ['Usamos Vite en lugar de Webpack porque es rápido.', { rejected: 'Webpack', reason: 'es rápido' }],
  ['Wir nehmen Vite statt Webpack, weil es schnell ist.', { rejected: 'Webpack', reason: 'es schnell ist' }],
  ['Keep the API that has been public since 2021.', {}],
  ['Store UTC, not that it matters much. The API must stay as it is.', {}],
  ['Poll instead of push, because of the proxy? No idea yet.', {}],
])('%s', (text, expected) => {
  const { decision: _, ...parts } = splitDecision(text);
  expect(parts).toEqual(expected);
});

test('no word of a decision is lost, and none is made up', () => {
  const cues = ['Why:', 'Rejected:', 'Constraint:', 'because', 'instead of', ', not', 'must', '.', '`', '(', ')'];
  const pieces = fc.array(
    fc.oneof(
      fc.constantFrom(...cues),
      fc.nat(99).map((number) => `w${number}`),
    ),
  );
  const wordsOf = (text) => new Set(text.match(/w\d+/g));
  fc.assert(
    fc.property(pieces, (some) => {
      const text = some.join(' ');
      expect(wordsOf(Object.values(splitDecision(text)).join(' '))).toEqual(wordsOf(text));
    }),
    { seed: 1, numRuns: 500 },
  );
});
