import { hash } from 'node:crypto';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { project } from '../support/project.ts';

test("import finds this project's past sessions, subfolders included, and no neighbour's", () => {
  const shop = project();
  shop.session().turn('Add search', 'Search is in.');
  shop.session({ cwd: 'web/app' }).turn('Add paging', 'Paging is in.');
  shop.session({ cwd: '../shop-2' }).turn('Add sorting', 'Sorting is in.');
  expect(shop.carryover('import')).toMatch(/^Read 2 files: 2 turns, 2 new items\.\n.*import --curate/);
  expect(shop.carryover('import')).toContain('Read 2 files: nothing new.\n');
  expect(shop.texts().join()).not.toContain('sorting');
});

test('a bad file is named, and the others are still imported', () => {
  const shop = project();
  shop.write('data.jsonl', '{"price": 3}\n');
  const { path } = shop.session().turn('Add search', 'Search is in.');
  expect(shop.cli(['import', 'data.jsonl', path])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('data.jsonl is not a transcript'),
  });
  expect(shop.items()).toHaveLength(1);
});

test('a 200 MB transcript with huge lines is streamed within a small heap', () => {
  const shop = project();
  const session = shop.session().user(`Explain this log ${'a line of the log\n'.repeat(8000)}`);
  const result = (bytes) =>
    session.format({
      type: 'user',
      message: { content: [{ type: 'tool_result', tool_use_id: 'x', content: 'x'.repeat(bytes) }] },
    });
  const usual = Buffer.from(result(1_000_000));
  for (let line = 0; line < 116; line++) appendFileSync(session.path, usual);
  for (const megabytes of [16, 68]) appendFileSync(session.path, result(megabytes * 1_000_000));
  session.reply('The log shows one restart.');
  expect(shop.cli(['import'], { env: { NODE_OPTIONS: '--max-old-space-size=96' } }).code).toBe(0);
  const [text, ...others] = shop.texts();
  expect([others, text.length <= 600]).toEqual([[], true]);
  expect(text).toMatch(/^Explain this log.*one restart/);
  expect(shop.json('doctor').skippedLines).toBe(1);
});

test('history is curated only when asked, also if it was imported before', () => {
  const shop = project();
  shop.session().turn('Add search', 'Search is in.');
  const waiting = () => shop.json('curate', '--print').turns.length;
  shop.carryover('import');
  expect(waiting()).toBe(0);
  shop.carryover('import', '--curate');
  expect(waiting()).toBe(1);
});

test.each([
  ['.codex/sessions/2026/03/20/rollout-1.jsonl.zst', 'zstd -d'],
  ['.gemini/tmp/{HASH}/chats/session-1.json', 'Resume it once'],
])('%s cannot be read, and is named with the reason', (name, fix) => {
  const shop = project();
  const path = join(shop.home, name.replace('{HASH}', hash('sha256', shop.root)));
  shop.write(path, '{}');
  expect(shop.cli(['import'])).toMatchObject({ code: 0, stderr: expect.stringContaining(fix) });
  expect(shop.cli(['import', path])).toMatchObject({ code: 1, stderr: expect.stringContaining(fix) });
});
