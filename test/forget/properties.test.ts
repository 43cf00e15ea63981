import { cpSync, rmSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Ledger, ledgerEntry, parseEntries } from '../../lib/core/format/ledger.ts';
import { passagesIn, tombstoneOf, withoutForgotten } from '../../lib/core/format/passages.ts';
import { shortHash } from '../../lib/core/text/hash.ts';
import { formatJsonLines } from '../../lib/core/text/json.ts';
import { withoutErased } from '../../lib/features/forget/erase.ts';
import { holding } from '../../lib/features/forget/plan.ts';
import { withFault } from '../faults/fault.ts';
import { daysAgo, project } from '../support/project.ts';

const ledgerOf = (texts) =>
  new Ledger(formatJsonLines(texts.map((text) => ledgerEntry('forgotten', tombstoneOf(text)))));

/** Every way into memory. Each leaves the word in it. */
const PLACES = {
  request: ({ session }, word) => session.user(`Look into ${word} today`).edit('a.ts').reply('Looked.').stop(),
  decision: ({ session }, word) => session.turn(`Let's use ${word} instead of cron, because it retries.`, 'OK.').stop(),
  reply: ({ session }, word) => session.turn('Why is it slow?', `The root cause is that ${word} blocks.`).stop(),
  failure: ({ session }, word) =>
    session.user('Run the tests').bash('npm test', `Error: ${word} broke`, 1).reply('Red.').stop(),
  file: ({ session }, word) => session.user('Add a module').edit(`src/${word}.ts`).reply('Added one.').stop(),
  uncaptured: ({ shop }, word) => shop.session().turn(`Explain ${word} to me`, 'It is a queue.'),
  note: ({ shop }, word) => shop.note(`Ask ${word} first`, '--pin'),
  personal: ({ shop }, word) => shop.note(`I like ${word}`, '--scope', 'user'),
  typed: ({ shop }, word, index) =>
    shop.write(`.memory/sessions/${daysAgo(9 + index)}.md`, `## Decided\n* ${word} wins\n`),
  handoff: ({ shop }, word, index) =>
    shop.write(`.memory/handoffs/handoff-t${index}.md`, `---\ndescription: On ${word}\n---\n## Plan\n- Try ${word}\n`),
};

/** Every way back. */
const REPLAYS = {
  stop: ({ session }) => session.stop(),
  start: ({ shop }) => shop.session().start(),
  rebuild: ({ shop }) => shop.carryover('condense', '--rebuild'),
  sync: ({ shop }) => shop.carryover('sync'),
  page: ({ shop }) => shop.carryover('report', 'html'),
  lostState: ({ shop, session }) => [shop.run('rm', ['-r', '.memory/.local']), session.stop()],
  lostMemory: ({ shop }) => [shop.run('rm', ['-r', '.memory']), shop.carryover('condense')],
};

test('wherever a text is and whatever is replayed, it ends in no file, and every other text stays', () => {
  const places = fc.shuffledSubarray(Object.keys(PLACES), { minLength: 4 });
  const replays = fc.shuffledSubarray(Object.keys(REPLAYS), { minLength: 2 });
  const spelling = fc.mixedCase(fc.constant('zéphyrine'));
  fc.assert(
    fc.property(places, places, replays, spelling, spelling, (doomed, spared, after, written, asked) => {
      const shop = project();
      const world = { shop, session: shop.session({ at: `${daysAgo(2)}T10:00:00Z` }) };
      const others = spared.slice(0, 3).map((place, index) => ({ place, word: `keeper${index}`, index: 20 + index }));
      const writes = [...doomed.map((place, index) => ({ place, word: written, index })), ...others];
      for (const { place, word, index } of writes.sort((a, b) => (a.index % 3) - (b.index % 3))) {
        PLACES[place](world, word, index);
      }
      for (const replay of after.filter((name) => !name.startsWith('lost'))) REPLAYS[replay](world);
      shop.carryover('forget', '--text', asked, '--yes');
      expect(shop.filesHolding(written)).toEqual([]);
      for (const replay of after) REPLAYS[replay](world);
      shop.carryover('import');
      expect(shop.filesHolding(written)).toEqual([]);
      for (const { word } of others) expect(shop.filesHolding(word), word).not.toEqual([]);
    }),
    { seed: 35, numRuns: Number(process.env.ROUNDS ?? 2), endOnFailure: true },
  );
});

const markdown = fc
  .array(
    fc.constantFrom(
      'red fox',
      'Red',
      'fox',
      'hen',
      '. ',
      ' ',
      '\n',
      '\n\n',
      '\n- ',
      '\n  ',
      '\n## ',
      '\n```\n',
      '\n| ',
    ),
    { maxLength: 40 },
  )
  .map((parts) => parts.join(''));

test('erasing the passages that hold a text leaves none of them, and the words of all others in order', () => {
  const words = (texts) => texts.join(' ').match(/[a-z]+/gi) ?? [];
  fc.assert(
    fc.property(markdown, (text) => {
      const passages = passagesIn(text).map((passage) => passage.text);
      const doomed = passages.filter(holding('red fox'));
      const tombstones = doomed.map(tombstoneOf);
      const kept = withoutForgotten(text, ledgerOf(doomed)).replaceAll('[forgotten]', '');
      const spared = passages.filter((passage) => !tombstones.includes(tombstoneOf(passage)));
      expect(words([kept])).toEqual(words(spared));
    }),
    { seed: 5, numRuns: Number(process.env.RUNS ?? 500) },
  );
});

test("a passage's tombstone still fits when it is re-wrapped, re-bulleted or ticked", () => {
  const ledger = ledgerOf(['Ask the vendor for a quote']);
  expect(withoutForgotten('* [x] Ask the vendor\n  for a **quote**.\n* Ship\n', ledger)).toBe('* Ship\n');
});

test('letter case, accents, wrapping and a cut do not hide the text', () => {
  expect(holding('STRASSE ΟΔΟΣ café')('die Straße\n οδος cafe\u0301')).toBe(true);
  const holds = holding('ottoline featherstone of Leeds');
  expect(['We met Ottoline Featherstone… → OK', 'Ottoline Featherstone of York…'].map(holds)).toEqual([true, false]);
});

test("older tombstones take a typed line with signs in it, and a sealed turn's other lines stay", () => {
  const ids = [`${shortHash('2026-03-16 retry if count 5', 10)}.hand`, 'aaaaaaaaaa', 'aaaaaaaaaa.0'];
  const ledger = new Ledger(formatJsonLines(ids.map((id) => ledgerEntry('forgotten', id))));
  const kept = '- Use cents <!-- id=aaaaaaaaaa.1111 sources=aaaaaaaaaa -->\n';
  const day = `## Done\n- Fix it <!-- id=aaaaaaaaaa.0 -->\n## Decided\n- Retry if count < 5\n${kept}`;
  expect(withoutErased('sessions/2026-03-16.md', day, ledger)).toBe(`## Done\n## Decided\n${kept}`);
});

/** Each kill takes a process of its own. `STRIDE=1` tries every write, and not only the first ones and a sample. */
const STRIDE = Number(process.env.STRIDE ?? 4);

test('killed before one of its writes, a forget has either not begun or finishes on the next run', () => {
  const shop = project();
  const session = shop.session({ at: `${daysAgo(2)}T10:00:00Z` });
  session.user("Let's use Bluebird instead of Stripe, because of fees.").edit('pay.ts').reply('Switched.').stop();
  shop.write('.memory/handoffs/handoff-pay.md', '## Plan\n- Call Bluebird\n- Ship\n');
  shop.note('Keep prices in cents');
  cpSync(shop.root, `${shop.root}-before`, { recursive: true });

  const outcomes: string[] = [];
  for (let skip = 0; ; skip += skip < 4 ? 1 : STRIDE) {
    const fault = withFault({ calls: ['renameSync'], path: 'carryover-tmp', skip, signal: 'SIGKILL' });
    if (shop.cli(['forget', '--text', 'bluebird', '--yes'], fault).code === 0) break;
    const hasBegun = shop.exists('.memory/ledger.jsonl') && shop.read('.memory/ledger.jsonl').includes('forgotten');
    const texts = shop.texts();
    expect(texts).toContain('Keep prices in cents');
    if (hasBegun) expect(shop.filesHolding('bluebird'), `killed at write ${skip}`).toEqual([]);
    else expect(texts).toHaveLength(3);
    outcomes.push(hasBegun ? 'finished' : 'not begun');
    rmSync(shop.root, { recursive: true });
    cpSync(`${shop.root}-before`, shop.root, { recursive: true });
  }
  expect(outcomes.join()).toMatch(/^(not begun,){1,2}(finished,?){5,}$/);
});

test('a ledger knows any id of its own, and passes only tokens on', () => {
  const ids = ['0123456789.0', 'café/au-lait', 'x'.repeat(65)];
  const text = formatJsonLines(ids.map((id) => ledgerEntry('forgotten', id)));
  expect(ids.map((id) => new Ledger(text).has('forgotten', id))).toEqual([true, true, true]);
  const foreign = formatJsonLines([{ ...ledgerEntry('deleted', ids[0]), op: '+' }]);
  expect(parseEntries(text + foreign).map(({ id }) => id)).toEqual([ids[0]]);
});
