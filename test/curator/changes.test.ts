import { expect, test } from 'vitest';
import { project, today } from '../support/project.ts';
import { answer, curated, printed, talk, write } from './replies.ts';

const factsOf = (shop) => shop.items().filter(({ by }) => by === 'model');
const statusOf = (shop, words) => factsOf(shop).find(({ text }) => text.includes(words)).status;
const TOPICS = 'prices sessions images invoices search emails refunds coupons taxes carts stock labels'.split(' ');
const DECISIONS = TOPICS.map((topic) => ({ text: `The ${topic} have a service of their own.` }));
const SAID = DECISIONS.map(({ text }) => text).join(' ');

test('a later turn replaces, closes and drops facts, and the person is told which, and how to undo it', () => {
  const shop = project();
  const first = [{ text: 'Use npm.' }, { text: 'Fix the export.', kind: 'open' }, { text: 'Staging is on Heroku.' }];
  curated(shop, 'Use npm. Fix the export. Staging is on Heroku.', () => first);
  expect(shop.session().start().notice).toMatch(/kept “Use npm \(user\)\.” \(\w+\.\w+\).*To undo: `carryover drop/);

  talk(shop, [['Use pnpm instead. The export works, and staging is gone.', 'Understood.']]);
  const { handle } = printed(shop);
  const ended = [
    { fact: handle('export'), from: 'T1', quote: 'the export works' },
    { fact: handle('Heroku'), from: 'T1', quote: 'staging is gone' },
  ];
  write(shop, [{ text: 'Use pnpm instead.', replaces: [handle('npm')] }], { ended, task: 'Change the tooling.' });
  const statuses = ['Use npm', 'Use pnpm', 'export', 'Heroku'].map((words) => statusOf(shop, words));
  expect(statuses).toEqual(['replaced', 'current', 'closed', 'replaced']);
  expect(shop.session().start().notice).toMatch(/kept “Use pnpm.*; ended “Use npm/);
  expect(shop.briefing).toContain('The task: Change the tooling.');
});

test('only a habit is counted, in its first wording, across branches', () => {
  const shop = project();
  const habit = { kind: 'habit', scope: 'task', text: 'The user wants a changelog entry.', quote: 'a changelog entry' };
  curated(shop, 'Add a changelog entry. Keep prices in cents.', () => [habit, { text: 'Keep prices in cents.' }]);
  expect(shop.longMemory).not.toContain('wants a changelog');
  const again = (handle) => [
    { ...habit, text: 'Changes are logged.', repeats: [handle('changelog')] },
    { text: 'Prices are in cents.', repeats: [handle('cents')] },
  ];
  curated(shop, 'No a changelog entry again? Prices are in cents.', again, { branch: 'gifts' });
  expect(factsOf(shop).map(({ text }) => text)).toEqual([
    'The user wants a changelog entry (asked in 2 sessions).',
    'Keep prices in cents (user).',
  ]);
  expect(shop.longMemory).toContain('asked in 2 sessions');
});

test("a person's line and a teammate's habit are only marked, and the person is told once", () => {
  const shop = project();
  curated(shop, 'I want tabs everywhere.', () => [{ kind: 'habit', text: 'I want tabs everywhere.' }]);
  shop.write('.memory/facts.jsonl', shop.read('.memory/facts.jsonl').replace('"Tester"', '"Teammate"'));
  shop.note('Review the refunds.', '--section', 'pending');
  const notices = ['I want spaces', 'I want spaces, really'].map((words) => {
    talk(shop, [[`${words}. The refunds branch is merged.`, 'Understood.']]);
    const { handle } = printed(shop);
    const ended = [{ fact: handle('Review'), from: 'T1', quote: 'refunds branch is merged' }];
    write(shop, [{ kind: 'habit', text: 'I want spaces.', replaces: [handle('tabs')] }], { ended });
    return shop.session().start().notice;
  });
  expect(shop.briefing).toContain('[from Teammate; perhaps out of date] I want tabs everywhere');
  expect(shop.briefing).toContain('I want spaces (asked in 2 sessions)');
  expect(shop.items('pending')).toMatchObject([{ text: 'Review the refunds.', status: 'open' }]);
  expect(notices[0]).toMatch(/perhaps out of date: .*tabs.*Review the refunds/);
  expect(notices[1]).not.toContain('out of date');
});

test("a personal habit goes to the person's own store, where only their own words end it", () => {
  const shop = project();
  const habit = { kind: 'habit', scope: 'personal', text: 'The user dislikes emoji.', quote: 'in all my projects' };
  curated(shop, 'No smileys, in all my projects.', () => [habit]);
  expect(shop.briefing).toMatch(/notes for all projects\n.*dislikes emoji/);
  expect(shop.filesHolding('dislikes emoji').filter((name) => /^\.memory\/(?!\.local)/.test(name))).toEqual([]);

  talk(shop, [['Smileys are fine now.', 'Icons brighten a page.']]);
  const fact = printed(shop).handle('emoji');
  const end = (quote) => write(shop, [], { ended: [{ fact, from: 'T1', quote }] });
  expect(end('Icons brighten a page').reasons).toEqual([expect.stringContaining("user's own words")]);
  end('Smileys are fine now');
  expect(shop.briefing).not.toContain('dislikes emoji');
});

test('a reply that would end most facts ends none, and an old turn ends no later fact', () => {
  const shop = project();
  curated(shop, SAID, () => DECISIONS);
  const all = TOPICS.map((_topic, index) => `M${index + 1}`);
  const { reasons } = curated(shop, 'Make it one program.', () => [{ text: 'Make it one program.', replaces: all }]);
  expect(reasons).toEqual(['it would end 12 of 12 lasting facts']);
  const old = (handle) => [{ text: 'Prices are in the monolith.', replaces: [handle('prices')] }];
  curated(shop, 'Prices are in the monolith.', old, { at: Date.now() - 86_400_000 });
  expect(factsOf(shop).map(({ status }) => status)).toEqual(Array(14).fill('current'));
});

test('what happens while the model is thinking survives its reply', () => {
  const shop = project();
  curated(shop, 'Retry twice.', () => [{ text: 'Retry twice.' }]);
  const session = shop.session().user('Retry forever.').say('Looking.');
  session.hook('pre-compact', { hook_event_name: 'PreCompact', trigger: 'auto' });
  const { handle } = printed(shop);
  shop.write('.memory/long_memory.md', shop.longMemory.replace('Retry twice (user)', 'Retry thrice'));
  session.edit('src/retry.ts').reply('It loops now.').turn('Look at the carts', 'They are fine.').stop();
  write(shop, [{ text: 'Retry forever.', replaces: [handle('twice')] }]);
  expect(shop.longMemory).toMatch(/Retry thrice[\s\S]*Retry forever \(user\)/);
  expect(printed(shop).request).toMatch(/It loops now[\s\S]*Look at the carts/);
});

test('a reply to a request from before a forget is discarded', () => {
  const shop = project();
  talk(shop, [
    ['The codename is Zanzibar', 'Understood.'],
    ['Keep prices in cents', 'Understood.'],
  ]);
  printed(shop);
  shop.carryover('forget', '--text', 'Zanzibar', '--yes');
  expect(write(shop, [{ text: 'Zanzibar uses cents.', quote: 'prices in cents', from: ['T2'] }]).code).toBe(1);
  expect(shop.filesHolding('Zanzibar')).toEqual([]);
});

test('a contested page is chosen and merged without rewording, and is then left alone', () => {
  const shop = project();
  curated(shop, SAID, () => DECISIONS);
  expect(printed(shop).due).toBe(false);
  shop.carryover('config', 'longMemoryBytes', '1000');
  shop.carryover('condense');
  const { kind, handle } = printed(shop);
  expect(kind).toBe('consolidate');
  expect(answer(shop, { page: [{ from: [handle('prices')] }] }).stderr).toContain('too few facts');

  const chosen = TOPICS.slice(0, 6);
  const page = [
    { from: [handle('prices'), handle('labels')], text: 'Reworded.' },
    ...chosen.slice(1).map(handle),
    'M99',
  ];
  expect(answer(shop, { page }).applied).toMatchObject([{ op: 'merge' }]);
  expect(shop.longMemory.match(/(?<=^- \S+ The )\w+(?= have a service of their own \(user\))/gm).sort()).toEqual(
    chosen.sort(),
  );
  expect([statusOf(shop, 'labels'), statusOf(shop, 'stock')]).toEqual(['replaced', 'current']);
  expect(shop.read(`.memory/sessions/${today()}.md`)).not.toContain('Reworded');
  expect(printed(shop).due).toBe(false);
});
