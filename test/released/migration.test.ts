import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Facts, isPersons } from '../../lib/core/facts/facts.ts';
import { mergeFacts } from '../../lib/core/facts/merge.ts';
import { FACT_FILE_NAMES } from '../../lib/core/store/fact-files.ts';
import { Folder } from '../../lib/core/system/folder.ts';
import { convertFiles, oldHash } from '../../lib/features/migrate/convert.ts';
import { withFault } from '../faults/fault.ts';
import { WAYS_OF_SAVING } from '../handoff/ways-of-saving.ts';
import { DIST, randomText } from '../support/project.ts';
import { folderOf, leftBy, stored } from './fixture.ts';

const RELEASE = '4fca862';
const [PAGE, DAY, LAST_DAY] = ['long_memory.md', 'sessions/2026-03-18.md', 'sessions/2026-03-19.md'];
const memory = new Folder(join(folderOf(RELEASE), 'memory'));
const OLD = new Map(memory.walk().map((name) => [name, memory.read(name).text]));

const edited = (edits, files = OLD) => new Map([...files].map(([name, text]) => [name, edits[name]?.(text) ?? text]));
const textsIn = (files) =>
  Object.fromEntries(Object.entries(FACT_FILE_NAMES).map(([key, name]) => [key, files.get(name)]));
const factsOf = (texts) => new Facts((name) => texts[name]).all();
const factsIn = (files) => factsOf(textsIn(convertFiles(files)));
const saying = (facts, words) => facts.filter(({ text }) => text.includes(words));
const oldLine = (id, text, keys) => `- 10:00 ${text} <!-- id=${id} ${keys} h=${oldHash(text)} -->\n`;
const oldDay = (lines) => `---\nformat: 1\n---\n## Decided\n${lines}`;
const stateOf = (shop) =>
  shop
    .files('.memory')
    .flatMap((name) =>
      /^\.local|-tmp$/.test(name)
        ? []
        : [name, shop.read(`.memory/${name}`).replace(/^revision:.*|"at":"[^"]*"/gm, '')],
    );

test("the curator's facts keep their details and their order, on the page and off it", () => {
  const facts = factsIn(OLD);
  expect(saying(facts, 'failing test')).toMatchObject([
    { file: 'page', by: 'model', kind: 'habit', said: 'user', rank: 2, when: ['reproduce', 'bug', 'regression'] },
  ]);
  expect(saying(facts, 'port 8161')).toMatchObject([{ file: 'rest', scope: 'project', rank: 0 }]);
  expect(saying(facts, 'mail_dupes')).toMatchObject([{ file: 'rest', scope: 'task', expires: '2026-06-14' }]);
  expect(saying(facts, 'Root cause')).toEqual([]);
  expect(facts.filter(isPersons).map(({ text }) => text.split(' ')[0])).toEqual([
    'Deploy',
    'Invoices',
    'Orders',
    'Use',
    'Rotate',
    'The',
  ]);
});

test.each([
  ['in its day', { [DAY]: 'from Lisbon' }, ['from Lisbon']],
  ['on the page', { [PAGE]: 'from Porto' }, ['from Porto']],
  ['in both', { [DAY]: 'from Lisbon', [PAGE]: 'from Porto' }, ['from Porto', 'from Lisbon']],
  ['by one sign', { [PAGE]: 'in the EU+' }, ['in the EU+', 'in the EU']],
])('a line that was reworded %s keeps each wording', (_where, wordings, expected) => {
  const edits = Object.entries(wordings).map(([name, words]) => [
    name,
    (text) => text.replace(/in the EU(?= \(user)/, words),
  ]);
  const facts = saying(factsIn(edited(Object.fromEntries(edits))), 'Mailgun');
  expect(facts.map(({ text }) => /servers (.*) \(/.exec(text)[1])).toEqual(expected);
  expect(isPersons(facts[0])).toBe(true);
});

test.each([
  ['ticked on the page', { [PAGE]: (text) => text.replace('[ ] 2026-03-19', '[x] 2026-03-19') }],
  ['deleted from the page', { [PAGE]: (text) => text.replace(/.*Rotate.*\n/, '') }],
  ['deleted from its day', { [LAST_DAY]: (text) => text.replace(/.*Rotate.*\n/, '') }],
])('a line that was %s has ended', (_how, edits) => {
  expect(saying(factsIn(edited(edits)), 'Rotate')).toEqual([]);
  expect(convertFiles(edited(edits)).get(LAST_DAY)).not.toMatch(/\[ \] .*Rotate(?!.*replaced=)/);
});

test('without its page, or with nothing else, a store keeps its facts', () => {
  const days = new Map([...OLD].filter(([name]) => name !== PAGE));
  expect(
    factsIn(days)
      .map(({ text }) => text)
      .join(),
  ).toMatch(/kestrel.*Mailgun.*Rotate/);
  expect(factsIn(new Map([[PAGE, OLD.get(PAGE)]]))).toHaveLength(12);
});

test('converting again changes nothing, and a day that comes later or by itself adds its facts once', () => {
  const converted = convertFiles(OLD);
  expect(convertFiles(converted)).toEqual(converted);
  expect(convertFiles(new Map([...converted, [DAY, OLD.get(DAY)]]))).toEqual(converted);
  const name = 'sessions/2026-03-21.md';
  const later = oldDay(oldLine('aaaaaaaaaa.0001', 'Ship on Tuesdays.', 'by=model w=7 when=release'));
  for (const day of [later, convertFiles(new Map([[name, later]])).get(name)])
    expect(saying(factsIn(new Map([...converted, [name, day]])), 'Tuesdays')).toMatchObject([{ when: ['release'] }]);
});

test('clones that go on in format 1 for a while and convert apart merge without doubles', () => {
  const withNote = (id, text) =>
    edited({ [LAST_DAY]: (day) => day.replace('## Decided\n', `$&${oldLine(id, text, 'by=user kind=note w=9')}`) });
  const sides = [withNote('aaaaaaaaaa.0001', 'Ours.'), withNote('bbbbbbbbbb.0001', 'Theirs.')].map((files) =>
    textsIn(convertFiles(files)),
  );
  const expected = [...factsIn(OLD).map(({ text }) => text), 'Ours.', 'Theirs.'].sort();
  for (const base of [undefined, textsIn(convertFiles(OLD))])
    expect(
      factsOf(mergeFacts([base, ...sides]))
        .map(({ text }) => text)
        .sort(),
    ).toEqual(expected);
});

test.each(['a BOM', 'CRLF', 'UTF-16', '* bullets', 'headings in capitals', 're-wrapped lines'])(
  'files with %s convert alike',
  (way) => {
    const [plain, shop] = [leftBy(RELEASE), leftBy(RELEASE)];
    for (const name of [PAGE, DAY]) shop.write(`.memory/${name}`, WAYS_OF_SAVING[way](OLD.get(name)));
    expect(shop.items()).toEqual(plain.items());
    expect(shop.read('.memory/facts.jsonl')).toBe(plain.read('.memory/facts.jsonl'));
  },
);

test('a day that cannot be written back is left as it is, and converted once it is mended', () => {
  const shop = leftBy(RELEASE);
  const text = `${OLD.get(LAST_DAY).replaceAll('→', '->')}\nCafé\n`;
  shop.write(`.memory/${LAST_DAY}`, Buffer.from(text, 'latin1'));
  expect(shop.briefing).toContain('Rotate the webhook');
  expect(shop.read(`.memory/${LAST_DAY}`)).toMatch(/format: 1[\s\S]*Caf\ufffd/);
  shop.write(`.memory/${LAST_DAY}`, text);
  expect(shop.texts().filter((each) => each.includes('Rotate'))).toHaveLength(1);
  expect(shop.read(`.memory/${LAST_DAY}`)).toMatch(/format: 2[\s\S]*Café/);
});

test('a secret that the release logged is masked everywhere, and old state keeps no text', () => {
  const shop = leftBy(RELEASE);
  const secret = `ghp_${randomText(36)}`;
  const text = `The deploy token is ${secret}.`;
  shop.write('.memory/sessions/2026-03-17.md', oldDay(oldLine('aaaaaaaaaa.0001', text, 'by=model w=7')));
  shop.write(
    `.memory/${PAGE}`,
    OLD.get(PAGE).replace('## Decided\n', `$&${oldLine('aaaaaaaaaa.0001', text, '').replace('10:00', '2026-03-17')}`),
  );
  for (const name of ['handoffs/handoff-reminders.md', 'PROGRESS.md'])
    shop.write(`.memory/${name}`, OLD.get(name) + text);
  for (const name of ['cache/lasting.json', 'memory.html', `backups/2026-${PAGE}`])
    shop.write(`.memory/.local/${name}`, text);
  const [work] = shop.files('.memory/.local/work').map((name) => `.memory/.local/work/${name}`);
  shop.write(work, shop.read(work).replace('npm test', `$& ${secret}`));
  cpSync(shop.path('.memory'), shop.path('.git/carryover/copy'), { recursive: true });

  expect(shop.briefing.match(/The deploy token is \[secret:/g)).toHaveLength(1);
  expect(shop.filesHolding(secret)).toEqual([]);
  expect(shop.read(work)).not.toContain('goals');
  expect(shop.read('.memory/facts.jsonl')).toContain('"id":"aaaaaaaaaa.0001","by":"model"');
});

test('the person is told once, and the curator goes on with the turns that it has not read', () => {
  const shop = leftBy(RELEASE);
  const starts = [shop.session().start(), shop.session().start()].map((told) => JSON.stringify(told));
  expect(starts.map((told) => told.includes('converted to a new format'))).toEqual([true, false]);
  shop.carryover('config', 'curator.enabled', 'false');
  shop.carryover('import', '--curate');
  expect(shop.json('curate', '--print').turns).toHaveLength(2);
});

test('a check that was left failing is closed by the run that passes', () => {
  const shop = leftBy(RELEASE);
  const failing = oldLine(
    'aaaaaaaaaa.0001',
    '`npm test` is failing.',
    'by=tool branch=main kind=check w=3 ref=9434:ce4f',
  );
  shop.write('.memory/sessions/2026-03-17.md', oldDay(`## Pending\n${failing}`));
  expect(shop.carryover('open')).toContain('is failing');
  shop.session({ at: '2026-03-20T08:00:00Z' }).user('Try again').bash('npm test', '58 passed').reply('Green.').stop();
  expect(shop.carryover('open')).not.toContain('is failing');
});

test("a memory that comes back from the release's copy in git's folder is converted", () => {
  const shop = leftBy(RELEASE);
  cpSync(shop.path('.memory'), shop.path('.git/carryover/copy'), { recursive: true });
  rmSync(shop.path('.memory'), { recursive: true });
  expect(shop.briefing).toContain('over 60 euros');
  expect(shop.read('.git/carryover/copy/facts.md')).toContain('port 8161');
});

test('a day of format 1 that git brings into a tracked memory is converted', () => {
  const shop = leftBy(RELEASE);
  shop.write('.memory/.gitignore', '.local/\n');
  shop.items();
  shop.commit('Track the memory');
  shop.git('checkout', '-qb', 'teammate');
  shop.commit('A day', {
    '.memory/sessions/2026-03-17.md': oldDay(oldLine('aaaaaaaaaa.0001', 'Ship on Tuesdays.', 'by=user kind=note w=9')),
  });
  shop.git('checkout', '-q', 'main');
  shop.session().start();
  shop.git('merge', '-q', 'teammate');
  shop.session().start();
  expect(shop.longMemory).toContain('Ship on Tuesdays.');
});

test('a store that cannot be written says why it is not read, and is as it was', () => {
  const shop = leftBy(RELEASE);
  const { code, stderr } = shop.cli(
    ['log'],
    withFault({ calls: ['mkdirSync', 'openSync', 'writeFileSync'], path: '\\.memory', code: 'EROFS' }),
  );
  expect([code, stderr]).toEqual([1, expect.stringMatching(/older format.*EROFS[\s\S]*writable/)]);
  expect(shop.read(`.memory/${PAGE}`)).toBe(stored(RELEASE, `memory/${PAGE}`));
});

test('runs that are killed one write further each time, and two hooks at once, end as one run does', async () => {
  const [calm, killed, raced] = [leftBy(RELEASE), leftBy(RELEASE), leftBy(RELEASE)];
  // The lock goes by the times of files, which a shifted clock would not fit.
  for (const shop of [calm, killed, raced]) shop.clock = undefined;
  calm.items();
  const path = '\\.memory/(?!\\.local/(?!backups))';
  const dying = withFault({ calls: ['renameSync'], path, skip: 1, signal: 'SIGKILL' });
  let kills = 0;
  while (killed.cli(['open'], dying).code === null) expect(++kills).toBeLessThan(30);
  expect(kills).toBeGreaterThan(8);

  const input = JSON.stringify(raced.session().payload('session-start', { source: 'startup' }));
  const start = (hook) => raced.start(process.execPath, [join(DIST, `${hook}.cjs`)], { input });
  const [page] = await Promise.all([start('long-memory'), start('session-start')]);
  expect(page.stdout).toContain('over 60 euros');
  for (const shop of [calm, killed, raced]) shop.carryover('condense', '--rebuild');
  for (const shop of [killed, raced]) {
    expect(stateOf(shop)).toEqual(stateOf(calm));
    expect(shop.files('.memory/.local/backups').filter((name) => name.endsWith(PAGE))).toHaveLength(1);
  }
});

test('a command that converts the memory upgrades the program that the hooks run, or waits for init', () => {
  const shop = leftBy('4fca862');
  const installed = join(shop.home, '.local/lib/carryover/current/stop.packed');
  rmSync(join(installed, '..'));
  shop.write(installed, 'an older program');
  shop.carryover('log');
  expect(shop.read(installed)).toContain('(function(');

  const vendored = leftBy('4fca862');
  vendored.write('.claude/hooks/carryover/loader.packed', 'an older program');
  expect(vendored.cli(['log'])).toMatchObject({ code: 1, stderr: expect.stringContaining('carryover init') });
  expect(vendored.read('.memory/long_memory.md')).not.toContain('format: 2');
});
