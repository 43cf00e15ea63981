import { expect, test } from 'vitest';
import { daysAgo, project } from '../support/project.ts';
import { answer, printed, status, write } from './stubs.ts';

const CHANGELOG = 'The user wants a changelog line with every feature.';

test("the model's facts take the place of the rules' guesses, which stay in the log and in search", () => {
  const shop = project();
  shop.write('src/cart.ts', '');
  const session = shop.session();
  session.turn("Let's use cents instead of floats, because floats drifted. Is there a changelog line?", 'It is added.');
  session
    .user('Now the refunds')
    .edit('src/cart.ts')
    .reply('Refunds round down in src/cart.ts; `Money` has no test yet.');
  session.stop();
  expect(shop.longMemory).toContain('instead of floats');

  printed(shop);
  const facts = [
    { text: 'Prices are cents, because floats drifted.', when: ['rounding', 'currency'] },
    { kind: 'habit', text: CHANGELOG },
    { kind: 'lesson', said: 'agent', text: 'Refunds round down in src/cart.ts.', from: ['T2'] },
    // The type is named only in the other turn.
    { kind: 'open', said: 'agent', scope: 'task', text: '`Money` has no test yet.' },
  ];
  const done = [{ turn: 'T2', text: 'Refunds now round down.' }];
  expect(write(shop, facts, { task: 'Use cents for refunds', state: 'No test yet.', done }).reasons).toEqual([]);

  const page = shop.longMemory;
  expect(page.replace(/^---[\s\S]*?---\n|\d{4}-\d\d-\d\d | <!-- id=\S+ h=\w+ -->/g, '').split(/\n+/)).toEqual([
    '# Long memory',
    '## Pinned',
    '## How we work',
    '- The user wants a changelog line with every feature (user).',
    '## Decided',
    '- Prices are cents, because floats drifted (user).',
    '## Pending',
    '## Learned',
    '- Refunds round down in src/cart.ts (agent).',
    '',
  ]);
  const { briefing } = shop;
  for (const text of ['Use cents for refunds', 'No test yet.', '`Money` has no test', 'Refunds now round down']) {
    expect(briefing).toContain(text);
  }
  expect(briefing).not.toMatch(/Decided: .*instead of floats|currency|files are gone/);
  expect(shop.texts('decided').join()).toContain('instead of floats');
  shop.run('rm', ['-r', '.memory/long_memory.md', '.memory/.local/cache', 'src']);
  shop.carryover('condense');
  expect(shop.longMemory).toBe(page);
  expect(shop.briefing).toContain('[its files are gone] Refunds round down');
  expect(printed(shop).request).toMatch(/its files are gone\): "Refunds round down/);
});

test('a habit is one line however often it is asked for, and forgetting a session takes back only its share', () => {
  const shop = project();
  const sessions = ['main', 'feat/tax', 'feat/search'].map((branch) => {
    const session = shop.session({ branch }).turn('Does this feature have a changelog line?', 'I added one.');
    session.stop();
    const repeats = printed(shop).handle('changelog line with');
    expect(write(shop, [{ kind: 'habit', text: CHANGELOG, repeats }]).reasons).toEqual([]);
    return session;
  });
  expect(shop.longMemory.match(/changelog.*\)/g)).toEqual(['changelog line with every feature (asked in 3 sessions)']);
  shop.carryover('forget', '--session', sessions[2].id, '--yes');
  expect(shop.longMemory.match(/changelog.*\)/g)).toEqual(['changelog line with every feature (asked in 2 sessions)']);
});

test('what passes is applied, what fails gets one more try with the reasons, and a later turn ends it', () => {
  const shop = project();
  const session = shop
    .session()
    .turn('Where does staging run?', 'Staging runs on port 7443. The certificate has to be renewed.');
  session.stop();
  printed(shop);
  expect(answer(shop, { facts: [] })).toMatchObject({ code: 1, stderr: expect.stringContaining('neither a task') });
  const wrong = { kind: 'setup', said: 'agent', text: 'Staging runs on port 8443.' };
  const open = { kind: 'open', said: 'agent', text: 'The staging certificate has to be renewed.' };
  const invented = { kind: 'habit', text: 'Certificates get renewed by port.' };
  expect(write(shop, [wrong, open, invented]).reasons).toEqual([
    'its sources do not mention 8443',
    'a habit must be what the user asked for',
  ]);
  expect(shop.longMemory).toContain('certificate has to be renewed');
  expect(printed(shop)).toMatchObject({ due: true, request: expect.stringContaining('8443.": its sources do not') });
  write(shop, [wrong, { ...wrong, text: 'Staging runs on port 7443.' }]);
  expect(status(shop).turnsWaiting).toBe(0);

  session.turn('yes, and move staging to the shared gateway', 'Both are finished.').stop();
  const { request, handle } = printed(shop);
  expect(request).toMatch(/Just before the new turns[\s\S]*agent: .*has to be renewed/);
  const moved = { kind: 'setup', text: 'Staging runs behind the shared gateway.', replaces: [handle('7443')] };
  write(shop, [moved], { ended: [handle('certificate')] });
  expect(shop.longMemory.match(/(?<=\d )[A-Z].*(?= <!--)/g)).toEqual([
    'Staging runs behind the shared gateway (user).',
  ]);
});

test('criteria that are as an earlier version wrote them are upgraded, and edited ones are left alone', () => {
  const shop = project();
  const current = shop.read('.memory/criteria.md');
  const released = shop.read(new URL('../released/c99b442/memory/criteria.md', import.meta.url).pathname);
  for (const [text, expected] of [
    [released.replaceAll('\n', '\r\n'), current.replaceAll('\n', '\r\n')],
    [`${released}- Keep llamas.\n`, `${released}- Keep llamas.\n`],
  ]) {
    shop.write('.memory/criteria.md', text);
    shop.carryover('init', '--no-model');
    expect(shop.read('.memory/criteria.md')).toBe(expected);
  }
});

test('a request shows no guess from the turns that wait behind it', () => {
  const shop = project();
  const session = shop.session({ at: new Date(Date.now() - 7_200_000).toISOString() });
  for (let part = 1; part <= 20; part++) session.turn(`Describe part ${part}`, `Part ${part} is plain.`);
  session.at(Date.now()).turn('And the vouchers?', 'Still to do: vouchers round up.').stop();
  expect(shop.json('open')).toHaveLength(1);
  expect(printed(shop).request).toMatch(/Part 20 is plain/);
  expect(printed(shop).request).not.toContain('vouchers');
});

test("the agent's open work for one task lapses once other sessions have moved on, and the user's does not", () => {
  const shop = project();
  const earlier = shop.session({ at: `${daysAgo(9)}T10:00:00Z` });
  earlier.turn('Round the refunds, and later the vouchers', 'Refunds are rounded, but lack a test.').stop();
  printed(shop);
  const open = { kind: 'open', scope: 'task' };
  write(shop, [
    { ...open, said: 'agent', text: 'The rounded refunds lack a test.' },
    { ...open, text: 'The vouchers are to be rounded later.' },
  ]);
  expect(shop.json('open')).toHaveLength(2);
  shop.session().turn('Describe the stock', 'It is counted nightly.').stop();
  printed(shop);
  write(shop, [], { task: 'Describe the stock' });
  expect(shop.json('open').map(({ text }) => text)).toEqual(['The vouchers are to be rounded later (user).']);
});
