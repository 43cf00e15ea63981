import { describe, expect, test } from 'vitest';
import { project, randomText } from '../support/project.ts';
import { SESSIONS } from './fixtures.ts';

const DECISION = "Let's keep prices in integer cents instead of floats, because floats drifted.";

function begin(host) {
  const shop = project({ init: ['--no-model', '--host', host] });
  return { shop, session: new SESSIONS[host](shop) };
}
const requestsIn = (shop) => shop.texts('done').map((text) => text.split(' → ')[0]);

describe.each(['codex', 'gemini'])('%s', (host) => {
  test('a turn is logged with its failure and edits, once, and without its secret', () => {
    const { shop, session } = begin(host);
    const token = `ghp_${randomText(36)}`;
    session
      .user(`Fix the cart total with ${token}`)
      .shell('npm test', 'AssertionError: expected 30, got 10\nTests  1 failed | 42 passed (43)', 1)
      .edit('src/refused.ts', 'declined')
      .edit('src/cart.ts')
      .shell('npm test', 'Tests  43 passed (43)')
      .reply('The total now multiplies by quantity.')
      .stop();
    session.stop();
    const [done, ...others] = shop.items('done');
    expect(others).toEqual([]);
    expect(done.text).toMatch(/^Fix the cart total.*multiplies by quantity/);
    expect(done.body).toMatch(/src\/cart\.ts.*passed/);
    expect(done.body).not.toContain('refused');
    expect(session.id).toContain(done.session);
    expect(shop.texts('encountered')).toEqual([expect.stringMatching(/^`npm test` failed:.*expected 30, got 10/)]);
    expect(shop.filesHolding(token)).toEqual([]);
  });

  test('compactions and an interruption lose no turn and repeat none, live or imported', () => {
    const { shop, session } = begin(host);
    session.user('Describe the cart').reply('Carts hold items.').stop();
    session.compact().user('Rewrite the till').edit('till.ts').interrupt();
    session.user('Describe the stock').compact().reply('Stock is counted nightly.').stop();
    const live = shop.items();
    expect(requestsIn(shop)).toEqual(['Describe the cart', 'Rewrite the till', 'Describe the stock']);
    expect(live[1].text).toMatch(/interrupted/i);
    expect(live[2].text).toContain('counted nightly');

    shop.run('rm', ['-r', '.memory/sessions', '.memory/long_memory.md']);
    expect(shop.carryover('import')).toContain('3 turns');
    expect(shop.items().map(({ id }) => id)).toEqual(live.map(({ id }) => id));
    expect(shop.texts().at(-1)).toBe(live[2].text);
  });

  test('a payload with no transcript is no fault', () => {
    const { shop, session } = begin(host);
    expect(session.fire('SessionEnd', { transcript_path: null })).toEqual({});
    expect(shop.json('doctor').ok).toBe(true);
  });
});

describe('codex', () => {
  test('words typed in mid-turn belong to that turn, and a lagging reply comes from the payload', () => {
    const { shop, session } = begin('codex');
    session.user('Convert the cart').edit('cart.ts').steer(DECISION);
    session.stop({ last_assistant_message: 'The cart has been converted.' });
    expect(shop.texts('done')).toEqual([expect.stringMatching(/^Convert the cart.*has been converted/)]);
    expect(shop.items('decided')).toMatchObject([{ by: 'user', text: expect.stringContaining('integer cents') }]);
  });

  test("the editor's context is dropped, and a change of branch is followed", () => {
    const { shop, session } = begin('codex');
    session
      .user('# Context from my IDE setup:\n\n## Open tabs:\n- a.ts\n\n## My request for Codex:\nStart the cart fix')
      .shell('git switch -c fix/cart', "Switched to a new branch 'fix/cart'")
      .reply('The branch is ready.')
      .stop();
    expect(shop.items()).toMatchObject([{ text: expect.stringMatching(/^Start the cart fix/), branch: 'fix/cart' }]);
  });

  test("the app's wrappers and directives are dropped, and a command that it writes as a link is served", () => {
    const { shop, session } = begin('codex');
    const wrapped = (text) =>
      `\n# Files mentioned by the user:\n\n## cart.ts: /src/cart.ts\n\n## My request:\n${text}\n`;
    const reply = 'It is committed.\n\n::git-stage{cwd="/src"}\n::git-commit{cwd="/src"}';
    session.user(wrapped('Commit the cart')).reply(reply).stop();
    session.user(wrapped('Commit the till')).stop({ last_assistant_message: reply });
    const prompt = wrapped('[$remember](/src/My Shop (old)/.agents/skills/remember/SKILL.md) Ship on Tuesdays');
    expect(session.context('UserPromptSubmit', { prompt })).toContain('saved the note');
    session.user(prompt).reply('Saved.').stop();
    expect(shop.items().map(({ text, body }) => [text, body])).toEqual([
      ['Commit the cart → It is committed.', null],
      ['Commit the till → It is committed.', null],
      ['Ship on Tuesdays', null],
    ]);
  });

  test('a session in the format of earlier versions is captured too', () => {
    const { shop, session } = begin('codex');
    const older = (type, fields) => session.record('event_msg', { type, ...fields });
    older('task_started', { turn_id: 'first' });
    older('user_message', { message: 'Convert the cart' });
    older('agent_message', { message: 'Looking around first.' });
    session.record('response_item', { type: 'function_call', name: 'exec_command' });
    older('agent_message', { message: 'It has been converted.' }).stop();
    older('task_started', { turn_id: 'second' });
    older('user_message', { message: 'Now the till' });
    older('patch_apply_end', { status: 'completed', changes: { [shop.path('till.ts')]: {} } }).stop();
    expect(shop.items()).toMatchObject([
      { text: 'Convert the cart → It has been converted.' },
      { text: expect.stringMatching(/^Now the till/), body: expect.stringContaining('till.ts') },
    ]);
  });

  test("import passes over subagents' sessions", () => {
    const { shop } = begin('codex');
    new SESSIONS.codex(shop, { source: { subagent: 'review' } }).user(DECISION).reply('Noted.');
    expect(shop.carryover('import')).toContain('Read 1 file: nothing new');
  });
});

describe('gemini', () => {
  test('injected memory, attached files and command bodies are not taken for the request', () => {
    const { shop, session } = begin('gemini');
    const attached = `\n--- Content from referenced files ---\n${DECISION}`;
    session.user(`<hook_context>${DECISION}</hook_context>`);
    session.user(`<hook_context>${DECISION}</hook_context>\n\nExplain @cart.ts${attached}`).reply('It adds prices up.');
    session
      .user(DECISION, { displayContent: [{ text: '/review cart' }] })
      .reply('Nothing to object to.')
      .stop();
    expect(requestsIn(shop)).toEqual(['Explain @cart.ts', '/review cart']);
    expect(shop.texts('decided')).toEqual([]);
  });

  test('answers and open tasks are kept, and an exit code that is merely printed is no failure', () => {
    const { shop, session } = begin('gemini');
    const questions = [{ question: 'Which database?', options: [{ label: 'SQLite' }, { label: 'Postgres' }] }];
    session
      .user('Add storage')
      .tool('ask_user', { questions }, JSON.stringify({ answers: { 0: 'SQLite' } }))
      .tool('write_todos', { todos: [{ description: 'Write the migration for orders', status: 'pending' }] }, 'Set.')
      .shell('make test', 'Exit Code: 3\nis what the old script gave')
      .reply('Storage is sketched.')
      .stop();
    expect(shop.texts('decided')).toEqual([expect.stringMatching(/SQLite.*Postgres/)]);
    expect(shop.texts('pending')).toEqual([expect.stringContaining('migration for orders')]);
    expect(shop.texts('encountered')).toEqual([]);
  });
});

test.each([
  ['Stop hook feedback:\n[./lint.sh]: not clean yet', { isMeta: true }],
  ['<teammate-message teammate_id="tester">Still running</teammate-message>', {}],
  ['Another Claude session sent a message:\n<teammate-message teammate_id="tester">Idle</teammate-message>', {}],
])('claude: after 25 rounds of %j, a remark and the conclusion are logged and briefed', (message, fields) => {
  const shop = project();
  const session = shop.session().turn('Find why the export is slow', 'The tester is looking into it.');
  for (let round = 0; round < 25; round++) session.user(message, fields).reply(`Still waiting, round ${round}.`);
  session.stop();
  session.line({ type: 'attachment', attachment: { type: 'queued_command', prompt: 'Leave the staging rows alone' } });
  session.user(message, fields).reply('The export reads each customer twice.').stop();
  expect(requestsIn(shop)).toEqual(['Find why the export is slow']);
  for (const text of [shop.carryover('log', '--json'), shop.briefing]) {
    expect(text).toContain('Leave the staging rows alone');
    expect(text).toContain('reads each customer twice');
    expect(text).not.toMatch(/teammate|feedback/);
  }
});
