import { expect, test } from 'vitest';
import { project } from '../support/project.ts';
import { sharedFiles, syncInTurn, team } from '../sync/team.ts';
import { DECISIONS, seed } from './seed.ts';
import { answer, printed, work, write } from './stubs.ts';

const [NPM, CENTS, WHOLE_CENTS, REDIS, IMAGES, INVOICES] = DECISIONS;
const linesOf = (shop) => shop.longMemory.match(/(?<=^- \S+ ).*(?= <!--)/gm).sort();

/** Three lasting facts arrive, which makes a consolidation due. Returns its request. */
function afterNewFacts(shop, subject = 'widget') {
  work(shop.session(), 1, subject);
  printed(shop);
  write(
    shop,
    ['number', 'part', 'name'].map((word) => ({ text: `Rename the ${subject} ${word}.` })),
  );
  return printed(shop);
}

test('a consolidation merges, ranks and leaves off; rebuilding, new facts and forgetting all hold afterwards', () => {
  const shop = project();
  const asked = (session, branch) => ({
    by: 'model',
    kind: 'habit',
    said: 'user',
    scope: 'task',
    weight: 3,
    session,
    branch,
  });
  const [, cents] = seed(shop, [
    ...DECISIONS,
    { text: 'The user asked for a screenshot of the cart (user).', ...asked('aaaa1111', 'feat/cart') },
    { text: 'The user asked for a screenshot of the search (user).', ...asked('bbbb2222', 'feat/search') },
  ]);
  shop.note('Never deploy on Fridays.', '--pin');
  const { due, kind, handle } = afterNewFacts(shop);
  expect([due, kind]).toEqual([true, 'consolidate']);
  expect(answer(shop, { task: 'Rename.', facts: [] }).stderr).toContain('another kind of request');

  const { reasons } = answer(shop, {
    page: [
      { from: [handle('of the cart'), handle('of the search')], text: 'The user asks for a screenshot.' },
      { from: [handle(CENTS), handle(WHOLE_CENTS)], text: 'Prices are integer cents, since floats drifted.' },
      { from: [handle(REDIS)], text: 'Sessions live in `memcached`.' },
      { from: [handle('Fridays')], text: 'Deploy on Fridays.' },
      { from: [handle(NPM)] },
    ],
    ended: [handle(INVOICES)],
  });
  expect(reasons).toEqual(['its sources do not mention memcached']);
  const page = [
    'Never deploy on Fridays.',
    'Prices are integer cents, since floats drifted (agent).',
    REDIS,
    'The user asks for a screenshot (asked in 2 sessions).',
    NPM,
  ];
  expect(linesOf(shop)).toEqual(page);
  expect(shop.json('search', 'images resized')[0]).toMatchObject({ text: IMAGES, status: 'current' });
  expect(shop.briefing).not.toMatch(/consolidated|Invoices get/);

  expect(afterNewFacts(shop, 'gadget').due, 'once a day').toBe(false);
  expect(shop.longMemory).toContain('Rename the gadget part');
  const before = shop.longMemory;
  shop.carryover('condense', '--rebuild');
  expect(shop.longMemory).toBe(before);

  shop.carryover('forget', cents, '--yes');
  expect(shop.filesHolding('integer cents')).toEqual([]);
  expect(shop.longMemory).toContain(WHOLE_CENTS);
});

test('a page cannot end what its line does not say, undo a drop made during the call, or shed most of its lines', () => {
  const shop = project();
  const [, cents] = seed(
    shop,
    DECISIONS.map((text) => ({ text, by: 'model' })),
  );
  const { handle } = afterNewFacts(shop);
  const kept = [NPM, INVOICES, 'widget part', 'widget name'].map((words) => ({ from: [handle(words)] }));
  expect(answer(shop, { page: kept.slice(1) }).stderr).toContain('3 lines, where there were 11');
  shop.carryover('drop', cents);
  const page = [
    { from: [handle(CENTS), handle(WHOLE_CENTS)], text: 'Prices are integer cents, since floats drifted.' },
    { from: [handle(REDIS), handle(IMAGES)], text: 'Sessions live in Redis.' },
  ];
  expect(answer(shop, { page: [...page, ...kept] }).code).toBe(0);
  expect(shop.longMemory).not.toContain('integer cents');
  expect(linesOf(shop)).toEqual(expect.arrayContaining([WHOLE_CENTS, 'Sessions live in Redis (agent).']));
  expect(shop.json('search', 'images resized')[0]).toMatchObject({ text: IMAGES, status: 'current' });
});

test("a drop or a correction holds against another clone's rewording", () => {
  const [ana, ben] = team().clones;
  const [npm, , , redis] = seed(ana);
  syncInTurn(ana, ben);
  const { handle } = afterNewFacts(ana);
  const page = [
    { from: [handle(NPM)], text: 'Packages come from npm.' },
    { from: [handle(REDIS)], text: 'Redis keeps sessions.' },
  ];
  expect(answer(ana, { page }).applied).toHaveLength(2);
  ben.carryover('drop', npm);
  ben.note('Sessions live in cookies.', '--replaces', redis);
  syncInTurn(ana, ben, ana);
  for (const clone of [ana, ben]) expect(linesOf(clone)).toEqual(['Sessions live in cookies.']);
});

test('two clones that both consolidated converge on one page', () => {
  const [ana, ben] = team().clones;
  seed(
    ana,
    DECISIONS.map((text) => ({ text, by: 'model' })),
  );
  syncInTurn(ana, ben);
  for (const [clone, subject, text] of [
    [ana, 'widget', 'Prices are integer cents, since floats drifted.'],
    [ben, 'gadget', 'Prices are whole cents: floats drifted.'],
  ]) {
    const { handle } = afterNewFacts(clone, subject);
    const kept = [NPM, REDIS, `${subject} part`].map((words) => ({ from: [handle(words)] }));
    expect(answer(clone, { page: [{ from: [handle(CENTS), handle(WHOLE_CENTS)], text }, ...kept] }).code).toBe(0);
  }
  syncInTurn(ana, ben, ana);
  expect(sharedFiles(ana)).toEqual(sharedFiles(ben));
  expect(linesOf(ana)).toEqual([
    expect.stringContaining('cents'),
    'Rename the gadget part (user).',
    'Rename the widget part (user).',
    REDIS,
    NPM,
  ]);
});
