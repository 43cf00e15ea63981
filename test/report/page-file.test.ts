import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { project, REPOSITORY } from '../support/project.ts';

const PAGE = '.memory/.local/memory.html';

test('the page goes into the store unless --out is given, and refers to nothing outside itself', () => {
  const shop = project();
  shop.note('Deploy on Tuesdays');
  expect(shop.json('report', 'html', '--out', 'out/page.html')).toEqual({ path: shop.path('out/page.html') });
  expect(shop.exists(PAGE)).toBe(false);
  expect(shop.carryover('report', 'html')).toBe(`Wrote ${shop.path(PAGE)}\n`);

  const html = shop.read(PAGE);
  expect(html).toContain('Deploy on Tuesdays');
  expect(html).toContain("default-src 'none'");
  expect(html).not.toMatch(/https?:|\bsrc=|href="[^#]|url\(|@import|unsafe-/);
  expect(html).not.toContain(shop.base);
});

test('the source makes the same page as the bundle', () => {
  const shop = project();
  const loader = pathToFileURL(join(REPOSITORY, 'node_modules/tsx/dist/loader.mjs')).href;
  const command = [
    '--import',
    loader,
    join(REPOSITORY, 'lib/entry/cli/main.ts'),
    'report',
    'html',
    '--out',
    'source.html',
  ];
  expect(shop.run(process.execPath, command)).toMatchObject({ code: 0, stderr: '' });
  shop.carryover('report', 'html');
  expect(shop.read('source.html')).toBe(shop.read(PAGE));
});
