import { expect, test } from 'vitest';
import { daysAgo, project, today } from '../support/project.ts';

const statuses = (shop) => shop.items('pending').map(({ status }) => status);

test('next steps that the person answers are no longer open, and the answer is briefed after them', () => {
  const shop = project();
  const session = shop
    .session()
    .turn('Why are there two rows?', 'The import ran twice.\n\nNext steps: dedupe the staging rows');
  session.stop();
  shop.session().turn('Restyle the footer', 'Restyled.').stop();
  expect(statuses(shop)).toEqual(['open']);
  session.turn('hold off on those, finance must refund them first', 'Understood.').stop();
  expect([statuses(shop), shop.json('open')]).toEqual([['expired'], []]);
  expect(shop.briefing).toMatch(/dedupe the staging rows\n.*User: hold off on those/);
  expect(shop.briefing).not.toContain('Open work');
});

test('a failing check is open once however often it fails, and closes when it passes under any command line', () => {
  const shop = project();
  const session = shop.session();
  for (const request of ['Lint it', 'Again'])
    session.user(request).bash('npx eslint .', '2 errors', 1).reply('It fails.').stop();
  expect(statuses(shop)).toEqual(['expired', 'open']);
  shop.session().user('Fix the lint').edit('a.ts').bash('npm run lint', '').reply('Clean.').stop();
  expect(statuses(shop)).toEqual(['expired', 'closed']);
});

test("the host's tasks are open until they are done", () => {
  const shop = project();
  const todos = (...states) => ({
    newTodos: ['Port the cart', 'Port the till'].map((content, at) => ({ content, status: states[at] })),
  });
  const session = shop
    .session()
    .user('Port it')
    .tool('TodoWrite', {}, '', todos('pending', 'pending'))
    .reply('Planned.');
  session.stop();
  session.user('Go on').tool('TodoWrite', {}, '', todos('completed', 'pending')).reply('One is ported.').stop();
  expect(shop.items('pending')).toMatchObject([
    { text: 'Port the cart', status: 'closed' },
    { text: 'Port the till', status: 'open' },
  ]);
});

test("the agent's next steps lapse after a week, and a box that a person typed does not", () => {
  const shop = project();
  const file = `.memory/sessions/${daysAgo(40)}.md`;
  shop
    .session({ at: `${daysAgo(40)}T10:00Z` })
    .turn('Add search', 'It is in.\n\nNext steps: rank the hits')
    .stop();
  shop.write(file, `${shop.read(file)}- [ ] Renew the certificate\n`);
  shop.carryover('worker', 'upkeep');
  expect(shop.json('open').map(({ text }) => text)).toEqual(['Renew the certificate']);
  shop.carryover('config', 'retentionDays', '10');
  shop.carryover('condense');
  expect(shop.files('.memory/sessions')).toEqual([`${daysAgo(10)}.md`]);
  const [{ id }] = shop.json('open');
  shop.carryover('close', id);
  expect(shop.json('open')).toEqual([]);
});

test('two opposite decisions are both briefed, in order, and neither is a fact', () => {
  const shop = project();
  shop
    .session()
    .turn('I decided not to index emails, because they are large', 'OK.')
    .turn('I decided to index emails', 'OK.')
    .stop();
  expect(shop.briefing).toMatch(/not to index emails.*decided to index emails/s);
  expect(shop.longMemory.split('## Recent work')[0]).not.toContain('emails');
});

test('what a person means to last is in long memory word for word, once', () => {
  const shop = project();
  const rule = 'Remember that releases are cut on Thursdays';
  for (const _ of [1, 2]) shop.session().turn(rule, 'Noted.').stop();
  expect(shop.longMemory.split('## Recent work')[0].match(/^- .*(?= <!--)/gm)).toEqual([`- ${today()} ${rule}`]);
});

test('an agent that quotes its memory back leaves the facts as they were', () => {
  const shop = project();
  shop.note('Deploy from tags only.');
  const facts = () => shop.longMemory.split('## Recent work')[0].trim() + shop.read('.memory/facts.md');
  const before = facts();
  for (let round = 0; round < 5; round++)
    shop.session().turn('What do you remember?', `This:\n\n${shop.briefing}\n\nAlways deploy from tags only.`).stop();
  expect(facts()).toBe(before);
  expect(shop.words().join()).not.toContain('dated history');
});
