import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readRecords } from '../../lib/features/import/records.ts';

const filed = (text, name = 'notes') =>
  readRecords(text, name).map(({ date, section, text }) => [date, section, text].filter(Boolean).join(' | '));
const places = (text, name = 'notes') => readRecords(text, name).map(({ date, section }) => [date, section]);

test.each([
  '2026-03-20',
  '[2026/3/20]',
  '2026-03-20T23:30:00+09:00',
  'Friday, March 20th, 2026',
  '20 Mar 2026',
  '20.03.2026',
  '20/03/2026',
  '3/20/2026',
  '2026年3月20日',
  '2026년 3월 20일',
  '20 марта 2026',
  '2026-03-20 (Fri)',
])('the day %s, as a heading, a bullet, a label or a field', (day) => {
  for (const text of [
    `# Log\n## ${day}\n- Cart`,
    `## Date: ${day}\n- Cart`,
    `## Cart, ${day}\nIt multiplies.`,
    `- **${day}**: Cart`,
    `- ${day}\n  - Cart`,
    `**${day}**\n- Cart`,
    `## Cart\n**Logged**: ${day}\n\nIt multiplies.`,
  ])
    expect(places(text), text).toEqual([['2026-03-20', undefined]]);
});

test.each([
  ['can be read in two ways', '## 03/04/2026\n- Cart'],
  ['is still to come', '- 2999-01-15 Renew the domain'],
  ['is a deadline', '## Cart\nDue: 2026-03-01'],
  ['stands in mid-sentence', '- Ask why the 2026-03-01 build broke'],
  ['is part of a file name', '- 2026-01-05-plan.md needs a review'],
  ['is part of a path', '## Read docs/2026-01-05.md'],
])('a day that %s dates nothing, and stays in the text', (_why, text) => {
  expect(filed(text)).toEqual([text.replace(/^\S+ /, '')]);
});

test('the rest of the file, or its name, settles a day', () => {
  expect(places('- 03/04/2026 Cart\n- 25/04/2026 Mail')[0][0]).toBe('2026-04-03');
  expect(places('- 03/04/2026 Cart\n- 03/25/2026 Mail')[0][0]).toBe('2026-03-04');
  expect(filed('# Friday\n- Cart', '20260320')).toEqual(['2026-03-20 | Cart']);
  expect(filed('2026-03-20 Cart\n2026-03-21 Mail')).toEqual([
    '2026-03-20 | 2026-03-20 Cart',
    '2026-03-21 | 2026-03-21 Mail',
  ]);
});

test.each([
  ['done', ['✅ Completed', 'Bugs fixed', '已完成']],
  ['decided', ['Key decisions', 'Design decisions made']],
  ['encountered', ['Known issues', 'Lessons learned']],
  ['pending', ['Next steps', 'Open questions', 'In progress', 'Blockers', 'TODO']],
])('headings for %s', (section, headings) => {
  for (const heading of headings)
    for (const text of [`# Shop\n## ${heading}\n- Cart`, `${heading}:\n- Cart`])
      expect(filed(text), text).toEqual([`${section} | Cart`]);
});

test.each([
  ...['Deferred', 'Environment', 'Not done', 'Done and next', 'Текущие задачи'].map((name) => `## ${name}\n- Cart`),
  '## Current focus\n### What works\n- Cart',
  '## Blockers\nNone at the moment.',
  '## Blockers\n- None at the moment.',
  '# TODO\nThis file lists what is left.',
  '# TODO\n## Environment\n- Node 20',
  '# Progress\n## 2026-03-20\n- Looked at the cart',
])('nothing is called done or open by a guess: %j', (text) => {
  expect(places(text).map(([, section]) => section)).toEqual([undefined]);
});

test('a box or a label says more than the heading, and keeps its topic', () => {
  expect(filed('## Discounts\n- [x] Round once\n- [ ] Stack codes\n## Done\n- Mail\n- TODO: tell support')).toEqual([
    'done | Discounts — Round once',
    'pending | Discounts — Stack codes',
    'done | Mail',
    'pending | TODO: tell support',
  ]);
});

test.each([
  ['fields', '# Decisions\n## 2026-03-20 — Prices\n- **Context:** Floats drift\n- **Decision:** Keep cents'],
  ['one bullet', '- Decision 2026-03-20: Prices\n  Decision: Keep cents.\n  Reason: Floats drift.'],
  ['two bullets', '## 2026-03-20\n- Keep cents.\n- Why: Floats drift.'],
  [
    'a file of its own',
    '# Prices\nDate: 2026-03-20\n## Status\nAccepted\n## Decision\nKeep cents.\n## Rationale\nFloats drift.',
  ],
  ['two headings', '## 2026-03-20\n### Decision\nKeep cents.\n### Rationale\n- Floats drift.'],
  ['a table', '| Date | Decision | Reason |\n|--|--|--|\n| 2026-03-20 | Keep cents | Floats drift |'],
  [
    'a numbered lesson',
    '## [LRN-001] prices\n**Logged**: 2026-03-20\n**Status**: pending\n### Summary\nKeep cents\n### Details\nFloats drift',
  ],
  ['two paragraphs', '## 2026-03-20\n**Learning:** Floats drift.\n\n**Action:** Keep cents.'],
  ['Russian headings', '# Цены\nДата: 2026-03-20\n## Решение\nKeep cents\n## Обоснование\nFloats drift'],
  ['Korean headings', '# 기록\n## 2026-03-20 가격\n### 결정\nKeep cents\n### 이유\nFloats drift'],
  [
    "a host's memory",
    '---\ndate: 2026-03-20\n---\nKeep cents.\n\n**Why:** Floats drift.\n\n**How to apply:** everywhere.',
  ],
])('a record as %s stays whole, under its date', (_form, text) => {
  const records = readRecords(text, 'notes').filter((record) => /cents|drift/.test(record.text));
  expect(records).toMatchObject([
    { date: '2026-03-20', text: expect.stringMatching(/^(?=.*Keep cents)(?=.*Floats drift)/s) },
  ]);
  expect([undefined, 'decided']).toContain(records[0].section);
});

test('in any file, every line of text is in a record', () => {
  const leads = [
    '- ',
    '  - ',
    '    * ',
    '1. ',
    '- [ ] ',
    '- [x] ',
    '',
    '> ',
    '| a | ',
    '- Why: ',
    '**Action:** ',
    '- 2026-03-20 ',
    '## ',
    '### ',
  ];
  const frames = [
    '',
    '---',
    '```',
    '## Decisions',
    '## 2026-03-20',
    '### Done',
    '### Rationale',
    'Next:',
    '- Done:',
    'So:',
    '|-|-|',
  ];
  const line = fc.oneof(
    fc.constantFrom(...leads).map((lead) => `${lead}@`),
    fc.constantFrom(...frames),
  );
  fc.assert(
    fc.property(fc.array(line, { maxLength: 25, size: 'max' }), (lines) => {
      const text = ['# Notes', ...lines].map((each, at) => each.replace('@', `word${at}x.`)).join('\n');
      const told = filed(text).join(' ');
      for (const word of text.match(/word\d+x/g) ?? []) expect(told).toContain(word);
    }),
    { seed: 4, numRuns: 500 },
  );
});
