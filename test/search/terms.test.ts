import fc from 'fast-check';
import { expect, test } from 'vitest';
import { countTerms, searchTerms } from '../../lib/core/text/words.ts';

const matches = (query, text) => searchTerms(query).every((term) => countTerms(text).has(term));

test.each([
  ['retrying', 'The upload is retried twice'],
  ['migrations', 'We migrated the schema'],
  ['filing', 'one file'],
  ['cart total', 'calculateCartTotal() was wrong'],
  ['calculateCartTotal', 'see calculateCartTotal()'],
  ['cart.test.ts MAX_RETRIES', 'MAX_RETRIES is set in src/cart.test.ts.'],
  ['calculatecarttotal', 'see calculateCartTotal()'],
  ['http server', 'the HTTPServer class'],
  ['max retries', 'MAX_RETRIES=3'],
  ['billing invoice', 'src/billing/invoice.ts'],
  ['cafe resume', 'Le café du résumé'],
  ['RÉSUMÉ', 'the resume page'],
  ['кэш', 'Кэш отключён'],
  ['οδός', 'ΟΔΟΣ'],
  ['api', 'ＡＰＩキー'],
  ['認証', 'ユーザー認証を修正した'],
  ['トークン', 'ﾄｰｸﾝを更新'],
  ['猫', '黑猫在睡觉'],
  ['결제', '결제가 실패했다'],
  ['MIT licence', 'the MIT licence'],
  ['the', 'the end'],
])('%s finds %s', (query, text) => {
  expect(searchTerms(query)).not.toEqual([]);
  expect(matches(query, text)).toBe(true);
});

test.each([
  ['npm', 'use pnpm'],
  ['cart', 'a cartography tool'],
  ['認証', '確認と証明'],
  ['MIT licence', 'the Apache licence'],
])('%s does not find %s', (query, text) => expect(matches(query, text)).toBe(false));

const endings = [
  '',
  's',
  'ies',
  'y',
  'ed',
  'ing',
  'ation',
  'ational',
  'bility',
  'bly',
  'ency',
  'ively',
  'izer',
  'eed',
  'll',
];
const word = fc.oneof(
  fc.tuple(fc.stringMatching(/^[a-zA-Z]{1,7}$/), fc.constantFrom(...endings)).map((parts) => parts.join('')),
  fc.string({ unit: fc.constantFrom(...'aéİßΣςЖж猫がカー한ภ1_. '), maxLength: 8 }),
  fc.string({ unit: 'grapheme', maxLength: 4 }),
);

test('the quick scan finds exactly the terms that the index would hold', () => {
  fc.assert(
    fc.property(fc.array(word, { maxLength: 6 }), fc.array(word, { maxLength: 3 }), (words, others) => {
      const text = words.join(' ');
      const terms = searchTerms([...words, ...others].join(' '));
      const countsOf = (counts) => terms.map((term) => counts.get(term));
      expect(countsOf(countTerms(text, terms))).toEqual(countsOf(countTerms(text)));
    }),
    { seed: 1, numRuns: 1000 },
  );
});
