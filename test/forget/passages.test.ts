// Ledgers hold hashes of passages. If a boundary or the hash moved, forgotten text would come back with the next sync.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { passagesIn, tombstoneOf } from '../../lib/core/format/passages.ts';

const AS_FIRST_RELEASED = [
  ['b014c4cdedcdbf08.text', "The cart's total is low"],
  ['42eace225b86fe52.text', 'The cache was\n      not to blame'],
  ['50326dc65f3c4ff2.text', 'src/cart.ts'],
  ['bc6db92fa4975376.text', 'Cart total'],
  ['457c5a5c9a0a86fd.text', 'The total is low. '],
  ['e0c122a535998a84.text', 'It ignores the quantity! '],
  ['d934a4ef4993368c.text', 'This sentence is long enough to have been\nWrapped by an editor.'],
  ['928b78a7d8aec6d5.text', 'A short line'],
  ['cb4a250d29fc9b3c.text', 'Ask the vendor'],
  ['2efa5858f2984bb4.text', 'Call the bank\nand then wait'],
  ['9174980b91d0e779.text', 'Owner: the payments team'],
  ['00084bdc01eb6f04.text', '**Why**: 数量が無視される。'],
  ['8fdc7495b6a5c911.text', '修正が必要です。'],
  ['ad29625a467591aa.text', 'Round once. Then add tax.'],
  ['4baa4fcba9a90466.text', 'Nested, and\n    wrapped'],
  ['84e574fd9d57cc6b.text', 'Quoted step'],
  ['2542115e194f340f.text', '<!-- A comment. With two sentences. -->'],
  ['ab97d97e0968fabd.text', '| Cause | Share |'],
  ['929453cecb6b4452.text', '|---|---|'],
  ['7e3daa90ee4773b0.text', '| Rounding. Twice. | 2% |'],
  ['709bce8b862bb0a3.text', 'total += price;'],
  ['97d6d1401745711b.text', '  return total;'],
  ['caf059b673f62b4c.text', 'Underlined'],
  ['cab53e9cb385ccf2.text', '---'],
];

test('passages and their tombstones are those of the first release', () => {
  const markdown = readFileSync(new URL('passages.txt', import.meta.url), 'utf8');
  expect(passagesIn(markdown).map(({ text }) => [tombstoneOf(text), text])).toEqual(AS_FIRST_RELEASED);
});
