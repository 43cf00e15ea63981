import { expect, test } from 'vitest';
import { daysAgo, project, randomText } from '../support/project.ts';
import { curate, dayPath, found, log, saveHandoff } from './memory.ts';

test('the best match comes first, whatever its age, with the promised fields', () => {
  const shop = project();
  const old = log(shop, 400, 'decided', 'Keep prices in integer cents, because floats drifted.', {
    session: 'abc12345',
  });
  const partial = log(shop, 1, 'done', 'Show prices on the cart page → Done.');
  log(shop, 1, 'done', 'Update the logo → Done.');
  const hits = shop.json('search', 'why', 'do', 'float prices drift?');
  expect(hits.map(({ id }) => id)).toEqual([old, partial]);
  expect(hits[0]).toEqual(shop.items('decided')[0]);
  expect(shop.carryover('search', 'cents')).toBe(
    `${daysAgo(400)} 10:00  decided  main  ${old}\n  Keep prices in integer cents, because floats drifted.\n`,
  );
  expect(found(shop, 'prices', '--limit', '1')).toHaveLength(1);
  expect(found(shop, 'integ')).toEqual([old]);
  for (const query of ['kubernetes', 'agent main', '(*[\\', '🙂']) expect(found(shop, query)).toEqual([]);
});

test('of two equal items, the one whose session had the other words comes first', () => {
  const shop = project();
  const inEpisode = log(shop, 9, 'decided', 'Raise the timeout.', { session: 'aaaa1111' });
  log(shop, 9, 'done', 'The exporter hangs → Reproduced.', { session: 'aaaa1111' });
  const newer = log(shop, 2, 'decided', 'Raise the timeout.', { session: 'bbbb2222' });
  expect(found(shop, 'exporter timeout', '--section', 'decided')).toEqual([inEpisode, newer]);
});

test('long memory, prose, handoffs and personal notes are searched too, each fact once', () => {
  const shop = project();
  const noted = shop.note('The walrus service owns refunds.').id;
  const personal = shop.note('I like my walrus commits small.', '--scope', 'user').id;
  shop.write(
    '.memory/long_memory.md',
    `${shop.longMemory}\n## Learned\n- Typed: walrus needs a VPN.\n\n## Mine\nAsk about the\nwalrus budget.\n`,
  );
  saveHandoff(shop, 'slow-export', 'The export is slow', 'The walrus queue blocks on every flush.');
  const hits = shop.json('search', 'walrus');
  expect(hits).toHaveLength(5);
  expect(hits).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ id: noted }),
      expect.objectContaining({ id: personal, source: 'personal' }),
      expect.objectContaining({ text: 'Typed: walrus needs a VPN.', by: 'hand' }),
      expect.objectContaining({ text: 'Ask about the walrus budget.' }),
      expect.objectContaining({
        id: 'handoff-slow-export',
        path: '.memory/handoffs/handoff-slow-export.md',
        text: expect.stringContaining('The export is slow'),
        body: expect.stringContaining('walrus queue blocks'),
        status: 'open',
      }),
    ]),
  );
  for (const hit of hits) {
    expect(Object.keys(hit)).toEqual(expect.arrayContaining(Object.keys(shop.items()[0])));
    expect(shop.carryover('show', hit.id)).toContain('walrus');
  }
});

test('a line reworded in long memory is found by its new words', () => {
  const shop = project();
  const { id } = shop.note('Deploy on Tuesdays only.');
  shop.write('.memory/long_memory.md', shop.longMemory.replace('Tuesdays', 'Thursdays'));
  expect(shop.json('search', 'thursday')).toMatchObject([{ id, text: 'Deploy on Thursdays only.' }]);
  expect(found(shop, 'tuesday')).toEqual([]);
});

test('filters narrow by date, section, branch and file, however many others match better', () => {
  const shop = project();
  shop.write('src/cart.ts', '');
  for (let n = 0; n < 40; n++)
    log(shop, 50, 'done', `Retry ${n} → Done.`, { files: ['lib/cart.ts', 'src/minicart.ts'] });
  const long = 'Retry the payment at most three times, since the gateway locks the card after that';
  const recent = log(shop, 2, 'done', `${long} (recent).`);
  const decided = log(shop, 60, 'decided', `${long} (decided).`);
  const branched = log(shop, 60, 'done', `${long} (branch).`, { branch: 'fix/café--2' });
  const filed = log(shop, 60, 'done', `${long} (file).`, { files: ['src/cart.ts'] });
  const only = (...flags) => found(shop, 'retry', '--limit', '3', ...flags);
  expect(only('--since', '1w')).toEqual([recent]);
  expect(only('--since', daysAgo(2))).toEqual([recent]);
  expect(only('--section', 'Decided')).toEqual([decided]);
  expect(only('--branch', 'fix/café--2')).toEqual([branched]);
  expect(only('--file', 'src/cart.ts')).toEqual([filed]);
  expect(only('--file', shop.path('src/cart.ts'), '--section', 'decided')).toEqual([]);
  expect(shop.cli(['search', 'retry', '--file', './cart.ts'], { cwd: 'src' }).stdout).toContain(filed);
  expect(only('--file', 'src/cart')).toEqual([filed]);
  expect(found(shop, 'retry', '--file', 'lib/', '--limit', '99')).toHaveLength(40);
});

test('a current fact outranks what it replaced, even in other words', () => {
  const shop = project();
  const first = log(shop, 90, 'decided', 'Use npm for installs.');
  const second = shop.note('Packages come from the stock client.', '--replaces', first).id;
  const current = shop.note('Switch to pnpm, for its workspaces.', '--replaces', second).id;
  expect(shop.json('search', 'npm installs')).toMatchObject([
    { id: current, status: 'current' },
    { id: second, status: 'replaced' },
    { id: first, status: 'replaced' },
  ]);
  expect(found(shop, 'npm installs', '--limit', '1')).toEqual([current]);
});

test('an entry is found by its body, and a fact by its `when` words and its source turn', () => {
  const shop = project();
  const body = 'The resizer was fine.\nPortrait thumbnails come out sideways.';
  const entry = log(shop, 30, 'done', 'Look at the photos → Done.', { body });
  const [fact] = curate(shop, ['Apply the EXIF tag first.'], { when: ['webp'], sources: [entry.split('.')[0]] });
  expect(shop.json('search', 'sideways')).toMatchObject([{ id: entry, body }, { id: fact }]);
  expect(shop.carryover('search', 'sideways')).toContain('Done.\n  … Portrait thumbnails come out sideways.\n');
  expect(found(shop, 'webp')).toEqual([fact]);
});

test('a day or a span with no words lists what was logged, the latest first', () => {
  const shop = project();
  const ids = [0, 1, 5, 9].map((age) => log(shop, age, 'done', `Work of day ${age} → Done.`));
  expect(found(shop, 'yesterday')).toEqual([ids[1]]);
  expect(found(shop, daysAgo(5))).toEqual([ids[2]]);
  expect(found(shop, '--since', '1w')).toEqual(ids.slice(0, 3));
  expect(found(shop, '--since', '1w', '--until', 'yesterday', '--limit', '1')).toEqual([ids[1]]);
  expect(found(shop, 'work', '--until', '5d')).toEqual(ids.slice(2));
  const recalled = (typed) =>
    shop
      .session()
      .slash('recall', typed)
      .context.match(/\w{10}\.0/g);
  expect(recalled('yesterday')).toEqual([ids[1]]);
  expect(recalled('--since 6d --until=2d')).toEqual([ids[2]]);
  expect(recalled('work --since 2d')).toEqual(ids.slice(0, 2));
});

test('a secret or a terminal code typed into a day is neither printed nor findable', () => {
  const shop = project();
  const token = `ghp_${randomText(36)}`;
  shop.write(
    dayPath(3),
    `## Decided\n- The deploy \u001b[31mtoken is ${token}\n\n## Notes\nAnother deploy key: ${token}\n`,
  );
  const printed = shop.carryover('search', 'deploy');
  expect(printed.match(/\[secret:/g)).toHaveLength(2);
  expect(printed).not.toContain(token);
  expect(printed).not.toContain('\u001b');
  expect(found(shop, token)).toEqual([]);
});

test('wrong usage is explained', () => {
  const shop = project();
  for (const args of [
    [' '],
    ['x', '--limit', '0'],
    ['x', '--limit', 'few'],
    ['x', '--since', 'spring'],
    ['x', '--section', 'all'],
  ]) {
    expect(shop.cli(['search', ...args])).toMatchObject({
      code: 2,
      stdout: '',
      stderr: expect.stringMatching(/^error: .+\n.+/),
    });
  }
  expect(shop.carryover('search', 'anything')).toBe('Nothing was found.\n');
});
