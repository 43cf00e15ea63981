import { expect, test } from 'vitest';
import { daysAgo, project, randomText, today } from '../support/project.ts';

const sectionsOf = (markdown) =>
  Object.fromEntries(
    markdown
      .split(/^## /m)
      .slice(1)
      .map((section) => [section.split('\n')[0], section]),
  );
const progressOf = (shop) => sectionsOf(shop.carryover('report', 'progress'));

test('progress puts each thing under its heading, and follows the work', () => {
  const shop = project();
  const session = shop.session();
  session
    .user('Fix the cart total, it ignores quantity')
    .bash('npm test', 'AssertionError: expected 30, got 10\nTests  1 failed | 42 passed (43)', 1)
    .edit('src/cart.ts')
    .reply('The total now multiplies by quantity.')
    .stop();
  const step = shop.note('Write the migration guide', '--section', 'pending');
  shop.note('The staging database is slow on Mondays', '--section', 'encountered');

  const before = progressOf(shop);
  expect(Object.keys(before)).toEqual(['Current state', 'Completed', 'In progress', 'Known issues', 'Next steps']);
  expect(before['Current state']).toMatch(/branch main[\s\S]*`npm test` failed/);
  expect(before.Completed).toContain('Fix the cart total');
  expect(before['Known issues']).toMatch(/staging database[\s\S]*expected 30, got 10/);
  expect(before['Next steps']).toContain('migration guide');

  shop.carryover('close', step.id);
  session
    .user('Get the suite green')
    .edit('src/cart.ts')
    .bash('npm test', 'Tests  43 passed (43)')
    .reply('Green.')
    .stop();
  session.user('Now port the checkout page').edit('src/checkout.ts');
  session.hook('pre-compact');
  const after = progressOf(shop);
  expect(after['Known issues']).not.toContain('npm test');
  expect(after['Next steps']).not.toContain('migration guide');
  expect(after.Completed).toContain('Closed: Write the migration guide');
  expect(after.Completed).not.toContain('checkout page');
  expect(after['In progress']).toContain('checkout page');
  expect(shop.json('report', 'progress')).toMatchObject({
    currentState: { branch: 'main', checks: [{ command: 'npm test', passed: true }] },
    knownIssues: [{ text: 'The staging database is slow on Mondays', status: 'current' }],
    nextSteps: [],
  });
});

test('a decision comes with its date, its parts and what replaced it', () => {
  const shop = project();
  const old = shop.note('Bill monthly. Why: it is simple. Rejected: weekly. Constraint: one invoice a customer.');
  const next = shop.note('Bill by use. Why: small customers left', '--replaces', old.id);

  const sections = sectionsOf(shop.carryover('report', 'decisions'));
  expect(sections.Standing).toContain('  - Reason: small customers left');
  expect(sections.Standing).not.toContain('monthly');
  expect(sections['No longer standing']).toContain(
    [
      `- **${today()}** Bill monthly. (\`${old.id}\`)`,
      '  - Reason: it is simple.',
      '  - Rejected: weekly.',
      '  - Constraint: one invoice a customer.',
      `  - Replaced by: ${next.text} (${today()}, \`${next.id}\`)`,
    ].join('\n'),
  );
  expect(shop.json('report', 'decisions')).toMatchObject([
    { id: next.id, status: 'current', rejected: null, replacedBy: null },
    { id: old.id, status: 'replaced', rejected: 'weekly.', replacedBy: { id: next.id, text: next.text } },
  ]);
});

test("a person's edits show at once, and their secrets do not", () => {
  const shop = project();
  for (const text of ['Deploy on Tuesdays', 'Squash every merge']) shop.note(text);
  const token = `ghp_${randomText(36)}`;
  const edited = shop.longMemory
    .replace('Tuesdays', 'Thursdays')
    .replace(/^.*Squash.*\n/m, '')
    .concat(`\n## Pinned\n- Releases use ${token}\n`);
  shop.write('.memory/long_memory.md', edited);
  shop.write(`.memory/sessions/${daysAgo(400)}.md`, '\ufeff## decided:\r\n* Host in Frankfurt\r\n');

  const view = shop.carryover('report', 'decisions');
  for (const kept of ['Thursdays', '**Undated** Releases use [secret:', `**${daysAgo(400)}** Host in Frankfurt`]) {
    expect(view).toContain(kept);
  }
  for (const gone of ['Tuesdays', 'Squash', token]) expect(view).not.toContain(gone);
});

test('a filed decision gives way to the fact that was made from its turn', () => {
  const shop = project();
  const lines = [
    '- 10:00 Decision: keep cents. <!-- id=0123456789.aaaa by=agent -->',
    '- 10:00 Prices are whole cents. <!-- id=0123456789.bbbb by=model sources=0123456789 -->',
    '- 11:00 Decision: use a queue. <!-- id=1111111111.aaaa by=agent -->',
  ];
  shop.write(`.memory/sessions/${today()}.md`, `## Decided\n${lines.join('\n')}\n`);
  expect(shop.json('report', 'decisions').map(({ id }) => id)).toEqual(['1111111111.aaaa', '0123456789.bbbb']);
});

test('remembered text stays text', () => {
  const shop = project();
  shop.note('Allow <img src=x> and ![a](b.png) <!-- because\n## Standing\n```');
  const view = shop.carryover('report', 'decisions');
  expect(view).not.toMatch(/<img|<!--|!\[a|^\s*(?:- )?```/m);
  expect(view.match(/^## /gm)).toHaveLength(1);
});

test('--out writes the view, but never over the memory', () => {
  const shop = project();
  shop.note('Deploy on Tuesdays');
  expect(shop.carryover('report', 'decisions', '--out', 'docs/new/d.md')).toContain(shop.path('docs/new/d.md'));
  expect(shop.read('docs/new/d.md')).toBe(shop.carryover('report', 'decisions'));

  const memory = shop.longMemory;
  for (const [out, code] of [
    ['.memory/long_memory.md', 2],
    ['docs', 2],
    ['', 2],
    ['README.md/d.md', 1],
  ]) {
    expect(shop.cli(['report', 'decisions', '--out', out])).toMatchObject({
      code,
      stderr: expect.stringContaining('--out'),
    });
  }
  expect(shop.longMemory).toBe(memory);
  expect(shop.cli(['report', 'weather'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('progress, decisions'),
  });
});

test('a handoff is a next step, then in progress, then completed', () => {
  const shop = project();
  shop.cli(['handoff', 'save', 'slots'], {
    input: '---\ndescription: Slots are overbooked\n---\n## Diagnosis\nA race.\n',
  });
  const headingOver = () =>
    Object.entries(sectionsOf(shop.read('.memory/PROGRESS.md'))).find(([, text]) => text.includes('overbooked'))?.[0];
  expect(headingOver()).toBe('Next steps');
  shop.carryover('handoff', 'start', 'slots');
  expect(headingOver()).toBe('In progress');
  shop.carryover('handoff', 'resolve', 'slots', '--commit', shop.commit('Book in one transaction'));
  expect(headingOver()).toBe('Completed');
});
