import { expect, test } from 'vitest';
import { passedOver } from '../../lib/core/hosts/fields.ts';
import { edit, holding, selected, TOOL } from './support.ts';

const NUMBERED = `Sessions can live in three places:

1. **Redis** - fast, but one more server
2. **Postgres** - already deployed
3. **Signed cookies** - no storage at all

I'd lean toward option 2, since we back it up already. Which do you prefer?`;
const LETTERED =
  'Which one?\n\n**A) Redis**\n- Pros: fast\n\n**B) Postgres**\n- Pros: already deployed\n\n**C) Signed cookies**\n- Pros: no storage';
const HEADED =
  '### Option 1: Redis\nFast.\n\n### Option 2: Postgres\nDeployed.\n\n### Option 3: Signed cookies\nSmall.\n\nWhich one?';
const CHOSE_POSTGRES = [expect.stringMatching(/^Chose: Postgres.*Rejected: Redis; Signed cookies\.$/)];

test.each([
  ['2', NUMBERED],
  ['2.', NUMBERED],
  ["let's do 2", NUMBERED],
  ['Go with option 2 please', NUMBERED],
  ['the second one', NUMBERED],
  ['postgres', NUMBERED],
  ['2で', NUMBERED],
  ['B)', LETTERED],
  ['b', LETTERED],
  ['I think B is fine', LETTERED],
  ['#2', HEADED],
])('"%s" is resolved against the options before it', (answer, options) => {
  expect(selected(answer, [edit('a.ts'), 'Done.'], options).lasting).toEqual(CHOSE_POSTGRES);
});

test.each([
  'Fix 2 bugs in the cart',
  'A test is failing',
  'Show me line 2 of the log',
  '1 and 3 probably?',
  'include all',
])('"%s" picks nothing', (request) => {
  expect(selected(request, 'Done.', NUMBERED).decided).toEqual([]);
});

test('numbered answers each get their question', () => {
  const asked = 'Two questions:\n\n1. Should guests see prices?\n2. Should we keep the old URLs?';
  expect(selected('1. no\n2. yes, with redirects', 'Understood.', asked).decided).toEqual([
    'Should guests see prices? The user: no.',
    'Should we keep the old URLs? The user: yes, with redirects.',
  ]);
});

test('yes to a recommendation is a decision, and yes to a chore is not', () => {
  const advice = 'I recommend a nightly job, because the report is only read in the morning. Shall I set it up?';
  expect(selected('yes', [edit('cron'), 'Done.'], advice).decided).toEqual([
    holding('Agreed', 'nightly job', 'only read in the morning'),
  ]);
  const { decided, done } = selected('yes please', [TOOL, 'Pushed.'], 'Want me to push the branch?');
  expect(decided).toEqual([]);
  expect(done).toBe('yes please (to: Want me to push the branch?) → Pushed.');
});

test('no and later keep what was offered', () => {
  const offer = 'Want me to add a cache for the price list?';
  expect(selected('no', 'Fine.', offer).decided).toEqual([holding('Declined', 'cache for the price list')]);
  expect(selected('leave that for later', 'Fine.', offer).pending).toEqual([
    holding('Put off', 'cache for the price list'),
  ]);
});

test("an answer to the host's own question, and words with a refused tool call, are decisions", () => {
  const answer = { kind: 'answer', question: 'Which queue?', answer: 'SQS', passedOver: ['Kafka'] };
  const remark = { kind: 'remark', text: "Don't add a dependency for this, because the bundle is too big already." };
  expect(selected('Add a queue', [answer, remark, 'Done.']).decided).toEqual([
    'Which queue? SQS. Rejected: Kafka.',
    remark.text,
  ]);
});

test.each([
  ['SQS', ['Kafka', 'SQS FIFO']],
  ['Kafka, SQS FIFO', ['SQS']],
  ['1 and 3 probably?', []],
  ['include all', []],
  ['SQS now, and maybe more later', []],
])('the answer "%s" turns down %j', (answer, rejected) => {
  expect(passedOver(answer, ['Kafka', 'SQS', 'SQS FIFO'])).toEqual(rejected);
});

test.each([
  ['Which release is this?', '1.4.0', ['2.0.0']],
  ['What should I do next?', 'Write the docs', ['Open a PR']],
  ['Which formats?', 'include all', []],
])('"%s" is logged with its answer, and does not last', (question, answer, others) => {
  const { decided, lasting } = selected('Get on with the export', [
    { kind: 'answer', question, answer, passedOver: others },
    'Done.',
  ]);
  expect([decided, lasting]).toEqual([[holding(question, answer)], []]);
});
