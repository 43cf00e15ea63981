import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { expect, test } from 'vitest';
import { REPOSITORY } from './support/project.ts';

const LIB = join(REPOSITORY, 'lib');
const PURE = ['briefing', 'capture', 'memory', 'redact', 'text'];
const EDGES = [...PURE, 'hosts', 'store'];

/** The folders of lib/, and the packages, that a folder's files import. */
function importsOf(folder) {
  const names = readdirSync(join(LIB, folder), { recursive: true, encoding: 'utf8' });
  const paths = names.filter((name) => name.endsWith('.ts')).map((name) => join(LIB, folder, name));
  return paths.flatMap((path) =>
    [...readFileSync(path, 'utf8').matchAll(/(?:\} from |^import .*from |import\(|getBuiltinModule\()'([^']+)'/gm)].map(
      ([, name]) => (name.startsWith('.') ? relative(LIB, join(dirname(path), name)).split(sep)[0] : name),
    ),
  );
}

test.each(PURE)('%s imports only pure code', (folder) => {
  expect(importsOf(folder).filter((name) => ![...PURE, 'node:buffer'].includes(name))).toEqual([]);
});

test.each(['hosts', 'store', 'pipeline'])('%s imports no outer layer', (folder) => {
  const outer = readdirSync(LIB).filter((name) => ![...EDGES, folder].includes(name));
  expect(importsOf(folder).filter((name) => outer.includes(name))).toEqual([]);
});
