import { describe, expect, test } from 'vitest';
import { edit, logged, run } from './support.ts';

const work = (request, reply, day, branch = 'main') => [
  request,
  [edit('src/app.py'), run('pytest', '3 passed in 0.1s'), reply],
  { day, branch },
];

const STEPS = ['Add CSV escaping', 'Add rate limiting', 'Add pagination to the export endpoint', 'Skip empty rows'];

test.each([
  ['Add CSV escaping, leave rate limiting for next week', 'Added CSV escaping. I left rate limiting alone.', [0]],
  ['Add CSV escaping but skip rate limiting for now', 'Added CSV escaping.', [0]],
  ['Add CSV escaping. Rate limiting is for later.', 'Added CSV escaping.', [0]],
  ["Add CSV escaping, and we'll do rate limiting later", 'That is in.', [0]],
  ['We still need rate limiting. I want to add it now.', 'That is in.', [1]],
  ['Do the next step: CSV escaping', 'That is in.', [0]],
  ['Add CSV escaping and rate limiting', 'Both are in.', [0, 1]],
  ['Add pagination to the users endpoint', 'Added pagination to the users endpoint.', []],
  ['Add pagination to the export endpoint', 'It pages by 50.', [2]],
  ['Skip empty rows', 'They are passed over.', [3]],
])('"%s" closes only what it did', (request, reply, closed) => {
  const list = STEPS.map((step, at) => `${at + 1}. ${step}`).join('\n');
  const log = logged(work('Write the export', `The export is in.\n\nNext steps:\n${list}`, 0), work(request, reply, 1));
  expect(log.texts('pending', 'closed')).toEqual(closed.map((at) => expect.stringContaining(STEPS[at])));
});

describe('open work', () => {
  const opened = work('Add an export', 'Added.\n\nTODO: paginate the CSV export.', 0, 'export');
  const fails = (command) => ['Check it', [run(command, 'error: unused variable', true), 'Red.']];
  const passes = (command) => ['Mend it', [edit('a.ts'), run(command, ''), 'Green.']];
  const later = (request, steps) => [request, steps, { branch: 'export' }];

  test.each([
    ['it is done on its own branch', work('Paginate the CSV export', 'It pages now.', 1, 'export'), 'closed'],
    ['it is done on another', work('Paginate the CSV export', 'It pages now.', 1), 'open'],
    ['the person reports it done', later("I paginated the CSV export myself, that's done.", 'Good.'), 'closed'],
    ['it is only talked about', later('How would you paginate the CSV export?', 'With a cursor.'), 'open'],
    ['the attempt fails', later('Paginate the CSV export', [edit('a.ts'), run('npm test', '', true), 'No.']), 'open'],
    ['other sessions have left it alone for a week', work('Restyle the footer', 'Restyled.', 7), 'expired'],
  ])('when %s', (_, turn, status) => expect(logged(opened, turn).statuses('pending')[0]).toBe(status));

  test("that the person opened does not lapse with the agent's", () => {
    const log = logged(['TODO: paginate the CSV export.'], work('Restyle the footer', 'Restyled.', 7));
    expect(log.statuses('pending')).toEqual(['open']);
  });

  test('an unanswered offer lapses when another session goes to work', () => {
    const offer = ['Why is it slow?', 'It reads the table twice. Want me to add an index on order_id?'];
    expect(logged(offer, work('Restyle the footer', 'Restyled.', 1)).statuses('pending')).toEqual(['expired']);
  });

  test.each([
    ['npm run lint', 'npx eslint src/', 'closed'],
    ['npx eslint src/a.ts', 'npm run lint && npm test', 'closed'],
    ['npx tsc', 'npm run lint', 'open'],
    ['npm test', 'npm test -- cart', 'open'],
  ])('a failing `%s`, after `%s` passes, is %s', (first, second, status) => {
    expect(logged(fails(first), passes(second)).statuses('pending')).toEqual([status]);
  });

  test('a commit closes what waited for one', () => {
    const log = logged(
      ['Fix it', [edit('a.ts'), 'Fixed.\n\nRemaining: the fix is uncommitted.\nTODO: translate the labels.']],
      ['Wrap up', [run('git commit -am x', '[main 9f2c1ab] x'), 'There.']],
    );
    expect(log.statuses('pending')).toEqual(['closed', 'open']);
  });
});

test.each([
  [
    'We decided to use Redis for sessions because it is fast.',
    'We switched from Redis to Postgres for sessions.',
    'replaced',
  ],
  ['Use npm as the package manager.', 'We switched from npm to pnpm because installs are faster.', 'replaced'],
  ['Decision: store timestamps in UTC.', "Let's store timestamps in local time instead of UTC.", 'replaced'],
  ['Use moment for dates.', 'Use dayjs for dates instead.', 'replaced'],
  ['Use axios.', 'Actually, use ky instead.', 'replaced'],
  ['Use Stripe for payments.', 'Use Adyen for payments, not Stripe.', 'replaced'],
  ['We decided to use MongoDB for orders.', "Scratch that, we're going with Postgres for orders.", 'replaced'],
  ['We decided to use Stripe for payments.', "Scrap that, let's use Adyen for payments.", 'replaced'],
  ['Use axios.', 'On second thought, use ky.', 'replaced'],
  ['We decided to use MongoDB for orders.', "Scratch that, we're going with Postgres for invoices.", 'current'],
  ['Use Postgres in production.', 'Use SQLite in the unit tests.', 'current'],
  ['Always use npm.', 'Always use pnpm in the frontend.', 'current'],
  ['Use Jest for the server package.', 'Use Vitest for the web package.', 'current'],
  ['Always use npm in the frontend.', 'Always use pnpm in the frontend.', 'replaced'],
  ['Always use npm in the frontend.', 'Always use pnpm in this repo.', 'replaced'],
  ['Use axios.', "Don't add comments anymore.", 'current'],
  ['Use Redis for caching.', 'Use Postgres instead of Redis for invoices.', 'current'],
  ['Use Kafka instead of RabbitMQ.', 'Use Kafka instead of SQS.', 'current'],
  ['Never use lodash.', 'Use ramda instead of lodash.', 'current'],
  ['Always keep the changelog list sorted.', 'Use a map instead of a list.', 'current'],
  ['Use jest for unit tests.', 'Use zod instead of joi.', 'current'],
  ['I decided not to index emails.', 'I decided to index phone numbers.', 'current'],
])('"%s" then "%s": %s', (first, second, status) => {
  expect(logged([first], [second]).statuses('decided')).toEqual([status, 'current']);
});

test.each([
  ['I decided not to index emails, because the table is small.', 'I decided to index emails.'],
  ['I decided to index emails, because lookups are slow.', 'I decided not to index emails after all.'],
])('"%s" gives way to its opposite, whoever says it', (first, second) => {
  for (const log of [logged([first], [second]), logged(['Look at it', first], ['Look again', second])])
    expect([log.texts('decided', 'replaced'), log.texts('decided', 'current')]).toEqual([[first], [second]]);
});

test.each([
  [
    "Let's set the request timeout to 30 seconds.",
    'Set the request timeout to 30 seconds.',
    'Actually, make the request timeout 10 seconds instead of 30.',
    '10 s',
  ],
  [
    'We decided to store uploads in S3 because it is cheap.',
    'Uploads work.',
    'Change of plan: we no longer store uploads in S3. They go on local disk.',
    'local disk',
  ],
  ['Use Twilio for SMS because we have an account.', 'Texts go out.', "Drop Twilio, we're moving to Vonage.", 'Vonage'],
  [
    'Use Redis for sessions because it is fast.',
    'Logins last.',
    'I changed my mind. We no longer use Redis for sessions.',
    'no longer',
  ],
])('"%s" gives way to a change of mind', (first, reply, later, standing) => {
  const log = logged(work(first, reply, 0), work(later, 'That is in.', 1));
  expect(log.texts('decided', 'replaced')).toHaveLength(1);
  expect(log.texts('decided', 'current')).toEqual([expect.stringContaining(standing)]);
});

describe('a rule', () => {
  const rule = 'Always run the linter before you commit.';

  test.each([
    'You no longer need to run the linter before you commit.',
    'We no longer have to run the linter before we commit.',
    "You don't need to run the linter before you commit anymore.",
    "Don't run the linter before you commit any more.",
  ])('is lifted, and can be laid down again: %s', (words) => {
    expect(logged([rule], [words]).texts('decided', 'current')).toEqual([words]);
    expect(logged([rule], [words], [rule]).texts('decided', 'current')).toEqual([rule]);
  });

  test.each([
    'You no longer need to run the tests before you commit.',
    'You no longer need to run the linter before you commit today.',
    'Do you no longer need to run the linter before you commit?',
    "You don't need to run the linter before you commit.",
    'You no longer need to wait for me.',
  ])('stands alone after: %s', (words) => {
    expect(logged([rule], [words]).lasting).toMatchObject([{ text: rule }]);
    expect(logged([rule], [words]).statuses('decided')[0]).toBe('current');
  });
});

test('a choice made for a spike leaves the decision of the trunk standing', () => {
  const log = logged(
    work('Use Redis for the job queue because ops knows it.', 'The queue is in.', 0),
    work('For this spike, use RabbitMQ instead of Redis for the job queue.', 'It runs.', 1, 'spike'),
  );
  expect(log.statuses('decided')).toEqual(['current', 'current']);
});

test.each([
  ['I was wrong: it is not the cache TTL. The real cause is a race in the token refresh.', 'replaced'],
  ['Correction: the actual root cause is a race in the token refresh.', 'replaced'],
  ['The cache TTL is ruled out, since it happens with the cache off. Root cause: a race in the refresh.', 'replaced'],
  ['Actually the cause is a race in the token refresh, not the cache TTL.', 'replaced'],
  ['So the cache TTL was not it. It turns out the token is refreshed twice.', 'replaced'],
  ['DNS is ruled out. Root cause: the cache is cold after a deploy.', 'current'],
])('after "%s", the first diagnosis is %s', (finding, status) => {
  const log = logged(['Why are users logged out?', 'Root cause: the cache TTL is too short.'], ['And now?', finding]);
  expect(log.statuses('encountered')[0]).toBe(status);
  expect(log.texts('encountered', 'current').some((text) => text.startsWith('Wrong turn'))).toBe(status === 'replaced');
});

test('a diagnosis that the person calls wrong, and the agent gives up, is a wrong turn', () => {
  const log = logged(
    ['Why is checkout slow?', 'The root cause is a missing index on orders.user_id.'],
    ["No, that's wrong, orders.user_id is indexed already.", "You're right, sorry. It is the tax service."],
  );
  expect(log.texts('encountered', 'replaced')).toEqual([expect.stringContaining('missing index')]);
});
