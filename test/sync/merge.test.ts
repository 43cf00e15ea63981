import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Day, mergeDays } from '../../lib/core/diary/day.ts';
import { mergeFactFile } from '../../lib/core/facts/merge.ts';
import { wordsHash } from '../../lib/core/format/item.ts';
import { mergeProse } from '../../lib/core/format/merge.ts';

const DATE = '2026-03-20';
const line = (turn, text, { box = '', fields = '', was = text, time = '10:00' } = {}) =>
  `- ${box}${time} ${text} <!-- id=${String(turn).repeat(10)}.abcd by=user ${fields}h=${wordsHash({ text: was })} -->`;
const day = (...lines) =>
  `---\nturns: 1111111111\n---\n# ${DATE}\n\n## Pending\n${lines.map((each) => `${each}\n`).join('')}`;

/** Also checks that the sides can swap. */
function merged(base, ours, theirs) {
  const text = mergeDays(DATE, [base, ours, theirs]);
  expect(mergeDays(DATE, [base, theirs, ours])).toBe(text);
  return new Day(DATE, text);
}
const texts = (...sides) => merged(...sides).items.map(({ text }) => text);

const original = line(1, 'Ship it', { box: '[ ] ' });
const reworded = (text) => line(1, text, { box: '[ ] ', was: 'Ship it' });

test('the words, the box and each field of one item merge apart', () => {
  const marked = line(1, 'Ship it', { box: '[x] ', fields: 'expires=2026-03-22 future=1 ' });
  expect(merged(day(original), day(reworded('Ship it today')), day(marked)).items).toMatchObject([
    { text: 'Ship it today', ticked: true, expires: '2026-03-22', unknownKeys: ['future=1'] },
  ]);
  const ticked = line(1, 'Ship it', { box: '[x] ' });
  expect(merged(day(ticked), day(original), day(marked)).items[0].ticked).toBeUndefined();
});

test('two rewordings are both kept, and a repeat of the merge adds nothing', () => {
  const sides = [day(reworded('Ship it today')), day(reworded('Ship it in May'))];
  const once = merged(day(original), ...sides).toString();
  for (const other of [once, ...sides])
    expect(texts(day(original), once, other).sort()).toEqual(['Ship it in May', 'Ship it today']);
});

test('a deletion gives way to a rewording, and to nothing that a program did', () => {
  expect(texts(day(original), day(), day(reworded('Ship it today')))).toEqual(['Ship it today']);
  expect(texts(day(original), day(), day(line(1, 'Ship it', { box: '[x] ' })))).toEqual([]);
  expect(texts(day(original), day(), day(line(1, 'Ship it, and more', { box: '[ ] ' })))).toEqual([]);
});

test("a turn that grew keeps its longer line, and a person's words beat both", () => {
  const [short, long] = [2, 11].map((steps) => line(1, `After ${steps} steps`, { fields: `steps=${steps} ` }));
  expect(texts(undefined, day(short), day(long))).toEqual(['After 11 steps']);
  expect(texts(day(short), day(short.replace('After', 'Mine after')), day(long))).toEqual(['Mine after 2 steps']);
});

test('an item moved to another section stays there, once', () => {
  const moved = day().replace('## Pending', `## Decided\n${original}\n\n## Pending`);
  const { items } = merged(day(original), moved, day(original, line(2, 'Later')));
  expect(items.map(({ section }) => section)).toEqual(['decided', 'pending']);
});

test('items interleave by instant across time zones, and paragraphs stay whole', () => {
  const ours = day(line(2, 'Second', { time: '09:00', fields: 'tz=-01:00 ' }), '', 'Our first line', 'our second.');
  const theirs = day(
    line(3, 'First', { time: '12:00', fields: 'tz=+09:00 ' }),
    '- Typed',
    '',
    'Their first line',
    'their second.',
  );
  const result = merged(day(), ours, theirs);
  expect(result.items.map(({ text }) => text)).toEqual(['First', 'Second', 'Typed']);
  for (const paragraph of ['Our first line\nour second.', 'Their first line\ntheir second.']) {
    expect(result.toString()).toContain(`\n\n${paragraph}\n`);
  }
});

test('a deletion counts in a file without a list of turns, and not in a file that was begun again', () => {
  const unlisted = (text) => text.replace(/^---\n.*\n---\n/, '');
  const [both, one] = [day(original, line(2, 'Later')), day(line(2, 'Later'))];
  for (const [base, ours] of [
    [unlisted(both), unlisted(one)],
    [both, unlisted(one)],
    [unlisted(both), one],
  ]) {
    expect(texts(base, ours, base)).toEqual(['Later']);
  }
  const typed = unlisted(day('- Typed'));
  expect(texts(typed, day(original), typed)).toEqual(['Ship it', 'Typed']);
});

test('conflict markers in a code block are an example, and stay', () => {
  const example = '```\n<<<<<<< HEAD\none\n=======\ntwo\n>>>>>>> side\n```';
  expect(merged(day(), day('', example), day(line(2, 'Later'))).toString()).toContain(example);
});

test("each side's keys in the front matter are kept", () => {
  const page = (keys) => day().replace('---\n', `---\n${keys}`);
  const { frontMatter } = merged(page(''), page('tags:\n  - cart\n'), page('mood: good\n')).sheet;
  expect(frontMatter).toBe('---\nmood: good\ntags:\n  - cart\nturns: 1111111111\n---\n');
});

test('whatever the lines, sides can swap, and no line that one side added is lost', () => {
  const anyLine = fc.oneof(
    fc.constantFrom('', '## Decided', '## Pending', '### Mine', '## Notes', 'Done:', '```', '---'),
    fc.nat(6).map((number) => `- Typed t${number}t`),
    fc.nat(6).map((number) => `Prose p${number}p.`),
    fc
      .tuple(fc.integer({ min: 1, max: 4 }), fc.constantFrom('', '[ ] ', '[x] '))
      .map(([turn, box]) => line(turn, `Fact f${turn}f`, { box })),
  );
  const anyPage = fc.array(anyLine, { maxLength: 12 }).map((lines) => `# Title\n\n${lines.join('\n')}\n`);
  const property = fc.property(anyPage, anyPage, anyPage, (base, ours, theirs) => {
    for (const merge of [(sides) => mergeDays(DATE, sides), (sides) => mergeFactFile('page', sides), mergeProse]) {
      const text = merge([base, ours, theirs]);
      expect(merge([base, theirs, ours])).toBe(text);
      for (const word of `${ours}${theirs}`.match(/([tpf])\d\1/g) ?? [])
        if (!base.includes(word)) expect(text).toContain(word);
    }
  });
  fc.assert(property, { seed: Number(process.env.SEED ?? 6), numRuns: Number(process.env.RUNS ?? 75) });
});
