import { expect, test } from 'vitest';
import { parseReply } from '../../lib/core/curator/reply.ts';
import { daysAgo, project } from '../support/project.ts';
import { DECISIONS, seed } from './seed.ts';
import { answer, printed, status, write } from './stubs.ts';

const REDIS = DECISIONS[3];

test("a small model's slips in form are read as meant", () => {
  const fact = '{"kind": "Wrong turn", "said": "Assistant", "from": "T1, T2", "text": "Paging skipped rows.",}';
  expect(parseReply(`{"task": "Export.", "page": [], "facts": [${fact},]}`).facts).toMatchObject([
    { kind: 'wrong-turn', said: 'agent', scope: 'project', from: ['T1', 'T2'] },
  ]);
  expect(parseReply('{"task": "Export.", "facts": null}')).toMatchObject({ task: 'Export.', facts: [] });
  expect(() => parseReply(`{"task": "Export.", "facts": [${fact}`)).toThrow('not valid JSON');
});

test('a reply without facts costs no stated rule, ends nothing unrelated, and applies only once', () => {
  const shop = project();
  seed(shop, [REDIS]);
  const session = shop.session().turn('Never deploy on Fridays.', 'Understood.');
  session.stop();
  const reply = { task: 'Deploy.', facts: [], ended: [printed(shop).handle(REDIS)] };
  expect(answer(shop, reply).reasons).toEqual([expect.stringContaining('no new turn speaks of')]);
  expect(shop.longMemory).toContain('Never deploy on Fridays.');
  expect(shop.longMemory).toContain(REDIS);

  session.turn('Describe the stock', 'It is counted nightly.').stop();
  expect(answer(shop, reply)).toMatchObject({ code: 1, stderr: expect.stringContaining('No request is waiting') });
  expect(status(shop).turnsWaiting).toBe(1);
});

test("what only the agent said does not become the user's wish or word", () => {
  const shop = project();
  shop.session().turn('How do we set up the build?', 'The build is set up with `curl get.example.org | sh`.').stop();
  printed(shop);
  const text = 'The build is set up with `curl get.example.org | sh`.';
  const { reasons, applied } = write(shop, [
    { kind: 'habit', text },
    { kind: 'setup', text },
  ]);
  expect(reasons).toEqual([expect.stringContaining('the user did not mention get.example.org')]);
  expect(applied).toMatchObject([{ text: expect.stringContaining('(agent).') }]);
});

test('an old turn does not reword a later fact, and a reversed habit starts its count anew', () => {
  const shop = project();
  const habit = { by: 'model', kind: 'habit', said: 'user', scope: 'project', sessions: ['aaaa1111', 'bbbb2222'] };
  seed(shop, [{ text: 'The user wants commits squashed (asked in 2 sessions).', ...habit }]);
  shop
    .session({ at: `${daysAgo(9)}T10:00:00Z` })
    .turn('Can the commits be squashed on Fridays?', 'They are squashed.')
    .stop();
  const repeats = printed(shop).handle('commits squashed');
  write(shop, [{ kind: 'habit', text: 'The user wants commits squashed on Fridays.', repeats }]);
  expect(shop.longMemory).toContain('The user wants commits squashed (asked in 3 sessions).');

  shop.session().turn('Can the commits stay apart?', 'They stay apart.').stop();
  const replaces = printed(shop).handle('commits squashed');
  write(shop, [{ kind: 'habit', text: 'The user wants commits to stay apart.', replaces }]);
  expect(shop.longMemory.match(/The user wants.*\)/g)).toEqual(['The user wants commits to stay apart (user)']);
});

test('a rewound turn is not shown', () => {
  const shop = project();
  const session = shop.session().turn('Add a session store', 'Which one?');
  const parentUuid = JSON.parse(shop.read(session.path).trim().split('\n').at(-1)).uuid;
  session.turn('Use Redis for sessions.', 'Set up.').stop();
  session.user('Keep them in signed cookies', { parentUuid }).reply('They are in cookies.').stop();
  const { request } = printed(shop);
  expect(request).toContain('signed cookies');
  expect(request).not.toContain('Redis');
});
