import { expect, test } from 'vitest';
import { daysAgo, project } from '../support/project.ts';
import { selected, TOOL } from './support.ts';

const on = (days, branch = 'main') => ({ at: `${daysAgo(days)}T10:00:00Z`, branch });
const texts = (shop, section, wanted) =>
  shop.items(section).flatMap(({ text, status }) => (status === wanted ? text : []));
const work = (session, request, reply) =>
  session.user(request).edit('src/app.py').bash('pytest', '3 passed in 0.1s').reply(reply).stop();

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
  const shop = project();
  const list = STEPS.map((step, at) => `${at + 1}. ${step}`).join('\n');
  work(shop.session(on(2)), 'Write the export', `The export is in.\n\nNext steps:\n${list}`);
  work(shop.session(on(1)), request, reply);
  expect(texts(shop, 'pending', 'closed')).toEqual(closed.map((at) => expect.stringContaining(STEPS[at])));
});

test('work that the user reports as done is closed', () => {
  const shop = project();
  work(shop.session(on(2)), 'Fix the login', 'The login works.\n\nStill to do: rotate the session signing key.');
  shop.session(on(1)).turn("I rotated the session signing key myself, that's done.", 'Good to know.').stop();
  expect(texts(shop, 'pending', 'closed')).toEqual([expect.stringContaining('signing key')]);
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
  const shop = project();
  work(shop.session(on(2)), first, reply);
  work(shop.session(on(1)), later, 'That is in.');
  expect(texts(shop, 'decided', 'replaced')).toHaveLength(1);
  expect(texts(shop, 'decided', 'current')).toEqual([expect.stringContaining(standing)]);
});

test('a choice made for a spike leaves the decision of the trunk standing', () => {
  const shop = project();
  work(shop.session(on(2)), 'Use Redis for the job queue because ops knows it.', 'The queue is in.');
  work(shop.session(on(1, 'spike')), 'For this spike, use RabbitMQ instead of Redis for the job queue.', 'It runs.');
  expect(texts(shop, 'decided', 'current')).toHaveLength(2);
  work(
    shop.session(on(0, 'queue')),
    'Use SQS instead of Redis for the job queue, as it won in the prototype.',
    'It runs.',
  );
  expect(texts(shop, 'decided', 'replaced')).toEqual([expect.stringContaining('ops knows it')]);
});

test.each([
  [
    "I added the index and it's still slow.",
    'So the index was not it. It turns out the tax service is called once per line item.',
  ],
  [
    "No, that's wrong, orders.user_id is indexed already. Look again.",
    "You're right, sorry. The slowness comes from the tax service being called once per line item.",
  ],
])('after "%s", the first diagnosis is a wrong turn', (request, reply) => {
  const shop = project();
  shop.session(on(2)).turn('Why is checkout slow?', 'The root cause is a missing index on orders.user_id.').stop();
  shop.session(on(1)).turn(request, reply).stop();
  expect(texts(shop, 'encountered', 'replaced')).toEqual([expect.stringContaining('missing index')]);
  expect(shop.briefing).not.toMatch(/(?<!Wrong turn: The )root cause is a missing index|sorry/);
  expect(shop.carryover('handoff', 'new', 'checkout').split('## Root causes')[0]).not.toContain('missing index');
});

test.each([
  ['Not DNS either: lookups take 2 ms.', 'wrong-turn'],
  ['Tried disabling the virus scan; still hangs.', 'wrong-turn'],
  ['It is not the disk, since iostat is idle.', 'wrong-turn'],
  ['Fixed: the pool was exhausted because connections were never released.', 'cause'],
  ['Not sure yet, because the log is empty.', undefined],
])('"%s" is kept as %s', (words, kind) => {
  const { drafts } = selected('Look into the upload', [words, TOOL, 'That is all for today.']);
  expect(drafts.find(({ section }) => section === 'encountered')?.kind).toBe(kind);
});
