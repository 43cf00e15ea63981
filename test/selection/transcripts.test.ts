import { expect, test } from 'vitest';
import { project } from '../support/project.ts';

test('work is logged however it was asked for', () => {
  const shop = project();
  const session = shop.session().user('Run the nightly clean-up', { isMeta: true }).edit('a.ts').reply('Cleaned.');
  session
    .user('<command-name>/goal</command-name>\n<command-args>Port the cart</command-args>')
    .user('<local-command-stdout>Goal set</local-command-stdout>')
    .user('Work toward the goal.', { isMeta: true })
    .edit('b.ts');
  const queue = (operation, content?) => session.line({ type: 'queue-operation', operation, content });
  queue('enqueue', 'Never use floats.');
  queue('remove').reply('Ported.');
  queue('enqueue', 'ok');
  queue('dequeue').user('ok').tool('Read', {}, 'one').reply('It holds one line.').stop();
  expect(shop.texts('done')).toEqual([
    expect.stringMatching(/^\(no request\) → Cleaned\. Changed a\.ts/),
    expect.stringMatching(/^\/goal Port the cart \/ Never use floats\. → Ported\. Changed b\.ts/),
    'ok → It holds one line.',
  ]);
  expect(shop.texts('decided')).toEqual(['Never use floats.']);
});

test("Done keeps the real answer after another program's Stop hook, and an interrupted turn is unfinished", () => {
  const shop = project();
  const session = shop.session().turn('Why is the total wrong?', 'It ignores quantity.');
  session.stop();
  session
    .user('Stop hook feedback:\nCheck your work.', { isMeta: true })
    .tool('Read', {}, '')
    .reply('All checked.')
    .stop();
  session.user('Migrate the orders').say('The migration is complete, apart from a detail.').edit('orders.sql');
  session.user('[Request interrupted by user]').stop();
  const { briefing } = shop;
  expect(briefing).toContain('→ It ignores quantity.\n');
  expect(briefing).toContain('Unfinished: Migrate the orders → Interrupted before it finished. Changed orders.sql');
});

test("a background subagent's conclusion is kept with its parent's turn", () => {
  const shop = project();
  const found = 'The mailer keeps its own copy of the tax table, which is a year old.';
  const session = shop.session().user('Have someone look into the taxes');
  session
    .tool('Agent', {}, 'Async agent launched successfully, and is working now.', { isAsync: true })
    .reply('Started.');
  session.user(
    `<task-notification><summary>Agent "Taxes" finished</summary><result>${found}</result></task-notification>`,
  );
  session.reply('It is the mailer.').stop();
  expect(shop.texts()).toEqual(['Have someone look into the taxes → It is the mailer.', `A subagent: ${found}`]);
});

test('a host that does not report its window is not taken for full', () => {
  const session = project().session();
  session.tokens = 170_000;
  expect(session.turn('Read the schema', 'It has nine tables.').stop().notice).toBe('');
});

test('an imported Codex session is known by its first line', () => {
  const shop = project();
  const timestamp = new Date().toISOString();
  const lines = [
    ['session_meta', { id: '01a2ab1b-3c9f-7011-ac13-000000000001', cwd: shop.root }],
    ['event_msg', { type: 'user_message', message: 'Add search' }],
    ['event_msg', { type: 'agent_message', message: 'Search is in.' }],
  ];
  shop.write(
    '../rollout.jsonl',
    lines.map(([type, payload]) => `${JSON.stringify({ timestamp, type, payload })}\n`).join(''),
  );
  shop.carryover('import', '../rollout.jsonl');
  expect(shop.items()).toMatchObject([{ session: lines[0][1].id }]);
});
