import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readNotes } from '../../lib/features/notes/entries.ts';
import { partsOf } from '../../lib/features/notes/items.ts';

const read = (text, name = 'notes.md') => readNotes(text, name, '2026-06-01');
const filed = (text, name?) =>
  read(text, name).entries.map(({ date, time, section, ref, text }) =>
    [date, time, ref ?? section, text].filter(Boolean).join(' | '),
  );

test.each([
  '2026-03-20',
  '[2026/3/20]',
  'Friday, March 20th, 2026',
  '20 Mar 2026',
  '20.03.2026',
  '20/03/2026',
  '3/20/2026',
  '2026年3月20日',
  '2026-03-20 (Fri)',
])('the day %s, as a heading, a bullet, a label or a field', (day) => {
  for (const text of [
    `# Log\n## ${day}\n- Cart`,
    `- **${day}**: Cart`,
    `- ${day}\n  - Cart`,
    `**${day}**\nDone:\n- Cart`,
    `## Done\nDate: ${day}\n- Cart\n## Next`,
  ]) {
    expect(filed(text), text).toEqual(['2026-03-20 | done | Cart']);
  }
});

test('a day that can be read in two ways is settled by the rest of the file, or stays text', () => {
  expect(filed('- 03/04/2026 Cart\n- 25/04/2026 Mail')[0]).toBe('2026-04-03 | done | Cart');
  expect(filed('## 03/04/2026\n- Cart')).toEqual(['unplaced | 03/04/2026 — Cart']);
});

test('a deadline, or a day in mid-sentence, does not date its entry', () => {
  expect(filed('# TODO\n- 2027-01-15 Renew the domain\n- Ask why the 2026-03-01 build broke')).toEqual([
    'pending | 2027-01-15 Renew the domain',
    'pending | Ask why the 2026-03-01 build broke',
  ]);
});

test.each([
  ['done', ['✅ Completed', 'What works', 'Bugs fixed', 'Recent changes', '已完成']],
  ['decided', ['Key decisions', 'Constraints', 'Design decisions made']],
  ['encountered', ['Known issues', 'Lessons learned', 'Gotchas', 'Current Challenges']],
  ['pending', ["What's left to build", 'Next steps', 'Open questions', 'In progress', 'Not done', 'Blockers', 'TODO']],
])('headings for %s', (section, headings) => {
  for (const heading of headings)
    expect(filed(`# Shop\n## ${heading}\n- Cart`), heading).toEqual([`${section} | Cart`]);
});

test('a box or a label says more than the heading', () => {
  const day = `# Friday
- 9:05 pm Fixed the cart total
- Decision: keep cents
- Gotcha: the mailer drops attachments
- Updated: the README
## Tasks
- Discounts
  - [x] Round once
  - [ ] Stack codes
## Done
- Bug: the total ignored quantity
- TODO: tell support
- None`;
  expect(filed(day, '20260320.md').map((line) => line.replace('2026-03-20 | ', ''))).toEqual([
    '21:05 | done | Fixed the cart total',
    'decided | keep cents',
    'encountered | Gotcha: the mailer drops attachments',
    'done | Updated: the README',
    'done | Tasks — Discounts — Round once',
    'pending | Tasks — Discounts — Stack codes',
    'done | Bug: the total ignored quantity',
    'pending | tell support',
  ]);
});

const CENTS = '2026-03-20 | decided | Prices: Keep cents. Why: Floats drift. Rejected: A decimal library.';

test.each([
  [
    'fields',
    '# Decisions\n## 2026-03-20 — Prices\n- **Context:** Floats drift\n- **Decision:** Keep cents\n- **Alternatives:** A decimal library',
  ],
  [
    'one bullet',
    '- Decision 2026-03-20: Prices\n  Decision: Keep cents.\n  Reason: Floats drift.\n  Alternatives: A decimal library.',
  ],
  [
    'a file of its own',
    '# Prices\nDate: 2026-03-20\n## Status\nAccepted\n## Context\nFloats drift.\n## Decision\nKeep cents.\n## Alternatives\n- A decimal library',
  ],
  [
    'a table',
    '# Decisions\n| Date | Decision | Reason | Alternatives |\n|--|--|--|--|\n| 2026-03-20 | Prices: Keep cents | Floats drift | A decimal library. |',
  ],
])('a decision as %s is one entry, with its reason and what was rejected', (_form, text) => {
  expect(filed(text)).toEqual([CENTS]);
});

test("a day's sections and plain lines stay apart, while a task with a status is one entry", () => {
  expect(
    filed(
      '## 2026-03-20\n### Decided\n- Cents\n- Queues\n### Context\n- Sale week\n## 2026-03-21 Mail\n- Status: in progress\n- What: retries\n- Blocker: no account',
    ),
  ).toEqual([
    '2026-03-20 | decided | Cents',
    '2026-03-20 | decided | Queues',
    '2026-03-20 | unplaced | Context — Sale week',
    '2026-03-21 | pending | Mail: retries. Status: in progress.',
    '2026-03-21 | pending | Mail — Blocker: no account',
  ]);
  expect(filed('2026-03-20 Cart\n2026-03-21 Mail', 'progress.txt')).toEqual([
    '2026-03-20 | done | Cart',
    '2026-03-21 | done | Mail',
  ]);
});

test.each(['Deferred', 'Environment', 'Current focus', 'Error handling', 'Done and next'])(
  'what stands under "%s" is kept as a note, whatever the file mostly holds',
  (heading) => {
    for (const name of ['progress.md', 'TODO.md', 'DECISIONS.md'])
      expect(filed(`## Date: 2026-03-23\n### ${heading}\n- Cart`, name)).toEqual([
        `2026-03-23 | unplaced | ${heading} — Cart`,
      ]);
  },
);

test('the nearest heading decides, and a date in the name of a file is no date', () => {
  const text =
    '## Current focus\n### What works\n- Cart\n## Next\n- 2026-01-05-plan.md needs a review\n## Read docs/2026-01-05.md';
  expect(filed(text)).toEqual([
    'done | Current focus — Cart',
    'pending | 2026-01-05-plan.md needs a review',
    'unplaced | Read docs/2026-01-05.md',
  ]);
});

test("a host's memory file keeps its front matter, and its paragraph with the reason", () => {
  const text =
    '---\nname: Real database\ntype: feedback\n---\nTests use a real database.\n\n**Why:** mocks hid a bad migration.\n\n**How to apply:** start it first.\n';
  expect(filed(text, 'feedback_testing.md')).toEqual([
    'unplaced | name: Real database; type: feedback',
    'unplaced | Tests use a real database. Why: mocks hid a bad migration. How to apply: start it first.',
  ]);
});

test('the plan of resolved work is not open, and the day of the last change dates no entry', () => {
  const reading = read('# Cart\nStatus: resolved\n\nLast updated: 2026-03-20\n## Plan\n- Round once');
  expect(reading.writtenOn).toBe('2026-03-20');
  expect(reading.entries.map(({ section, date, text }) => [section, date, text])).toEqual([
    ['encountered', undefined, 'Cart — Status: resolved'],
    ['done', undefined, 'Round once'],
  ]);
});

test("a handoff's findings keep their kind", () => {
  const { entries } = read(
    '# Checkout\n## Root causes\n1. A held lock\n## Wrong turns\n- A bigger pool\n## Plan\n- Release it',
  );
  expect(entries).toMatchObject([
    { section: 'encountered', kind: 'cause', text: 'Root cause: A held lock' },
    { section: 'encountered', kind: 'wrong-turn', text: 'Wrong turn: A bigger pool' },
    { section: 'pending', text: 'Release it' },
  ]);
});

test('in any file, every line of text is in an entry', () => {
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
    '- Decision: ',
    '- Why: ',
    'Next: ',
    '- 2026-03-20 ',
    '- Status: open ',
    '- Author: ',
  ];
  const frames = [
    '',
    '---',
    '```',
    '# Progress',
    '## Decisions',
    '## Format',
    '## 2026-03-20',
    '### Done',
    '## 01/02/2026',
    '## Cart',
    '### Decision',
    'Next:',
    '- Done:',
  ];
  const lines = fc.array(
    fc.oneof(
      fc.constantFrom(...leads).map((lead) => `${lead}@`),
      fc.constantFrom(...frames),
    ),
    { maxLength: 25, size: 'max' },
  );
  fc.assert(
    fc.property(lines, (written) => {
      const text = ['', '# Notes', ...written].map((line, at) => line.replace('@', `word${at}x.`)).join('\n');
      const told = read(text)
        .entries.map((each) => each.text)
        .join(' ');
      for (const word of text.match(/word\d+x/g) ?? []) expect(told).toContain(word);
    }),
    { seed: 4, numRuns: 1500 },
  );
});

test('a long entry is split into whole, well-formed parts that lose nothing', () => {
  const texts = fc.array(fc.constantFrom('word ', 'End. ', '😀', '割引。', 'x'.repeat(90), 'Title: '), {
    maxLength: 400,
    size: 'max',
  });
  fc.assert(
    fc.property(texts, (pieces) => {
      const text = pieces.join('').trim();
      const parts = partsOf(text);
      for (const part of parts) expect(part.length <= 600 && part.isWellFormed()).toBe(true);
      const joined = parts.map((part) => part.replace(/^.* \(continued\): /, '')).join('');
      expect(joined.replaceAll(' ', '')).toBe(text.replaceAll(' ', ''));
    }),
    { seed: 4, numRuns: 200 },
  );
});

test('a decision that is amended in place stands, and the lines of a code block stay apart', () => {
  const notes =
    '## Decisions\n- ~~Use Redis~~ Use Valkey for sessions\n- ~~Use Kafka~~ (dropped)\n## Gotchas\n```\ncd web\nmake\n```';
  expect(readNotes(notes, 'NOTES.md', '2026-03-20').entries).toMatchObject([
    { text: expect.stringContaining('Valkey'), isWithdrawn: false },
    { text: expect.stringContaining('Kafka'), isWithdrawn: true },
    { text: '`cd web ↵ make`' },
  ]);
});
