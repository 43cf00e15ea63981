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

test("a person's edits to long memory win", () => {
  const [shop, file] = [project(), LONG];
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
  ['a newer format', '---\nformat: 3\n---\n## Done\n- Something new\n'],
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
  const files = [DAY, LONG, '.memory/facts.md', ...(/BOM|UTF/.test(name) ? ['.memory/config.json'] : [])];
  for (const file of files) shop.write(file, VARIANTS[name](shop.read(file)));
  expect([shop.items(), shop.briefing]).toEqual([items, briefing]);
  const { id } = shop.note('Keep prices in cents.');
  expect(shop.items().filter((item) => item.id !== id)).toEqual(items);
  expect(shop.json('doctor')).toMatchObject({ warnings: [], longMemoryCap: 5000 });
  expect(shop.briefing.match(/from tags only|the changelog|in cents/g)).toHaveLength(3);
});

test('a line added to the end of long memory is knowledge, not finished work', () => {
  const shop = project();
  shop.note('Keep prices in cents.');
  shop.write(LONG, `${shop.longMemory}- Never deploy on Friday\n`);
  expect(shop.json('search', 'deploy')).toMatchObject([{ status: 'current', text: 'Never deploy on Friday' }]);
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

test("a person's edits to a day win, and what they type there is briefed", () => {
  const shop = project();
  const session = shop.session().turn('Add paging', 'Paging is in.\n\nNext steps: count the pages');
  session.stop();
  edit(shop, DAY, 'Paging is in', 'Paging is half in');
  edit(shop, DAY, /^- (?=.*count the pages)/m, '- [x] ');
  edit(shop, DAY, '## Decided\n', '## Decided\n* Ask before touching billing\n');
  session.edit('more.ts').reply('All of it is in.').stop();
  expect(shop.briefing).toMatch(/Ask before touching billing.*Paging is half in/s);
  expect(shop.items('pending')).toMatchObject([{ status: 'closed' }]);
});

test('signs, letter case, struck-out lines, own headings and sub-bullets stand, and are handed back in their places', () => {
  const shop = project();
  for (const text of ['Retry when n > 5', 'Use the Redis cache', 'Deploy on Mondays', 'Lint with Biome', 'Pin Node'])
    shop.note(text);
  const [pasted] = /^.*Pin Node.*\n/m.exec(shop.longMemory);
  edit(shop, LONG, '> 5', '< 5');
  edit(shop, LONG, 'Redis', 'redis');
  edit(shop, LONG, 'Deploy on Mondays', '~~Deploy on Mondays~~');
  edit(shop, LONG, /Lint with Biome.*\n/, '$&  - except in legacy/\n');
  edit(shop, LONG, pasted, '');
  shop.session().turn('Add paging', 'Paging is in.').stop();
  edit(shop, LONG, '\n## Recent work', `${pasted}\n## Never do\n- push to main\n- edit dist/\n$&`);
  const page =
    /n < 5\n.*redis cache\n.*~~Deploy on Mondays~~\n.*Biome\n {2}- except in legacy\/\n.*Pin Node\n\n## Never do\n- push to main\n- edit dist\/\n/;
  afterMoreWork(shop, () => {
    for (const text of [shop.longMemory.replace(/ <!--.*-->/g, ''), shop.briefing]) expect(text).toMatch(page);
  });
});

test.each([DAY, LONG])('an old buffer of %s that is saved with an edit loses nothing', (file) => {
  const shop = project();
  const session = shop.session().turn('Add paging', 'Paging is in.');
  session.stop();
  for (const text of ['Deploy from tags.', 'Keep prices in cents.']) shop.note(text);
  const buffer = shop.read(file).replace(file === DAY ? 'Paging is in' : 'from tags', 'EDITED');
  session.turn('Add sorting', 'Sorting is in.').turn('Never merge on Fridays', 'OK.').stop();
  for (const saved of [buffer, buffer.replace('EDITED', 'EDITED TWICE')]) {
    shop.write(file, saved);
    const check = () => {
      const { briefing } = shop;
      for (const text of ['Sorting is in', 'Never merge on Fridays', 'in cents']) expect(briefing).toContain(text);
      expect(briefing.match(/EDITED[ A-Z]*/g)).toEqual(saved.match(/EDITED[ A-Z]*/g));
    };
    check();
    afterMoreWork(shop, check);
    expect(shop.read(file)).toContain('Never merge on Fridays');
  }
});

test('a line that an old buffer deletes ends, although it has left the page meanwhile', () => {
  const shop = project();
  for (const text of ['Deploy from tags.', 'Keep prices in cents.']) shop.note(text);
  const buffer = shop.longMemory.replace(/^.*from tags.*\n/m, '');
  shop.carryover('config', 'longMemoryBytes', '300');
  shop.note('Write the changelog before each release, with a line for every fix that a customer would notice.');
  expect(shop.read('.memory/facts.md')).toContain('from tags');
  shop.write(LONG, buffer);
  expect(shop.items().map(({ status }) => status)).toEqual(['replaced', 'current', 'current']);
});

test.each([
  ['deleted', (shop, file) => shop.run('rm', [file])],
  ['emptied', (shop, file) => shop.write(file, '\n')],
  ['deleted with its copies', (shop, file) => shop.run('rm', ['-r', file, '.memory/.local/revisions'])],
])('a file of facts that is %s is restored', (_, lose) => {
  const shop = project();
  shop.carryover('config', 'longMemoryBytes', '300');
  const texts = ['one', 'two', 'three', 'four'].map((word) => `Rule ${word} of the house style applies everywhere.`);
  for (const text of texts) shop.note(text);
  shop.carryover('drop', shop.note('Use Mongo.').id);
  for (const file of [LONG, '.memory/facts.md']) {
    lose(shop, file);
    shop.session().turn('Add paging', 'Paging is in.').stop();
    expect((shop.longMemory + shop.read('.memory/facts.md')).match(/Rule.*everywhere\.|Mongo/g).sort()).toEqual(
      texts.toSorted(),
    );
  }
});

test('a pasted no-break space or colour code neither makes a fact nor ends one', () => {
  const shop = project();
  shop.session().turn('Plan the move', 'Planned.').stop();
  shop.note('Prices are in cents');
  edit(shop, LONG, /^- .*Prices.*/m, '\x1b[31m$&\x1b[0m');
  edit(shop, LONG, /^- (?=.*Plan the move)/m, '-\u00a0');
  afterMoreWork(shop, () => {
    expect(shop.read(LONG).split('## Recent work')[0]).not.toContain('Plan the move');
    expect(shop.items()).toContainEqual(expect.objectContaining({ text: 'Prices are in cents', status: 'current' }));
  });
});
