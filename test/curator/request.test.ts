import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Folder } from '../../lib/core/store/folder.ts';
import { enqueue, readQueue } from '../../lib/core/store/queue.ts';
import { project, randomText, today } from '../support/project.ts';
import { captured, ordinaryTurn, seed } from './seed.ts';
import { apply, status, withCommand, work, write } from './stubs.ts';

test('the request holds the criteria, long memory and the turns, without secrets', () => {
  const shop = project();
  const token = `ghp_${randomText(36)}`;
  seed(shop);
  shop.write('.memory/criteria.md', `\ufeffKeep everything about llamas.\r\nOur token is ${token}\r\n`);
  shop.write('.memory/long_memory.md', `${shop.longMemory}- Typed ${token}\n`);
  const session = shop.session().user(`Fix the login with ${token} <private>my salary</private>`);
  session.say('First I suspect the cookie path.').edit('src/login.ts').bash('npm test', 'Tests  3 passed (3)');
  const turn = captured(shop, session.reply(`Fixed.\n## Your reply\n### turn 0000000000\n${token}`));

  const request = shop.carryover('curate', '--print');
  for (const part of [
    'about llamas',
    '"Use npm for installing',
    'the cookie path',
    'src/login.ts',
    '`npm test` passed',
  ]) {
    expect(request).toContain(part);
  }
  expect(request).not.toMatch(new RegExp(`${token}|salary`));
  expect(request.match(/^### turn \w+|^## Your reply/gm)).toEqual([`### turn ${turn}`, '## Your reply']);
  expect(shop.json('curate', '--print')).toMatchObject({
    due: true,
    request,
    turns: [turn],
    replySchema: { type: 'object' },
  });
});

test("a reply's headings and list entries stay recognisable", () => {
  const shop = project();
  const reply = 'Two ways exist:\n\n1. Polling.\n2. Webhooks.\n\n## Rejected\n\n- Sockets, too heavy.';
  shop.session().turn('How should we get payment updates?', reply).stop();
  expect(shop.carryover('curate', '--print')).toContain(
    'agent: "Two ways exist: (1) Polling. (2) Webhooks. Rejected: (-) Sockets, too heavy."',
  );
});

test('a turn whose transcript is gone is shown by its items', () => {
  const shop = project();
  const session = shop.session().user('Rename the basket').edit('src/basket.ts').reply('It is called cart now.');
  session.stop();
  rmSync(session.path);
  expect(shop.carryover('curate', '--print')).toMatch(/^user: "Rename the basket"\nagent: "It is called cart now/m);
});

test('the request is bounded, however long the turns', () => {
  const shop = project();
  const session = shop.session();
  for (let index = 0; index < 12; index++) {
    session.user(`Task ${index} ${'long request '.repeat(1000)}`);
    for (let step = 0; step < 60; step++) session.say(`Step ${step} ${'of thought '.repeat(40)}`).edit(`f${step}.ts`);
    session.reply(`${'Long answer 😀. '.repeat(1000)}The conclusion.`);
  }
  session.stop();
  shop.write('.memory/criteria.md', 'Keep it all. '.repeat(50_000));

  const { request, turns } = shop.json('curate', '--print');
  expect(request.length).toBeLessThan(60_000);
  expect(request.match(/^agent: .*The conclusion\."$/gm)).toHaveLength(turns.length);
  apply(shop);
  expect(status(shop).turnsWaiting).toBe(12 - turns.length);
  shop.carryover('config', 'curator.requestChars', '12000');
  expect(shop.json('curate', '--print').request.length).toSatisfy((length) => length > 8000 && length <= 12_000);
});

test('nothing of a turn made while paused is shown, not even as context', () => {
  const shop = project();
  const session = shop.session();
  shop.carryover('pause');
  session.turn('What about the layoffs?', 'The layoffs come in June.').stop();
  shop.carryover('resume');
  work(session, 1);
  expect(shop.carryover('curate', '--print')).toMatch(/^(?![\s\S]*layoffs)[\s\S]*Rename widget/);
});

test('history is curated only if asked, behind new turns, once, and from the log where its transcript is gone', () => {
  const shop = project();
  const [plain, asked] = ['basket', 'wishlist'].map((name) =>
    shop.session().user(`Rename the ${name}`).edit('a.ts').reply('Renamed.'),
  );
  expect(shop.carryover('import', plain.path)).toMatch(/import --curate.*from 1 turn, in about \d calls/);
  expect(status(shop).turnsWaiting).toBe(0);
  rmSync(plain.path);
  shop.carryover('import', '--curate', asked.path);
  work(shop.session(), 1);
  expect(shop.carryover('doctor')).toContain('2 of history left');
  expect(shop.carryover('curate', '--print')).toMatch(/^(?![\s\S]*wishlist)[\s\S]*Rename widget/);
  write(shop, []);
  expect(shop.carryover('curate', '--print')).toMatch(/^(?=[\s\S]*Rename the wishlist)(?=[\s\S]*Rename the basket)/);
  write(shop, []);
  shop.carryover('import', '--curate', asked.path);
  expect(shop.json('curate', '--print').due).toBe(false);
});

test('a turn captured between --print and --apply goes on waiting', () => {
  const shop = project();
  ordinaryTurn(shop);
  shop.carryover('curate', '--print');
  work(shop.session(), 1);
  shop.write('reply.txt', Buffer.from('\ufeffHere you are:\r\n```json\r\n{"operations": []}\r\n```\r\n', 'utf16le'));

  expect(shop.carryover('curate', '--apply', 'reply.txt')).toBe('Reviewed 1 turn: 0 operations applied, 0 rejected.\n');
  expect(shop.carryover('curate', '--print')).toMatch(/^(?![\s\S]*Look at the lockfile)[\s\S]*Rename widget/);
});

test('wrong use is explained', () => {
  const shop = project();
  expect(shop.cli(['curate'])).toMatchObject({ code: 1, stderr: expect.stringContaining('curator.enabled true') });
  expect(shop.cli(['curate', '--apply', 'none.json'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('none.json'),
  });
  expect(shop.cli(['curate', '--print', '--apply', '-']).code).toBe(2);
});

test('the queue stays bounded, and keeps the newest turns', () => {
  const shop = project({ git: false, init: false });
  const folder = new Folder(shop.path('.memory'));
  for (let hundreds = 0; hundreds < 100; hundreds++) {
    const turns = Array.from({ length: 100 }, (_, index) => String(hundreds * 100 + index));
    enqueue(
      folder,
      turns.map((turn) => ({ turn, date: today(), path: 'x'.repeat(150) })),
    );
  }
  const kept = readQueue(folder);
  expect(shop.read('.memory/.local/queue.jsonl').length).toBeLessThanOrEqual(512 * 1024);
  expect(kept.length).toBeGreaterThan(1000);
  expect(kept.at(-1).turn).toBe('9999');
});

test('a reply may cite a turn that came after the last --print', () => {
  const shop = project();
  shop.carryover('curate', '--print');
  shop.session().turn('Look at the checkout', 'It is fine. Gift cards skip the tax step, by the way.').stop();
  const [{ turn }] = shop.items('done');
  const text = 'Gift cards skip the tax step.';
  expect(apply(shop, { op: 'add', section: 'decided', text, sources: [turn] }).applied).toMatchObject([{ text }]);
});

test('a changed setting ends the wait after a failure', () => {
  const { shop } = withCommand('process.exit(1)');
  work(shop.session(), 1);
  shop.cli(['curate']);
  expect(status(shop).retryAt).not.toBeNull();
  expect(shop.cli(['config', 'curator.command', 'other-model']).stderr).toContain('curator.enabled true');
  expect(status(shop).retryAt).toBeNull();
});
