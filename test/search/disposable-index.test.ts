import { readFileSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { writeHistory } from '../../bench/history.ts';
import { acquireLock } from '../../lib/core/store/lock.ts';
import { Memory } from '../../lib/core/store/memory.ts';
import { locateProject } from '../../lib/core/store/project.ts';
import { hash32 } from '../../lib/core/text/hash.ts';
import { Catalog } from '../../lib/features/search/catalog.ts';
import { withIndex } from '../../lib/features/search/index-file.ts';
import { Query, termsIn } from '../../lib/features/search/query.ts';
import { refreshIndex } from '../../lib/features/search/refresh.ts';
import { eventually, project } from '../support/project.ts';
import { buildIndex, dayPath, found, INDEX, log } from './memory.ts';

const QUERIES = ['cart total overflows', 'redis', 'webho', 'walrus'];
const answers = (shop) => QUERIES.map((query) => shop.json('search', query));

function withoutIndex(shop) {
  const index = readFileSync(shop.path(INDEX));
  rmSync(shop.path(INDEX));
  const scanned = answers(shop);
  shop.write(INDEX, index);
  return scanned;
}

test('the answers are the same with an index, without one, and with one that hand edits have outdated', () => {
  const shop = project();
  writeHistory(shop, 200);
  buildIndex(shop);
  expect(answers(shop).map(({ length }) => length)).toEqual([10, 10, 10, 0]);
  expect(answers(shop)).toEqual(withoutIndex(shop));

  shop.write(
    dayPath(5),
    shop.read(dayPath(5)).replace('## Done', '## Done\n- A walrus, typed').replaceAll('Redis', 'Kafka'),
  );
  expect(found(shop, 'walrus')).toHaveLength(1);
  expect(answers(shop)).toEqual(withoutIndex(shop));
  rmSync(shop.path(dayPath(3)));
  expect(answers(shop)).toEqual(withoutIndex(shop));
  log(shop, 900, 'decided', 'An older walrus.');
  const scanned = withoutIndex(shop);
  expect(scanned[3]).toHaveLength(2);
  expect(answers(shop)).toEqual(scanned);
  buildIndex(shop);
  expect(answers(shop)).toEqual(scanned);
});

test('a day that could not be read for the index is named by every search, and found once it can be', () => {
  const shop = project();
  log(shop, 9, 'decided', 'Keep prices in cents.');
  log(shop, 8, 'decided', 'Feed the walrus.');
  log(shop, 7, 'decided', 'Deploy from tags.');
  renameSync(shop.path(dayPath(8)), shop.path('elsewhere.md'));
  symlinkSync(shop.path('elsewhere.md'), shop.path(dayPath(8)));
  buildIndex(shop);
  expect(shop.cli(['search', 'tags'])).toMatchObject({
    stdout: expect.stringContaining('Deploy from tags'),
    stderr: expect.stringContaining('symbolic link'),
  });
  renameSync(shop.path('elsewhere.md'), shop.path(dayPath(8)));
  expect(found(shop, 'walrus')).toHaveLength(1);
});

test('damage anywhere in the index changes no answer, and a refresh mends it', async () => {
  const shop = project();
  log(shop, 9, 'decided', 'Keep prices in cents.');
  log(shop, 8, 'encountered', 'Prices drifted.');
  buildIndex(shop);
  const opened = locateProject(shop.root);
  const sound = readFileSync(shop.path(INDEX));
  const leads = () =>
    new Catalog(new Memory(opened.memory))
      .find(new Query(termsIn('prices cents absent')))
      .best({ weights: [1, 2, 4], rate: (sum) => sum }, 9)
      .map(({ date, line, value }) => [date, line, value]);
  const right = leads();
  expect(right.map(([, , value]) => value)).toEqual([3, 1]);
  fc.assert(
    fc.property(fc.nat(sound.length - 1), fc.nat(60), fc.constantFrom(0, 1, 255, 'cut'), (at, length, fill) => {
      const end = Math.min(sound.length, at + length + 1);
      shop.write(INDEX, fill === 'cut' ? sound.subarray(0, at) : Buffer.from(sound).fill(fill, at, end));
      expect(leads()).toEqual(right);
    }),
    { seed: 1, numRuns: 300 },
  );
  shop.write(INDEX, Buffer.from(sound).fill(7, sound.length - 2));
  await refreshIndex(opened);
  expect(readFileSync(shop.path(INDEX))).toEqual(sound);
});

test.each([
  ['CRLF and a BOM', (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`],
  ['UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
  ['stars and other headings', (text) => text.replace(/^- /gm, '* ').replace('## Decided', '**DECIDED:**')],
  ['underlined headings', (text) => text.replace(/^## (\w+)/gm, '$1\n---')],
  ['wrapped lines', (text) => text.replace(' for the ', '\n  for the\n  ').replaceAll(' branch=', '\n  branch=')],
  ['no front matter', (text) => text.slice(text.indexOf('## '))],
])('a day saved with %s is searched and filtered', (_, resave) => {
  const shop = project();
  log(shop, 4, 'done', 'Something else → Done.');
  const id = log(shop, 4, 'decided', 'Use Postgres for the ledger.', { branch: 'db' });
  shop.write(dayPath(4), resave(shop.read(dayPath(4))));
  buildIndex(shop);
  expect(found(shop, 'ledger', '--section', 'decided', '--branch', 'db')).toEqual([id]);
});

test('a search of a large memory leaves an index, and works where it cannot', () => {
  const shop = project();
  writeHistory(shop, 500);
  rmSync(shop.path('.memory/.local/cache'), { recursive: true, force: true });
  shop.write('.memory/.local/cache', 'a file in the way');
  const blocked = shop.cli(['search', 'redis', '--json']);
  expect(blocked).toMatchObject({ code: 0, stderr: '' });
  rmSync(shop.path('.memory/.local/cache'));
  expect(shop.carryover('search', 'redis', '--json')).toBe(blocked.stdout);
  expect(readFileSync(shop.path(INDEX), 'latin1')).not.toMatch(/redis/i);
});

test('an index that was begun before text was erased is not written with it', async () => {
  const shop = project();
  log(shop, 5, 'decided', 'The walrus is a secret.');
  const { memory } = locateProject(shop.root);
  const lock = acquireLock(memory, '.local/lock', 0);
  const worker = shop.start(process.execPath, ['.claude/hooks/carryover/cli.cjs', 'worker', 'index']);
  await eventually(() => memory.list('.local').some((name) => name.startsWith('lock.')));
  shop.write(dayPath(5), shop.read(dayPath(5)).replace('walrus', 'rest'));
  lock.release();
  await worker;
  const countOf = (word) => withIndex(memory, (index) => index.lookUp(hash32(termsIn(word)[0].stem), 9).count);
  expect([countOf('walrus'), countOf('rest')]).toEqual([0, 1]);
});

test('a day in a newer format is named in a warning, and the others are searched', () => {
  const shop = project();
  log(shop, 2, 'decided', 'Walrus one.');
  const readable = log(shop, 3, 'decided', 'Walrus two.');
  shop.write(dayPath(2), shop.read(dayPath(2)).replace('format: 1', 'format: 2'));
  const { stdout, stderr } = shop.cli(['search', 'walrus', '--json']);
  expect(JSON.parse(stdout)).toMatchObject([{ id: readable }]);
  expect(stderr).toContain('newer format');
});
