import { expect, test } from 'vitest';
import { DECISIONS, ordinaryTurn, seed } from '../curator/seed.ts';
import { apply, printed, write } from '../curator/stubs.ts';
import { project } from '../support/project.ts';
import { sharedFiles, syncInTurn, team } from '../sync/team.ts';

const [NPM, , , REDIS, IMAGES, INVOICES] = DECISIONS;

/** Applies one operation after a new turn, and returns the id of the item that it wrote. */
function curate(shop, op, ids, text) {
  const turn = ordinaryTurn(shop);
  expect(apply(shop, { op, ids, text, sources: op === 'replace' ? [turn] : ids }).reasons).toEqual([]);
  return shop.items().find((item) => item.text === text).id;
}

function withMerge(shop = project()) {
  const [, , , redis, images, invoices] = seed(shop);
  return { shop, redis, images, invoices, merge: curate(shop, 'merge', [redis, images], `${REDIS} ${IMAGES}`) };
}

const statusOf = (shop, id) => shop.items().find((item) => item.id === id)?.status;

test.each(['id', 'text'])('forgetting one source of a merge by %s brings back the other', (by) => {
  const { shop, redis, images } = withMerge();
  shop.write('.memory/handoffs/handoff-media.md', `## Plan\n- ${IMAGES}\n- ${REDIS}\n`);
  const said = shop.carryover('forget', ...(by === 'id' ? [redis] : ['--text', 'redis']), '--yes');
  expect(said).toContain(`counts again: ${images}`);
  expect(shop.filesHolding('redis')).toEqual([]);
  expect(shop.briefing).toContain(IMAGES);
  expect(shop.longMemory).toContain(IMAGES);
  expect(shop.read('.memory/handoffs/handoff-media.md')).toContain(IMAGES);
  expect(shop.json('search', 'resized', '--section', 'decided')).toMatchObject([{ id: images, status: 'current' }]);
  expect(statusOf(shop, images)).toBe('current');
});

test("forgetting one of a turn's facts leaves the others, and forgetting the turn takes them", () => {
  const shop = project();
  const turn = ordinaryTurn(shop);
  printed(shop);
  const facts = ['The lockfile comes from pnpm.', 'Gift cards skip the tax step.'].map((text) => ({ text }));
  const done = [{ turn: 'T1', text: 'Found that pnpm is in use.' }];
  const [lockfile] = write(shop, facts, { done }).applied;
  shop.carryover('forget', lockfile.id, '--yes');
  expect(shop.filesHolding('pnpm')).toEqual([]);
  shop.carryover('condense', '--rebuild');
  expect(shop.longMemory).toContain('Gift cards skip the tax step');
  shop.carryover('forget', turn, '--yes');
  expect(shop.filesHolding('tax step')).toEqual([]);
});

test('a merge of a merge is undone as far as needed', () => {
  const { shop, redis, images, invoices, merge } = withMerge();
  curate(shop, 'merge', [merge, invoices], `${REDIS} ${IMAGES} ${INVOICES}`);
  shop.carryover('forget', redis, '--yes');
  expect([images, invoices].map((id) => statusOf(shop, id))).toEqual(['current', 'current']);
});

test('the sources of a merge that was corrected since stay replaced', () => {
  const { shop, redis, images, merge } = withMerge();
  shop.note('Everything moved to the hosted platform', '--replaces', merge);
  shop.carryover('forget', redis, '--yes');
  expect(statusOf(shop, images)).toBe('replaced');
  expect(shop.longMemory).not.toContain(IMAGES);
});

test("forgetting the curator's correction neither erases nor revives the old fact", () => {
  const shop = project();
  const [npm] = seed(shop);
  shop.carryover('forget', curate(shop, 'replace', [npm], 'The lockfile comes from pnpm.'), '--yes');
  expect(statusOf(shop, npm)).toBe('replaced');
  expect(shop.longMemory).not.toContain(NPM);
});

test.each(['after', 'before'])('the other source returns in every clone, when forgotten %s the merge came', (when) => {
  const [ana, ben] = team().clones;
  const [, , , redis, images] = seed(ana);
  syncInTurn(ana, ben);
  curate(ana, 'merge', [redis, images], `${REDIS} ${IMAGES}`);
  if (when === 'after') syncInTurn(ana, ben);
  ben.carryover('forget', redis, '--yes');
  syncInTurn(ana, ben, ana, ben);
  for (const clone of [ana, ben]) {
    expect(statusOf(clone, images)).toBe('current');
    expect(clone.longMemory).toContain(IMAGES);
    expect(clone.filesHolding('redis')).toEqual([]);
  }
  expect(sharedFiles(ana)).toEqual(sharedFiles(ben));
});
