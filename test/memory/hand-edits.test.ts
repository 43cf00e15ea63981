import { expect, test } from 'vitest';
import { daysAgo, project, today } from '../support/project.ts';

const LONG = '.memory/long_memory.md';
const DAY = `.memory/sessions/${today()}.md`;
const edit = (shop, file, from, to) => shop.write(file, shop.read(file).replace(from, to));

function afterMoreWork(shop, check) {
  shop.session().turn('Add search', 'Search is in.').stop();
  check();
  shop.carryover('condense', '--rebuild');
  check();
}

test.each([LONG, DAY])("a person's edits to %s win", (file) => {
  const shop = project();
  for (const text of ['Deploy from tags.', 'Keep prices in cents.']) shop.note(text);
  shop.note('Write the changelog', '--section', 'pending');
  const typed = '*   Ask  before touching billing';
  edit(shop, file, 'from tags.', 'from signed tags.');
  edit(shop, file, /^.*in cents.*\n/m, `${typed}\n`);
  edit(shop, file, '[ ]', '[x]');
  edit(shop, file, /$/, '\n## Ideas\nSome prose of mine.\n');
  afterMoreWork(shop, () => {
    expect(shop.read(file)).toContain(`\n${typed}\n`);
    expect(shop.read(file)).toContain('## Ideas\nSome prose of mine.\n');
    for (const text of [shop.longMemory, shop.briefing]) {
      expect(text).toContain('from signed tags');
      expect(text).toContain('before touching billing');
      expect(text).not.toMatch(/from tags|in cents|changelog/);
    }
    expect(shop.items('pending')).toMatchObject([{ status: 'closed' }]);
  });
});

test('a deleted turn is not imported again, and a missing long memory is no deletion', () => {
  const shop = project();
  shop.session().turn('Add paging', 'Paging is in.').stop();
  shop.note('Deploy from tags.');
  edit(shop, DAY, /^.*Paging.*\n/m, '');
  shop.run('rm', [LONG]);
  shop.carryover('import');
  afterMoreWork(shop, () => expect(shop.longMemory).toContain('from tags'));
  expect(shop.read(DAY)).not.toContain('Paging');
});

test("a person's lines over the cap are kept, with a warning", () => {
  const shop = project();
  const lines = Array.from(
    { length: 200 },
    (_, index) => `- Rule ${index} of the house style applies everywhere.`,
  ).join('\n');
  shop.write(LONG, `## Pinned\n${lines}\n`);
  afterMoreWork(shop, () => expect(shop.longMemory).toContain(lines));
  expect(shop.cli(['condense']).stderr).toContain('exceed its cap');
  expect(shop.session().start().notice).toContain('exceed its cap');
});

test.each([
  ['a newer format', '---\nformat: 2\n---\n## Done\n- Something new\n'],
  ['over 16 MB', `## Done\n${'x'.repeat(17 << 20)}`],
])('a file that is of %s is named and left untouched', (cause, text) => {
  const shop = project();
  const old = `.memory/sessions/${daysAgo(1)}.md`;
  shop.write(old, text);
  shop
    .session({ at: `${daysAgo(1)}T10:00:00Z` })
    .turn('Add paging', 'Paging is in.')
    .stop();
  afterMoreWork(shop, () => expect(shop.read(old) === text).toBe(true));
  expect(shop.cli(['log', '--all']).stderr).toContain(cause);
  shop.run('rm', [old]);
  shop.session().start();
  expect(shop.texts().map((each) => each.split(' ')[1])).toEqual(['paging', 'search']);
});

const wrap = (text) => text.replace(/^- .*/gm, (line) => line.replace(/(.{30,}?) /g, '$1\n  '));
const VARIANTS = {
  'a BOM and CRLF': (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`,
  'UTF-16': (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
  'UTF-16, big-endian': (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
  'star bullets': (text) => text.replace(/^- /gm, '* '),
  'other headings': (text) => text.replace(/^## .*/gm, (line) => `${line.toUpperCase()}:`),
  'blank lines': (text) => text.replace(/^(?=[-#] |## )/gm, '\n'),
  'a title on top': (text) => `# My notes\n\n${text}`,
  'no front matter': (text) => text.replace(/^---[\s\S]*?---\n/, ''),
  'wrapped lines': wrap,
};

test.each(Object.keys(VARIANTS))('files saved with %s give the same result', (name) => {
  const shop = project();
  shop
    .session()
    .user('Add paging to the list of orders')
    .edit('src/orders.ts')
    .reply('Paging is in, 50 rows at a time.')
    .stop();
  shop.note('Deploy from tags only, because the main branch may be broken at any time.', '--pin');
  shop.note('Write the changelog for the release, with a line for each fix', '--section', 'pending');
  shop.carryover('config', 'longMemoryBytes', '5000');
  const [items, briefing] = [shop.items(), shop.briefing];
  const files = [DAY, LONG, ...(/BOM|UTF/.test(name) ? ['.memory/config.json'] : [])];
  for (const file of files) shop.write(file, VARIANTS[name](shop.read(file)));
  expect([shop.items(), shop.briefing]).toEqual([items, briefing]);
  const { id } = shop.note('Keep prices in cents.');
  expect(shop.items().filter((item) => item.id !== id)).toEqual(items);
  expect(shop.json('doctor')).toMatchObject({ warnings: [], longMemoryCap: 5000 });
  expect(shop.briefing.match(/from tags only|the changelog|in cents/g)).toHaveLength(3);
});

test('an item that is reworded in both files keeps both wordings', () => {
  const shop = project();
  shop.note('Use npm for installs');
  edit(shop, LONG, 'npm', 'bun');
  edit(shop, DAY, 'npm', 'deno');
  shop.carryover('condense');
  afterMoreWork(shop, () => {
    for (const text of ['Use bun for installs', 'Use deno for installs']) {
      expect(shop.longMemory.split(text)).toHaveLength(2);
      expect(shop.briefing).toContain(text);
      expect(shop.json('search', text).map((item) => item.text)).toContain(text);
    }
  });
});

test('of two rewordings, one made on top of the other, only the later is handed back', () => {
  const shop = project();
  shop.note('Use npm for installs');
  edit(shop, DAY, 'npm', 'deno');
  shop.carryover('condense');
  edit(shop, LONG, 'deno', 'bun');
  afterMoreWork(shop, () => {
    for (const text of [shop.longMemory, shop.briefing, shop.carryover('report', 'decisions')]) {
      expect(text.match(/npm|deno|bun/g)).toEqual(['bun']);
    }
  });
});

test('a line added to the end of long memory is knowledge, not finished work', () => {
  const shop = project();
  shop.note('Keep prices in cents.');
  shop.write(LONG, `${shop.longMemory}- Never deploy on Friday\n`);
  expect(shop.json('search', 'deploy')).toMatchObject([{ section: 'encountered', status: 'current' }]);
  shop.carryover('config', 'sync.share', 'knowledge');
  shop.carryover('sync');
  expect(shop.git('show', 'carryover-memory:long_memory.md')).toContain('Never deploy on Friday');
});

test('edits to an old day, also one that another program wrote, are in the very next briefing', () => {
  const shop = project();
  const old = `.memory/sessions/${daysAgo(60)}.md`;
  const line = (number, text) => `- 10:00 ${text} <!-- id=aaaaaaaaa${number}.1111 by=user -->\n`;
  shop.write(old, `## Decided\n${line(1, 'Use Postgres for the job queue.')}${line(2, 'Keep logs for a week.')}`);
  for (let day = 1; day < 8; day++) shop.write(`.memory/sessions/${daysAgo(day)}.md`, `## Done\n- Chore ${day}\n`);
  shop.carryover('condense', '--rebuild');
  edit(shop, old, 'a week', 'a month');
  edit(shop, old, /.*Postgres.*\n/, '');
  expect(
    shop
      .session()
      .start()
      .context.match(/Postgres|a week|a month/g),
  ).toEqual(['a month']);
});

test('a link that another program wrote at one end only closes or replaces the item', () => {
  const shop = project();
  const line = (text, fields) => `- 10:00 ${text} <!-- ${fields} by=user -->\n`;
  shop.write(
    `.memory/sessions/${daysAgo(3)}.md`,
    `## Decided\n${line('Use Mongo.', 'id=aaaaaaaaaa.1')}## Pending\n${line('Write the runbook.', 'id=aaaaaaaaaa.2')}`,
  );
  shop.write(
    `.memory/sessions/${daysAgo(2)}.md`,
    `## Done\n${line('Docs.', 'id=bbbbbbbbbb.0 closes=aaaaaaaaaa.2')}## Decided\n${line('Use Couch.', 'id=bbbbbbbbbb.1 replaces=aaaaaaaaaa.1')}`,
  );
  shop.carryover('condense', '--rebuild');
  expect(shop.items().map(({ status }) => status)).toEqual(['replaced', 'closed', 'current', 'current']);
  expect(shop.longMemory).not.toMatch(/Mongo|runbook/);
});

test('a box added to the end of long memory is open work', () => {
  const shop = project();
  shop.note('Keep prices in cents.');
  shop.write(LONG, `${shop.longMemory}- [ ] Renew the certificate\n`);
  expect(shop.json('search', 'certificate')).toMatchObject([{ section: 'pending', status: 'open' }]);
});

test('pruning carries a private passage forward, also one around a logged line', () => {
  const shop = project();
  const passage = '<private>\n- 10:00 Zorg logged <!-- id=aaaaaaaaaa.1111 by=user -->\n- Zorg typed\n</private>';
  shop.write(`.memory/sessions/${daysAgo(40)}.md`, `## Decided\n${passage}\n`);
  shop.carryover('config', 'retentionDays', '10');
  shop.carryover('condense');
  expect(shop.files('.memory/sessions')).toEqual([`${daysAgo(10)}.md`]);
  expect(shop.read(`.memory/sessions/${daysAgo(10)}.md`)).toContain(passage);
  expect(shop.briefing).not.toContain('Zorg');
});
