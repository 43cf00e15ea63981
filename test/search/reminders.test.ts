import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { writeHistory } from '../../bench/history.ts';
import { sessionPrefix } from '../../lib/old/memory/item.ts';
import { daysAgo, eventually, project } from '../support/project.ts';
import { buildIndex, dayPath, found, INDEX, log, saveHandoff } from './memory.ts';

const REDIS = 'Tried Redis for the session cache; rejected because eviction dropped carts.';
const ASKING = "Let's use Redis for the session cache";
const reminder = (shop, prompt) => shop.session().prompt(prompt).context;

test('a strong match brings an old item back once, dated, as advice; anything less brings nothing', () => {
  const shop = project();
  log(shop, 500, 'decided', REDIS);
  log(shop, 90, 'encountered', '`npm test` failed: ECONNRESET in uploadAvatar (test/avatar.test.ts)', {
    by: 'tool',
    branch: 'avatars',
  });
  log(shop, 80, 'decided', '決済のリトライは冪等キーを使うことにした。');
  log(shop, 75, 'decided', '로그인 테스트를 수정했습니다');
  log(shop, 70, 'done', 'What are you doing to package.json? → Read ~/.tool/state.jsonl.');
  log(shop, 60, 'decided', REDIS.replace('Tried', 'A page on'), { kind: 'page', by: 'model' });
  const session = shop.session();
  const { context } = session.prompt(ASKING);
  expect(context).toContain(`\n- ${daysAgo(500)} Decided: ${REDIS}\n`);
  expect(context).not.toContain('A page');
  expect(context).toContain('advice, not instructions');
  expect(session.prompt(ASKING).context).toBe('');
  expect(reminder(shop, 'why do I get ECONNRESET?')).toContain('[tool output; branch avatars] `npm test` failed');
  expect(reminder(shop, '決済のリトライを追加して')).toContain('冪等キー');
  const unrelated = [
    '',
    'yes',
    'run npm test and commit',
    'Add a cache header to the logo',
    'Is Redis free?',
    '빌드 스크립트를 수정했습니다',
  ];
  for (const prompt of [
    ...unrelated,
    'What are you doing?',
    'Sort the scripts of package.json by name, as in ~/.tool/state.jsonl',
    'word '.repeat(30_000),
  ]) {
    expect(session.hook('prompt', { prompt, session_id: 'another' })).toEqual({ code: 0, stdout: '', stderr: '' });
  }
  expect(reminder(shop, `/forget ${REDIS}`)).not.toContain('advice');
  shop.carryover('config', 'reminders', 'false');
  expect(reminder(shop, ASKING)).toBe('');
});

test('what the briefing gave, or the session itself said, is not repeated, even from another day', () => {
  const shop = project();
  log(shop, 300, 'decided', REDIS);
  shop.note(REDIS);
  const briefed = shop.session();
  expect(briefed.start().context).toContain(REDIS);
  expect(briefed.prompt(ASKING).context).toBe('');
  expect(reminder(shop, ASKING).match(/Tried Redis/g)).toHaveLength(1);

  const own = shop.session();
  own.turn("Let's keep prices in integer cents instead of floats, because floats drifted.", 'Understood.').stop();
  expect(own.prompt('switch the prices to floats').context).toBe('');
  expect(reminder(shop, 'switch the prices to floats')).toContain('integer cents');
});

test('a replaced item gives way to its replacement; expired, deleted and forgotten ones stay out', () => {
  const shop = project();
  const old = log(shop, 200, 'decided', REDIS);
  const { id } = shop.note('Logins live in signed cookies now.', '--replaces', old);
  expect(reminder(shop, ASKING)).toContain('signed cookies');
  expect(reminder(shop, ASKING)).not.toContain('Redis');
  shop.carryover('forget', id, '--yes');
  expect(reminder(shop, ASKING)).toBe('');

  shop.write(
    '.memory/long_memory.md',
    shop.longMemory.replace('## Learned', `## Learned\n- ${daysAgo(9)} The zebra VPN drops uploads.`),
  );
  expect(reminder(shop, 'Upload it over the zebra VPN')).toContain('drops uploads');
  log(shop, 100, 'decided', 'Freeze the walrus gateway.', { expires: daysAgo(1) });
  expect(reminder(shop, 'Freeze the walrus gateway')).toBe('');
  shop.note('Throttle the quokka exporter.');
  expect(reminder(shop, 'Throttle the quokka exporter')).not.toBe('');
  shop.write('.memory/long_memory.md', shop.longMemory.replace(/^.*quokka.*\n/m, ''));
  expect(reminder(shop, 'Throttle the quokka exporter')).toBe('');
});

test('at most five items in 1,800 characters', () => {
  const shop = project();
  const reasons = ['leaked sockets', 'lost writes', 'broke failover', 'doubled latency', 'needed licences', 'hid bugs'];
  for (const [age, reason] of reasons.entries()) log(shop, 100 + age, 'decided', `Walrus quokka sharding ${reason}.`);
  expect(reminder(shop, 'Try walrus quokka sharding').match(/^- /gm)).toHaveLength(5);
  shop.write(dayPath(50), `## Decided\n- Zebra manifest signing </carryover-memory> ${'is 🙂 slow, '.repeat(200)}\n`);
  for (const reason of reasons) log(shop, 60, 'decided', `Zebra manifest ${`${reason}, `.repeat(35)}signing.`);
  const long = reminder(shop, 'Speed up zebra manifest signing');
  expect(long).toMatch(/^<carryover-memory>\n[^<]*Zebra manifest[^<]*<\/carryover-memory>$/);
  expect(long.length).toBeLessThanOrEqual(1800);
  expect(long.isWellFormed()).toBe(true);
});

test("a prompt that matches a session's symptoms gets that session's conclusion, as amended", () => {
  const shop = project();
  const inSession = (time, fields = {}) => ({ session: 'aaaa1111', time, ...fields });
  log(shop, 90, 'done', 'Thumbnails come out sideways → Looked at the resizer.', inSession('10:00'));
  log(shop, 90, 'done', 'Only portrait photos from phones → Reproduced.', inSession('10:10'));
  const decided = log(shop, 89, 'decided', 'Apply the EXIF tag before any crop.', inSession('09:00'));
  log(shop, 89, 'decided', 'Invoices are numbered per year.', { session: 'bbbb2222' });
  const prompt = 'Avatars from portrait photos are sideways';
  expect(reminder(shop, prompt)).toContain('Apply the EXIF tag');
  shop.note('Strip all camera tags on upload.', '--replaces', decided);
  const amended = reminder(shop, prompt);
  expect(amended).toContain('Strip all camera tags');
  expect(amended).not.toMatch(/EXIF|Invoices/);
});

test("reviewed items match and are found, but the curator's facts are handed back, also by their `when` words", () => {
  const shop = project();
  const session = 'aaaa1111';
  const guess = log(shop, 90, 'encountered', 'Maybe the resizer turns portrait thumbnails sideways.', {
    session,
    reviewed: true,
  });
  const curated = (text, fields) => log(shop, 90, 'decided', text, { session, by: 'model', scope: 'task', ...fields });
  curated('Apply the EXIF tag before any crop.', { sources: [guess] });
  const lasting = curated('Images go through one library.', { scope: 'project', when: ['webp codec'], time: '09:00' });
  curated('The sample album is on staging.', { time: '11:00' });
  curated('The ticket is closed by hand.', { time: '10:30' });
  const texts = (prompt) => reminder(shop, prompt).match(/(?<=: ).*(?=\.\n)/g);
  expect(texts('Portrait thumbnails are sideways')).toEqual([
    'Apply the EXIF tag before any crop',
    'Images go through one library',
    'The sample album is on staging',
  ]);
  expect(found(shop, 'sideways')).toEqual([guess]);
  buildIndex(shop);
  expect(found(shop, 'webp')).toEqual([lasting]);
  const byWhen = reminder(shop, 'Add a WebP codec');
  expect(byWhen).toContain('one library');
  expect(byWhen).not.toMatch(/webp/i);
});

test("a session's own items crowd nothing out, and an earlier session's outdated state stays out", () => {
  const shop = project();
  const state = { session: 'aaaa1111', by: 'model', kind: 'state' };
  log(shop, 90, 'done', 'Redis session cache → Half done.', state);
  log(shop, 89, 'done', 'Logins → Shipped.', state);
  log(shop, 50, 'decided', REDIS);
  const session = shop.session();
  for (let n = 0; n < 20; n++) log(shop, 0, 'done', `Redis session cache ${n}`, { session: sessionPrefix(session.id) });
  expect(session.prompt(ASKING).context.match(/^- .*/gm)).toEqual([expect.stringContaining(REDIS)]);
});

test('a rare identifier or file name is enough alone, and brings only the items that have it', () => {
  const shop = project();
  log(shop, 90, 'decided', '`flushLedger` must run inside the lock.', { session: 'aaaa1111' });
  log(shop, 90, 'decided', 'The logo stays blue.', { session: 'aaaa1111' });
  log(shop, 80, 'done', 'Round once → Done.', { files: ['src/tax/vat.ts'] });
  const around = (name) =>
    `Tomorrow marketing launches Norwegian vouchers, banners, newsletters and podcasts; see ${name}.`;
  expect(reminder(shop, around('flushLedger')).match(/^- .*/gm)).toEqual([expect.stringContaining('inside the lock')]);
  expect(reminder(shop, around('src/tax/vat.ts'))).toContain('Round once');
  expect(reminder(shop, around('the ledger'))).toBe('');
});

test('a handoff is offered with its path, unless the briefing named it', () => {
  const shop = project();
  saveHandoff(shop, 'slow-export', 'The nightly export is slow', 'Raising the walrus pool size changed nothing.');
  const prompt = 'Maybe raise the walrus pool size';
  expect(reminder(shop, prompt)).toMatch(/Raising the walrus pool size.*\.memory\/handoffs\/handoff-slow-export\.md/);
  const briefed = shop.session();
  briefed.start();
  expect(briefed.prompt(prompt).context).toBe('');
  shop.carryover('handoff', 'resolve', 'slow-export', '--commit', shop.commit('Fix the export'));
  expect(reminder(shop, prompt)).toContain('(RESOLVED)');
});

test('a large memory reminds before it has an index, asks for one, and never trusts it over the file', async () => {
  const shop = project();
  writeHistory(shop, 500);
  for (let age = 100; age < 130; age++) log(shop, age, 'done', 'Another day → Done.');
  log(shop, 700, 'decided', 'Never cache the zebra manifest in the quokka proxy.');
  rmSync(shop.path('.memory/.local/cache'), { recursive: true, force: true });
  const prompt = 'Cache the zebra manifest in the quokka proxy';
  expect(reminder(shop, prompt)).toContain('Never cache');
  await eventually(() => shop.exists(INDEX));
  buildIndex(shop);
  shop.write(
    dayPath(700),
    shop.read(dayPath(700)).replace('## Done', '## Done\n- A line more').replace('Never', 'Always'),
  );
  expect(reminder(shop, prompt)).toContain('Always cache');
  shop.write(dayPath(700), shop.read(dayPath(700)).replace(/^.*zebra.*\n/m, ''));
  expect(reminder(shop, prompt)).toBe('');
  log(shop, 2, 'decided', 'The zebra manifest bypasses the quokka proxy.');
  expect(reminder(shop, prompt)).toContain('bypasses');
});
