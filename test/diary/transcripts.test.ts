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
  expect(shop.words('done')).toEqual([
    expect.stringMatching(/^\(no request\) → Cleaned\.\nChanged a\.ts/),
    expect.stringMatching(/^\/goal Port the cart → Ported\.\n> Never use floats\.\nPorted\.\nChanged b\.ts/),
    'ok → It holds one line.',
  ]);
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
  expect(shop.texts()).toEqual([
    expect.stringContaining('→ It ignores quantity.'),
    'Migrate the orders → Interrupted before it finished.',
  ]);
  expect(shop.briefing).toMatch(/Agent: Interrupted before it finished\.\n.*Changed orders\.sql/);
});

test.each([
  ['Stop hook feedback:\nKeep going.', { isMeta: true }],
  ['<teammate-message teammate_id="tests">Still running.</teammate-message>', {}],
])('after 25 rounds of %j, a remark and the conclusion are logged and briefed', (message, fields) => {
  const shop = project();
  const session = shop.session().user('Find out why the export is slow');
  for (let round = 0; round < 25; round++)
    session
      .reply(`Round ${round}: ${'I am still waiting for the others to report back. '.repeat(8)}`)
      .user(message, fields);
  session.line({ type: 'attachment', attachment: { type: 'queued_command', prompt: 'leave the PDF path alone' } });
  session.tool('Read', {}, 'one').reply('It sorts the ledger once for every row.').stop();
  expect(shop.texts('done')).toEqual(['Find out why the export is slow → It sorts the ledger once for every row.']);
  for (const text of [shop.words('done')[0], shop.briefing]) expect(text).toMatch(/PDF path alone.*sorts the ledger/s);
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
