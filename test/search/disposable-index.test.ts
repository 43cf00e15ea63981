import { readFileSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { locateProject } from '../../lib/core/store/project.ts';
import { acquireLock } from '../../lib/core/system/lock.ts';
import { DIST, daysAgo, eventually, project, randomText } from '../support/project.ts';
import { buildIndex, curate, dayPath, found, INDEX, log } from './memory.ts';

const FILLER = 'Nothing else of note happened here. '.repeat(150);
const segmentsOf = (shop) => shop.files(INDEX).map((name) => `${INDEX}/${name}`);
const edit = (shop, path, from, to) => shop.write(path, shop.read(path).replace(from, to));

function withMemory() {
  const shop = project();
  const lines = [5, 200, 400].map((age) => log(shop, age, 'decided', `Redis was tried, ${age} days ago.`));
  const [fact] = curate(shop, ['Redis drops carts.', 'The logo stays blue.']);
  buildIndex(shop);
  return { shop, lines, fact };
}

test('hand edits show at once, and the same after the index is refreshed', () => {
  const { shop, lines, fact } = withMemory();
  expect(found(shop, 'redis')).toEqual([fact, ...lines]);
  const token = `ghp_${randomText(36)}`;
  edit(shop, dayPath(200), 'Redis', 'Kafka');
  edit(shop, '.memory/facts.md', 'Redis drops carts', `Kafka takes ${token}`);
  rmSync(shop.path(dayPath(400)));
  const answers = () => ['redis', 'kafka'].map((word) => found(shop, word).sort());
  const reminded = () => shop.session().prompt('Redis or Kafka?').context.match(/^- .*/gm);
  for (const step of [() => {}, buildIndex]) {
    step(shop);
    expect(answers()).toEqual([[lines[0]], [fact, lines[1]].sort()]);
    expect(reminded()).toEqual([expect.stringContaining('Kafka takes [secret:')]);
  }
  for (const name of segmentsOf(shop))
    expect(shop.read(name).toLowerCase()).not.toContain(token.slice(4).toLowerCase());
});

test.each([
  ['emptied', () => ''],
  ['cut short', (bytes) => bytes.subarray(0, bytes.length / 2)],
  ['zeroed in the middle', (bytes) => bytes.fill(0, bytes.length >> 2, bytes.length - (bytes.length >> 2))],
  ['overwritten', (bytes) => bytes.fill(255)],
])('an index that was %s changes no answer', (_, damage) => {
  const { shop, lines, fact } = withMemory();
  const damageAll = () => {
    buildIndex(shop);
    for (const name of segmentsOf(shop)) shop.write(name, damage(readFileSync(shop.path(name))));
  };
  damageAll();
  expect(found(shop, 'redis')).toEqual([fact, ...lines]);
  damageAll();
  expect(shop.session().prompt('Try Redis').context).toContain('drops carts');
});

test('a search of a large memory leaves an index, and works where it cannot', async () => {
  const shop = project();
  for (let age = 1; age < 45; age++) log(shop, age, 'done', `Redis ${age} → Done.`, { body: FILLER });
  rmSync(shop.path('.memory/.local/cache'), { recursive: true, force: true });
  shop.write('.memory/.local/cache', 'a file in the way');
  const blocked = shop.cli(['search', 'redis', '--json']);
  expect(blocked).toMatchObject({ code: 0, stderr: '' });
  rmSync(shop.path('.memory/.local/cache'));
  shop.carryover('search', 'redis');
  // The oldest quarter is indexed last.
  const [year, month] = daysAgo(44).split('-');
  await eventually(() => shop.exists(`${INDEX}/${year}-${Math.ceil(Number(month) / 3)}`));
  expect(shop.carryover('search', 'redis', '--json')).toBe(blocked.stdout);
});

test('a hook never trusts the index over a large file of facts, and has it refreshed', async () => {
  const shop = project();
  const others = Array.from({ length: 200 }, (_, number) => `Ticket ${number}: ${FILLER.slice(0, 200)}`);
  curate(shop, ['Never cache the zebra manifest.', 'Feed the walrus.', ...others]);
  buildIndex(shop);
  edit(shop, '.memory/facts.md', 'Never cache', 'Always cache');
  edit(shop, '.memory/facts.md', /.*walrus.*/, '- The quokka proxy needs a VPN.');
  const reminder = (prompt) => shop.session().prompt(prompt).context;
  expect(reminder('the zebra and the walrus').match(/^- .*/gm)).toEqual([expect.stringContaining('Always cache')]);
  await eventually(() => reminder('the quokka proxy').includes('needs a VPN'));
});

test('an index that was begun before text was erased is not written with it', async () => {
  const shop = project();
  log(shop, 5, 'decided', 'The quokka is a secret.');
  const { memory } = locateProject(shop.root);
  const lock = acquireLock(memory, '.local/lock', 0);
  const worker = shop.start(process.execPath, [`${DIST}/cli.cjs`, 'worker', 'index']);
  await eventually(() => memory.list('.local').some((name) => name.startsWith('lock.')));
  edit(shop, dayPath(5), 'quokka', 'rest');
  lock.release();
  await worker;
  expect(segmentsOf(shop)).toHaveLength(2);
  expect(shop.filesHolding('quokka')).toEqual([]);
});

test('a day is searched and filtered however it was saved', () => {
  const shop = project();
  const waysOfSaving = [
    (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`,
    (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
    (text) => text.replace(/^- /gm, '* ').replace('## Decided', '**DECIDED:**'),
    (text) => text.replace(/^## (\w+)/gm, '$1\n---'),
    (text) => text.replace(' for the ', '\n  for the\n  ').replaceAll(' branch=', '\n  branch='),
    (text) => text.slice(text.indexOf('## ')),
  ];
  const ids = waysOfSaving.map((resave, age) => {
    log(shop, age, 'done', 'Another ledger → Done.');
    const id = log(shop, age, 'decided', 'Use Postgres for the ledger.', { branch: 'db' });
    shop.write(dayPath(age), resave(shop.read(dayPath(age))));
    return id;
  });
  const filtered = () => found(shop, 'ledger', '--section', 'decided', '--branch', 'db').sort();
  expect(filtered()).toEqual(ids.sort());
  buildIndex(shop);
  expect(filtered()).toEqual(ids);
});

test('a day in a newer format is named in a warning, and the others are searched', () => {
  const shop = project();
  log(shop, 2, 'decided', 'Walrus one.');
  const readable = log(shop, 3, 'decided', 'Walrus two.');
  shop.write(dayPath(2), shop.read(dayPath(2)).replace('format: 2', 'format: 3'));
  buildIndex(shop);
  const { stdout, stderr } = shop.cli(['search', 'walrus', '--json']);
  expect(JSON.parse(stdout)).toMatchObject([{ id: readable }]);
  expect(stderr).toContain('newer format');
});
