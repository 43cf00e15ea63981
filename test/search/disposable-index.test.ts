import { readFileSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { writeHistory } from '../../bench/history.ts';
import { acquireLock } from '../../lib/core/store/lock.ts';
import { locateProject } from '../../lib/core/store/project.ts';
import { Corpus } from '../../lib/features/search/corpus.ts';
import { withIndex } from '../../lib/features/search/index-file.ts';
import { keyOf } from '../../lib/features/search/postings.ts';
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

test('damage anywhere in the index changes no answer, and a damaged or older index is rebuilt', async () => {
  const shop = project();
  log(shop, 9, 'decided', 'Keep prices in cents.');
  log(shop, 8, 'encountered', 'Prices drifted.');
  buildIndex(shop);
  const opened = locateProject(shop.root);
  const sound = readFileSync(shop.path(INDEX));
  const matches = () => new Corpus(opened.memory).find(new Query(termsIn('prices cents absent')));
  const right = matches();
  expect(Object.fromEntries(right.frequencies)).toEqual({ price: 2, cent: 1, absent: 0 });
  fc.assert(
    fc.property(fc.nat(sound.length - 1), fc.nat(60), fc.constantFrom(0, 1, 255, 'cut'), (at, length, fill) => {
      const end = Math.min(sound.length, at + length + 1);
      shop.write(INDEX, fill === 'cut' ? sound.subarray(0, at) : Buffer.from(sound).fill(fill, at, end));
      expect(matches()).toEqual(right);
    }),
    { seed: 1, numRuns: 300 },
  );
  shop.write(INDEX, Buffer.from(sound).fill(7, sound.length - 2));
  await refreshIndex(opened);
  expect(readFileSync(shop.path(INDEX))).toEqual(sound);

  // The first release's index differs in its first four bytes, and in the meaning of all the rest.
  shop.write(INDEX, Buffer.concat([Buffer.from('040077ca', 'hex'), sound.subarray(4)]));
  expect(withIndex(opened.memory, () => 'read')).toBeUndefined();
  await refreshIndex(opened);
  expect(readFileSync(shop.path(INDEX))).toEqual(sound);
});

test('a day is searched and filtered however it was saved', async () => {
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
  await refreshIndex(locateProject(shop.root));
  expect(filtered()).toEqual(ids);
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
  const countOf = (word) => withIndex(memory, (index) => index.lengthOf(keyOf(termsIn(word)[0].stem)) / 2);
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
