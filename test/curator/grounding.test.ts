import { expect, test } from 'vitest';
import { foreignNumber, lackOfGround } from '../../lib/core/curator/grounding.ts';

test.each([
  [
    'we could go with decimal.js but it is 30 KB, so keep cents; floats were drifting in ./src/cart.ts',
    'Chose integer cents in src/cart.ts, because floats drifted. Rejected decimal.js: 30 KB, e.g. for add and/or round.',
  ],
  ['Commit 9f2c1ab77e made the reads and writes atomic in save', 'Since 9f2c1ab, `save()` is atomic for read/write.'],
  ['Зберігаймо ціни в копійках, бо дробові числа дають похибку', 'Вирішено зберігати ціни в копійках через похибки.'],
  ['価格は整数で保存しましょう。浮動小数点は誤差が出ます。', '浮動小数点の誤差のため、価格を整数で保存する。'],
  ['Always run the migrations before the seed, please', 'The user asked to always run migrations before seeding.'],
])('a paraphrase of "%s" passes', (said, text) => {
  expect(lackOfGround(text, { all: said, persons: said })).toBeUndefined();
});

test.each([
  ['Commit 9f2c1ab fixed the cart', 'Commit 9f2c1ab99 fixed the cart.', '9f2c1ab99'],
  ['The bug was in src/cart.ts', 'The bug was in art.ts.', 'art.ts'],
  ['The bug was in src/cart.ts', 'The bug was in src/billing.', 'billing'],
  ['The bug was in the settings', 'The bug was in the .env settings.', '.env'],
  ['The orders are stored in Postgres', 'The orders are stored in MongoDB.', 'MongoDB'],
  ['価格は整数で保存しましょう。', '毎晩バックアップを削除する。', 'too few'],
])('"%s" is no ground for "%s"', (said, text, reason) => {
  expect(lackOfGround(text, { all: said, persons: said })).toContain(reason);
});

test.each([
  ['Keep the audit log for 30 days.', '30'],
  ['Keep the audit log for 90 days, as 2 lawyers asked.', undefined],
  ['Keep the audit log for 120 days.', undefined],
  ['Keep the audit log for three months.', undefined],
])('rewording "for 90 days" as "%s" changes the number %s', (text, number) => {
  expect(foreignNumber(text, 'Keep the audit log for 90 days.', 'Make that 120 days.')).toBe(number);
});
