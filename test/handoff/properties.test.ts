import fc from 'fast-check';
import { expect, test } from 'vitest';
import { oneLine, printable } from '../../lib/core/text/cut.ts';
import { normalizeWords } from '../../lib/core/text/words.ts';
import {
  describe,
  formatDocument,
  keepWrongTurns,
  parseDocument,
  remarksOn,
  STATUSES,
  textsOf,
} from '../../lib/features/handoff/document.ts';

const SEEDED = { seed: 4, numRuns: 600 };
const MARKUP = [
  ...[
    '---',
    '---js',
    '...',
    '```',
    '~~~',
    '<!--',
    '-->',
    '|',
    '|---|',
    '> ',
    '- ',
    '  - ',
    '1. ',
    '# ',
    '### ',
    '**',
    ': ',
    ' #',
    '"',
    "'",
  ],
  ...[
    '## Wrong turns\n',
    '## Plan\n',
    'Wrong turns: ',
    'status: done',
    'revisions:',
    '&a',
    '*a',
    '[',
    'None',
    'null',
    '0123',
    '$&',
    '割引',
  ],
  ...['\n', '\n', '\n', '\n\n', ' ', 'pool', 'cache', 'lock.'],
];
const markdown = fc
  .array(
    fc.oneof(
      { weight: 9, arbitrary: fc.constantFrom(...MARKUP) },
      { weight: 1, arbitrary: fc.string({ unit: 'grapheme' }) },
    ),
    { maxLength: 40, size: 'max' },
  )
  .map((parts) => printable(parts.join('')));
const line = markdown.map(oneLine).filter(Boolean);

test('any description, reason and body survive a round trip', () => {
  const documents = fc.record({
    description: line,
    status: fc.constantFrom(...STATUSES),
    commit: fc.constantFrom('0123456', '1e10000', 'abcdef0'),
    cited: fc.array(line, { maxLength: 2 }),
    revisions: fc.array(fc.record({ at: fc.constant('2026-03-20T10:00:00Z'), reason: line }), { maxLength: 3 }),
    foreign: fc.constant(['ticket: 0123']),
    body: markdown.map((text) => text.trim()),
  });
  fc.assert(
    fc.property(documents, (document) => void expect(parseDocument(formatDocument(document))).toMatchObject(document)),
    SEEDED,
  );
});

test('any file can be read, and writing it back keeps its body', () => {
  fc.assert(
    fc.property(markdown, markdown, (header, rest) => {
      const document = parseDocument(`---\n${header}\n---\n${rest}`);
      expect(describe(document.body, 'topic')).not.toBe('');
      expect(remarksOn(document.body)).not.toContain('');
      expect(parseDocument(formatDocument({ ...document, status: 'PLANNED' })).body).toBe(document.body);
    }),
    SEEDED,
  );
});

test('whatever a revision says, every earlier wrong turn is in it', () => {
  fc.assert(
    fc.property(markdown, markdown, (earlier, revised) => {
      const old = `## Wrong turns\n${earlier}`;
      const { body } = keepWrongTurns(revised, [old]);
      const letters = (text) => normalizeWords(text).replace(/[\d ]/g, '');
      for (const text of textsOf(old, 'Wrong turns')) expect(letters(body)).toContain(letters(text));
      expect(keepWrongTurns(old, [old]).body).toBe(old);
    }),
    SEEDED,
  );
});
