import { statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { LOCAL } from '../../lib/core/system/layout.ts';
import { project } from './project.ts';
import { relocated } from './snapshot.ts';

const KEY = `.memory/${LOCAL.key}`;

test.each([[['--no-model']], [[]]])('a copied project has the files that init %j writes, and its own key', (init) => {
  const [copy, otherCopy, fresh] = [project({ init }), project({ init }), project({ init: false })];
  fresh.carryover('init', ...init);
  const filesOf = (shop) =>
    shop
      .files(shop.base)
      .filter((name) => !/^bin\/|\.local\/lib\/|\.git\/(?:objects|refs|logs|index)/.test(name) && !name.endsWith(KEY))
      .map((name) => join(shop.base, name))
      .map((path) => relocated(`${path} ${statSync(path).mode}\n${shop.read(path)}`, shop, fresh));
  const { mode, size } = statSync(fresh.path(KEY));
  expect(filesOf(copy)).toEqual(filesOf(fresh));
  expect(statSync(copy.path(KEY))).toMatchObject({ mode, size });
  expect(copy.read(KEY)).not.toBe(otherCopy.read(KEY));
});
