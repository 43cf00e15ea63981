import fc from 'fast-check';
import { expect, test } from 'vitest';
import { splitDecision } from '../../lib/features/report/views.ts';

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
  ['Use a queue.\n- Why: it retries\n- Rejected: cron', { reason: 'it retries', rejected: 'cron' }],
  ['Use Postgres instead of Redis because we need two writers.', {}],
  ['Keep `x. Why: y` as it is', {}],
  ['Explain why: it helps. Tell them the reason: cost.', {}],
  ['Which ones? 1 and 3 probably?', {}],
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
