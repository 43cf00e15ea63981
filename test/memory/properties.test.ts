import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DAY_LAYOUT, Day } from '../../lib/core/diary/day.ts';
import { condense } from '../../lib/core/facts/condense.ts';
import { Facts } from '../../lib/core/facts/facts.ts';
import { PROVENANCES, SECTIONS } from '../../lib/core/format/item.ts';
import { Sheet } from '../../lib/core/format/sheet.ts';
import { oneLine, printable } from '../../lib/core/text/cut.ts';

const DATE = '2026-03-20';
const options = { seed: 7, numRuns: 300 };
const piecesOf = (...pieces) =>
  fc
    .array(fc.oneof(fc.constantFrom(...pieces), fc.string({ unit: 'grapheme', maxLength: 4 })), { maxLength: 14 })
    .map((parts) => parts.join(''));
const MARKS = [
  '<!--',
  '-->',
  ' id=a.1 ',
  '`',
  '``',
  '\\',
  '*',
  '_',
  '&lt;',
  '&',
  '[x] ',
  '](',
  '<b>',
  '## ',
  '- ',
  '10:30 ',
  '$&',
  ' ',
];
const text = piecesOf(...MARKS)
  .map((raw) => oneLine(printable(raw)))
  .filter(Boolean);
const name = fc.oneof(fc.constantFrom('main', 'fix/cart', 'A B'), text);
const item = fc.record(
  {
    id: fc.stringMatching(/^[0-9a-f]{10}\.[0-9a-f]{4}$/),
    date: fc.constant(DATE),
    time: fc.constantFrom('', '09:00', '17:30'),
    section: fc.constantFrom(...SECTIONS),
    text,
    by: fc.constantFrom(...PROVENANCES),
    branch: name,
    author: name,
    files: fc.array(name, { minLength: 1, maxLength: 2 }),
    body: fc.array(text, { minLength: 1, maxLength: 3 }).map((lines) => lines.join('\n')),
    ticked: fc.constant(true),
  },
  { requiredKeys: ['id', 'date', 'time', 'section', 'text', 'by'] },
);
const items = fc.uniqueArray(item, { selector: ({ id }) => id, maxLength: 30 });

test('any items survive being written to a day and read back', () => {
  const property = fc.property(items, (list) => {
    const day = new Day(DATE);
    const written = list.map((each) => day.put(each));
    const read = new Day(DATE, day.toString());
    expect(written.map(({ id }) => read.find(id))).toEqual(written);
    expect(read.items).toHaveLength(list.length);
    expect(read.toString()).toBe(day.toString());
  });
  fc.assert(property, options);
});

test('any file is written back as it was read', () => {
  const file = piecesOf(
    ...MARKS,
    '\n',
    '\n',
    '\n## Done\n',
    '\n- a',
    '\n  ',
    '---\n',
    '```\n',
    '\n<<<<<<< a\n',
    '\n=======\n',
    '\nDone\n',
    '<private>',
    '</private>',
  );
  const property = fc.property(file, (content) => {
    const sheet = new Sheet(`${content}\n.\n`, DAY_LAYOUT, DATE);
    expect(sheet.toString()).toBe(`${content}\n.\n`);
    for (const part of sheet.parts)
      expect(
        sheet
          .blocksIn(part)
          .map(({ raw }) => `${raw}\n`)
          .join(''),
      ).toBe(part.text);
  });
  fc.assert(property, { ...options, numRuns: 2000 });
});

function factsOf(list, page = '') {
  const facts = new Facts((name) => (name === 'page' ? page : ''));
  for (const [index, fields] of list.entries())
    facts.add({ id: `turn${index}.1`, date: DATE, time: '', by: 'model', added: index, ...fields });
  return facts;
}

test('condensing keeps the cap and typed lines, loses and rewords nothing, and is stable', () => {
  const typed = '- Ask before touching billing';
  const property = fc.property(items, fc.integer({ min: 300, max: 3000 }), (list, cap) => {
    const facts = factsOf(
      list.map((each) => ({ ...each, by: 'model' })),
      `## Decided\n${typed}\n`,
    );
    const before = facts
      .all()
      .map(({ raw }) => raw)
      .sort();
    condense(facts, cap);
    const once = facts.texts();
    expect(Buffer.byteLength(once.page)).toBeLessThanOrEqual(cap);
    expect(once.page).toContain(`\n${typed}\n`);
    const again = new Facts((name) => once[name]);
    expect(
      again
        .all()
        .map(({ raw }) => raw)
        .sort(),
    ).toEqual(before);
    condense(again, cap);
    expect(again.texts()).toEqual(once);
  });
  fc.assert(property, options);
});

test('when decisions fill the page, a new lesson gets in, and a fact of one task does not', () => {
  const notes = Array.from({ length: 200 }, (_, index) => ({
    section: 'decided',
    text: `Decision ${index}`,
    by: 'user',
  }));
  const facts = factsOf([
    ...notes,
    { section: 'encountered', text: 'The cache hides the tax' },
    { section: 'pending', text: 'Rename it', scope: 'task' },
  ]);
  condense(facts, 8000);
  expect(facts.texts().page).toMatch(/Decision 199.*The cache hides the tax/s);
  expect(facts.texts().rest).toMatch(/Decision 0 .*Rename it/s);
});

test('entries stand in the order of their times, in whatever order and however many at once they come', () => {
  const minutes = fc.array(fc.array(fc.integer({ min: 10, max: 59 }), { maxLength: 40 }), { maxLength: 5 });
  fc.assert(
    fc.property(minutes, (batches) => {
      let [file, count] = ['', 0];
      for (const batch of batches) {
        const day = new Day(DATE, file);
        for (const minute of batch) {
          const id = `${`${count++}`.padStart(10, '0')}.0`;
          day.put({ id, date: DATE, time: `09:${minute}`, section: 'done', text: 'A', body: 'b\nc', by: 'agent' });
        }
        file = day.toString();
      }
      const inOrder = batches.flat().sort();
      expect(new Day(DATE, file).items.map(({ time, body }) => `${time} ${body}`)).toEqual(
        inOrder.map((minute) => `09:${minute} b\nc`),
      );
    }),
    { ...options, numRuns: 100 },
  );
});
