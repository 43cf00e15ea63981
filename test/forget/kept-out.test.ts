import { createHash } from 'node:crypto';
import { chmodSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { project } from '../support/project.ts';

const OFF = { env: { CARRYOVER: '0' } };
const OPTIONS =
  'There are two ways:\n\n1. Sell to Zebra, since they pay more\n2. Merge with Yak\n\nWhich do you prefer?';

const subjects = (shop) => shop.texts('done').map((text) => text.split(' ')[1]);

/** Leaves what a new clone has: the code, and the host's transcripts. */
function cloneAgain(shop) {
  for (const name of ['.memory', '.git/carryover']) rmSync(shop.path(name), { recursive: true });
  shop.carryover('init', '--no-model');
}

test('off, paused and forgotten turns stay out by turn, through a resume, a clean and a new clone', () => {
  const shop = project();
  const session = shop.session();
  // No turn of this session gets a Stop.
  session.start();
  session.turn('Add search', 'Search is in.').hook('session-start', { source: 'resume' }, OFF);
  session.turn('Discuss salaries', 'Here is the table.').start('resume');
  session.turn('Add paging', 'Paging is in.').hook('session-start', { source: 'resume' }, OFF);
  session.turn('Discuss bonuses', 'Here is the list.');
  expect(subjects(shop)).toEqual(['search', 'paging']);

  shop.git('clean', '-fdxq', '.memory');
  shop.session().turn('Discuss rivals', 'Here they are.');
  shop.carryover('forget', '--text', 'rivals', '--yes');
  shop.carryover('pause');
  shop.session().turn('Discuss layoffs', 'Here is the plan.');
  shop.carryover('resume');
  shop.carryover('import');
  expect(subjects(shop)).toEqual(['search', 'paging']);

  cloneAgain(shop);
  shop.carryover('import');
  session.turn('Add sorting', 'Sorting is in.').stop();
  expect(subjects(shop)).toEqual(['search', 'paging', 'sorting']);
});

test('an answer borrows from the reply before it, unless that was paused or forgotten', () => {
  const shop = project();
  const [paused, forgotten, ordinary] = [shop.session(), shop.session(), shop.session()];
  shop.carryover('pause');
  paused.turn('What are our options?', OPTIONS).stop();
  shop.carryover('resume');
  forgotten.turn('What can we do?', OPTIONS).stop();
  shop.carryover('forget', '--session', forgotten.id, '--yes');
  for (const session of [paused, forgotten]) {
    session.user('1').edit('plan.md').hook('pre-compact');
    session.reply('I have drafted the letter.').stop();
  }
  expect(shop.items('done')).toHaveLength(2);
  expect(shop.filesHolding('zebra')).toEqual([]);
  expect(shop.carryover('curate', '--print')).not.toContain('Zebra');

  ordinary.turn('What are our options?', OPTIONS).stop();
  ordinary.user('1').edit('plan.md').reply('I have drafted the letter.').stop();
  expect(shop.texts('decided').join()).toContain('Zebra');
});

test("the key is its owner's alone, and so are the backup and what is restored from it", () => {
  const shop = project();
  const openToOthers = (folder) =>
    ['.', ...shop.files(folder)].filter((name) => statSync(shop.path(join(folder, name))).mode & 0o077);
  shop.note('The password is Tr0ub4dor');
  expect(openToOthers('.memory').filter((name) => name.includes('fingerprint'))).toEqual([]);
  chmodSync(shop.path('.memory'), 0o700);
  shop.git('clean', '-fdxq', '.memory');
  expect(shop.texts()).toHaveLength(1);
  expect(openToOthers('.git/carryover/copy')).toEqual([]);
  expect(openToOthers('.memory').filter((name) => !/health.json$|format$/.test(name))).toEqual([]);
});

test("forget names the settings and the host's own memory files that still hold the text", () => {
  const shop = project();
  const notes = join(dirname(shop.session().path), 'memory/MEMORY.md');
  shop.note('The codename is "Bluebird"');
  shop.carryover('config', 'verify.command', 'make "Bluebird"');
  const places = [notes, 'AGENTS.md', 'AGENTS.override.md', 'web/CLAUDE.md', '.claude/rules/names.md'];
  for (const name of places) shop.write(name, 'We call it "Bluebird".');
  const report = shop.carryover('forget', '--text', '"Bluebird"', '--yes');
  for (const place of [...places, 'carryover/config.json']) expect(report).toContain(place);
  expect(report).not.toContain('no trace');
});

test("forgetting a turn reaches its words in the next turn's answer", () => {
  const shop = project();
  const session = shop.session();
  session.turn('How should we store it?', 'Options:\n1. Use the Zanzibar store\n2. Use files\nZanzibar, or files?');
  session.turn('1', 'Done.').turn('Describe the stock', 'It is counted nightly.').stop();
  expect(shop.texts('decided').join()).toContain('Chose: Use the Zanzibar store');
  shop.carryover('forget', shop.items('done')[0].turn, '--yes');
  expect(shop.filesHolding('Zanzibar')).toEqual([]);
  expect(shop.texts()).toEqual([expect.stringContaining('counted nightly')]);
});

test('sessions that cannot be imported are named, with the reason', () => {
  const shop = project();
  const hash = createHash('sha256').update(shop.root).digest('hex');
  const packed = join(shop.home, '.codex/sessions/2026/03/20/rollout-1.jsonl.zst');
  const older = join(shop.home, '.gemini/tmp', hash, 'chats/session-2026-03-20T10-00-1.json');
  shop.write(packed, Buffer.from([0x28, 0xb5, 0x2f, 0xfd]));
  shop.write(older, JSON.stringify({ sessionId: '1', projectHash: hash, messages: [] }, null, 2));
  const reasons = /rollout-1.*zstd[\s\S]*session-2026.*older format/;
  expect(shop.cli(['import'])).toMatchObject({ code: 0, stderr: expect.stringMatching(reasons) });
  expect(shop.cli(['import', packed, older])).toMatchObject({ code: 1, stderr: expect.stringMatching(reasons) });
});
