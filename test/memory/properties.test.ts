import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Ledger } from '../../lib/core/format/ledger.ts';
import { oneLine, printable } from '../../lib/core/text/cut.ts';
import { condense } from '../../lib/old/memory/condense.ts';
import { DAY_LAYOUT, Day } from '../../lib/old/memory/day.ts';
import { PROVENANCES, SECTIONS } from '../../lib/old/memory/item.ts';
import { parseLongMemory } from '../../lib/old/memory/long-memory.ts';
import { formatPage, itemsOf, parsePage } from '../../lib/old/memory/page.ts';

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
    weight: fc.integer({ min: 1, max: 9 }),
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
    '\n<!-- turns ',
  );
  const property = fc.property(file, (content) => {
    expect(formatPage(parsePage(`${content}\n.\n`, DAY_LAYOUT, DATE))).toBe(`${content}\n.\n`);
  });
  fc.assert(property, { ...options, numRuns: 2000 });
});

test('long memory keeps its cap and typed lines, holds no tool output, and is stable', () => {
  const typed = '- Ask before touching billing';
  const property = fc.property(items, fc.integer({ min: 300, max: 3000 }), (list, cap) => {
    const input = { days: new Map([[DATE, list]]), ledger: new Ledger(''), cap, today: '2026-03-23' };
    const { text: once } = condense({ ...input, current: parseLongMemory(`## Decided\n${typed}\n`) });
    expect(Buffer.byteLength(once)).toBeLessThanOrEqual(cap);
    expect(once).toContain(`\n${typed}\n`);
    expect(itemsOf(parseLongMemory(once)).filter(({ by, ticked }) => by === 'tool' || ticked)).toEqual([]);
    expect(condense({ ...input, current: parseLongMemory(once) }).text).toBe(once);
  });
  fc.assert(property, options);
});

const condensed = (list, cap) => {
  const made = list.map((fields, index) => ({ id: `turn${index}.1`, date: DATE, time: '', by: 'user', ...fields }));
  const input = { current: parseLongMemory(), days: new Map([[DATE, made]]), ledger: new Ledger(''), cap, today: DATE };
  return itemsOf(parseLongMemory(condense(input).text));
};

test('however many decisions there are, and however sure, no section is starved', () => {
  const many = (section, fields) =>
    Array.from({ length: 200 }, (_, index) => ({ section, text: `Number ${index} of ${section}`, ...fields }));
  const lesson = { section: 'encountered', text: 'The cache hides the tax', weight: 4 };
  expect(condensed([...many('decided', { kind: 'note', weight: 9 }), lesson], 8000).at(-1).text).toBe(lesson.text);
  const lines = condensed([...many('decided', { weight: 9 }), ...many('encountered'), ...many('pending')], 8000);
  for (const section of ['encountered', 'pending']) {
    expect(lines.filter((line) => line.section === section).length).toBeGreaterThan(5);
  }
});
