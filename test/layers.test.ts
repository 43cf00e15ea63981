import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { REPOSITORY } from './support/project.ts';

const WINGS = ['lib/core/', 'lib/features/', 'lib/entry/', 'hooks/'];
const PURE = /^lib\/core\/(?:text|redact|format|diary|facts|shell)\//;

const sourceOf = (file) => readFileSync(join(REPOSITORY, file), 'utf8');
const FILES = ['lib', 'hooks', 'sandbox', 'demo', 'bench']
  .flatMap((top) => readdirSync(join(REPOSITORY, top), { recursive: true }).map((name) => `${top}/${name}`))
  .filter((file) => file.endsWith('.ts'));
/** Pairs of a file and the file or package that it imports. */
const IMPORTS = FILES.flatMap((file) =>
  [...sourceOf(file).matchAll(/(?: from |import\(|getBuiltinModule\()'([\w@.#][\w:./-]+)'[;)]/g)].map(([, name]) => [
    file,
    name.startsWith('.') ? join(dirname(file), name) : name.replace(/^#(.+)/, 'lib/core/$1/index.ts'),
  ]),
);

function circleIn(pairs) {
  const cleared = new Set();
  const from = (path) => {
    const last = path.at(-1);
    if (path.indexOf(last) < path.length - 1) return path.slice(path.indexOf(last));
    if (cleared.has(last)) return undefined;
    for (const [importer, imported] of pairs) {
      const circle = importer === last && imported !== last && from([...path, imported]);
      if (circle) return circle;
    }
    cleared.add(last);
  };
  return pairs.map(([importer]) => from([importer])).find(Boolean);
}

test('imports run from entry to features to core', () => {
  const wingOf = (file) => WINGS.findIndex((wing) => file.startsWith(wing));
  expect(IMPORTS.length).toBeGreaterThan(FILES.length);
  expect(IMPORTS.filter(([file, name]) => wingOf(file) >= 0 && wingOf(name) > wingOf(file))).toEqual([]);
});

test('no files, and no folders, import each other in a circle', () => {
  const folderOf = (file) => file.split('/', file.startsWith('lib/') ? 3 : 1).join('/');
  expect(circleIn(IMPORTS)).toBeUndefined();
  expect(circleIn(IMPORTS.map((pair) => pair.map(folderOf)))).toBeUndefined();
});

test('pure code imports only pure code', () => {
  const isAllowed = (name) => PURE.test(name) || ['valibot', 'stemmer', 'node:path'].includes(name);
  expect(IMPORTS.filter(([file, name]) => PURE.test(file) && !isAllowed(name))).toEqual([]);
});
