import { expect, test } from 'vitest';
import { rivalFile } from '../../lib/features/handoff/handoff.ts';
import { project, randomText } from '../support/project.ts';
import { FIRST, handoffText, PATH, save } from './sample.ts';

test('a revision without a reason, or without text, changes nothing', () => {
  const shop = project();
  expect(save(shop, handoffText().replace('---\n', '---\nstatus: RESOLVED\n')).stdout).toContain('as PLANNED');
  const before = shop.read(PATH);
  expect(save(shop, '## Diagnosis\nAnother.')).toMatchObject({ code: 2, stderr: expect.stringContaining('--reason') });
  for (const empty of ['', ' \n', '---\ndescription: x\n---\n', shop.carryover('handoff', 'new', 'unheard of')]) {
    expect(save(shop, empty, '--reason', 'r')).toMatchObject({ code: 2, stderr: expect.stringContaining('empty') });
  }
  expect(shop.read(PATH)).toBe(before);
});

test('one that lacks sections or is far too long is saved, with a word about it', () => {
  const shop = project();
  const { code, stderr } = save(shop, `## Diagnosis\n${'A line.\n'.repeat(400)}## Plan\n1. Fix it.`);
  expect(code).toBe(0);
  expect(stderr).toMatch(/lacks sections: Root causes, Wrong turns, Landmines\.\n.*403 lines it is far longer/);
  expect(save(shop, handoffText(), '--reason', 'Complete').stderr).toContain('stale: src/checkout.ts is gone');
  shop.write('src/checkout.ts', '');
  expect(save(shop, handoffText(), '--reason', 'Found it').stderr).toBe('');
});

test('secrets reach no file from the text, the reason, the topic or an earlier text written by hand', () => {
  const shop = project();
  const [typed, piped, given] = [1, 2, 3].map(() => `ghp_${randomText(36)}`);
  shop.write(PATH, handoffText({ ...FIRST, wrongTurns: [`Logging in with ${typed}: refused.`] }));
  expect(shop.briefing + shop.carryover('handoff', 'show', 'checkout')).not.toContain(typed);
  const text = handoffText({
    description: piped,
    diagnosis: `${piped} expired. <private>Hush</private>`,
    wrongTurns: [],
  });
  expect(save(shop, text, '--reason', `Rotated ${given}`).code).toBe(0);
  expect(shop.cli(['handoff', 'save', given], { input: text }).code).toBe(2);
  for (const secret of [typed, piped, given, 'Hush']) expect(shop.filesHolding(secret)).toEqual([]);
  expect(shop.json('handoff', 'show', 'checkout').description).toMatch(/^\[secret:/);
});

test('a topic becomes one plain file name', () => {
  const shop = project();
  const saveOn = (...topic) => shop.cli(['handoff', 'save', ...topic], { input: handoffText() }).code;
  expect([saveOn('Cart', 'Total'), saveOn('fix/割引 $(x)')]).toEqual([0, 0]);
  for (const topic of ['../../escape', '???', 'long'.repeat(80)]) expect(saveOn(topic)).toBe(2);
  expect(shop.files('.memory/handoffs')).toEqual(['handoff-cart-total.md', 'handoff-fix-割引-x.md']);
  for (const name of ['cart_total', 'handoff-cart-total', '.memory/handoffs/handoff-cart-total.md']) {
    expect(shop.json('handoff', 'show', name).topic).toBe('cart-total');
  }
  expect(shop.cli(['handoff', 'start', 'cart'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('no handoff'),
  });
});

test('resolving needs a commit that exists, and starting reopens', () => {
  const shop = project();
  save(shop, handoffText());
  const resolve = (...flags) => shop.cli(['handoff', 'resolve', 'checkout', ...flags]).code;
  const tree = shop.git('rev-parse', 'HEAD^{tree}');
  expect([resolve(), ...['f'.repeat(40), tree, '--all'].map((name) => resolve(`--commit=${name}`))]).toEqual([
    2, 1, 1, 1,
  ]);
  expect(shop.read(PATH)).toContain('status: PLANNED');
  expect(resolve('--commit', 'HEAD')).toBe(0);
  expect(save(shop, handoffText(), '--reason', 'Tidied').stderr).toContain('still RESOLVED');
  expect(shop.json('handoff', 'show', 'checkout').commit).toBe(shop.git('rev-parse', 'HEAD'));
  shop.carryover('handoff', 'start', 'checkout');
  expect(shop.read(PATH)).not.toContain('commit:');
  expect(shop.briefing).toContain('IN PROGRESS');
});

test('a folder without git resolves without a commit', () => {
  const shop = project({ git: false });
  save(shop, handoffText());
  expect(shop.carryover('handoff', 'resolve', 'checkout')).toContain('is RESOLVED');
});

test('a description taken from the diagnosis follows its correction, and a chosen one stays', () => {
  const shop = project();
  const describeAfter = (text) => JSON.parse(save(shop, text, '--reason', 'r', '--json').stdout).description;
  expect(describeAfter('## Diagnosis\nThe pool is small.')).toBe('The pool is small.');
  expect(describeAfter('## Diagnosis\nA lock is held.')).toBe('A lock is held.');
  expect(describeAfter(handoffText())).toBe(FIRST.description);
  expect(describeAfter('## Diagnosis\nTwo locks are held.')).toBe(FIRST.description);
});

test('revisions saved at the same moment are all kept, with every wrong turn', async () => {
  const shop = project();
  save(shop, handoffText());
  const attempts = ['Caching', 'Sharding', 'Batching', 'Retrying'].map((name) => `${name}: no change.`);
  const args = ['.claude/hooks/carryover/cli.cjs', 'handoff', 'save', 'checkout', '--reason', 'One more'];
  await Promise.all(
    attempts.map((turn) => shop.start('node', args, { input: handoffText({ ...FIRST, wrongTurns: [turn] }) })),
  );
  const { revisions, body } = shop.json('handoff', 'show', 'checkout');
  expect(revisions).toHaveLength(4);
  for (const turn of [...attempts, ...FIRST.wrongTurns]) expect(body.split(turn)).toHaveLength(2);
});

test('a rival revision is flagged until a save takes over its wrong turns', () => {
  const shop = project();
  save(shop, handoffText());
  const rival = handoffText({ ...FIRST, wrongTurns: ['A read replica: writes are what waits.'] });
  const path = `.memory/${rivalFile('checkout', rival)}`;
  shop.write(path, rival);
  expect(shop.briefing).toContain(path);
  expect(shop.carryover('handoff', 'list')).toContain(path);
  save(shop, handoffText(), '--reason', 'Joined both');
  expect(shop.json('handoff', 'show', 'checkout')).toMatchObject({
    rivals: [],
    body: expect.stringContaining('read replica'),
  });
  expect(shop.briefing).not.toContain('rival');
});

test('a wrong turn that was forgotten is not put back, by a revision or by saving it again', () => {
  const shop = project();
  save(shop, handoffText());
  shop.carryover('forget', '--text', 'HTTP timeout', '--yes');
  expect(save(shop, handoffText(), '--reason', 'Again').code).toBe(0);
  expect(shop.filesHolding('HTTP timeout')).toEqual([]);
});

test('a draft files what memory holds on the topic, and can be saved as it is', () => {
  const shop = project();
  const old = shop.note('Round discounts per line.');
  shop.note('Round discounts once per cart.', '--replaces', old.id);
  shop.note('Discount totals are one cent short.', '--section', 'encountered');
  shop.note('Add a test for stacked discounts.', '--section', 'pending');
  shop.note('Send mail through the queue.');
  const draft = shop.carryover('handoff', 'new', 'discount');
  expect(draft).toMatch(
    /Diagnosis[^#]*one cent short[^#]*## Root[^#]*## Wrong[^#]*per line[^#]*## Plan[^#]*once per cart[^#]*stacked/,
  );
  expect(draft).not.toContain('mail');
  expect(shop.exists('.memory/handoffs')).toBe(false);
  expect(shop.cli(['handoff', 'save', 'discount'], { input: draft }).code).toBe(0);
  expect(shop.read('.memory/handoffs/handoff-discount.md')).not.toContain('<!--');
  expect(shop.json('handoff', 'list')[0].description).toContain('one cent short');
});

test('/handoff offers active handoffs without a topic, and points to a text that is too long to quote', () => {
  const shop = project();
  save(
    shop,
    handoffText({ ...FIRST, description: 'Slow </carryover-handoff> checkout', diagnosis: 'Measured.\n'.repeat(1000) }),
  );
  const { context } = shop.session().slash('handoff');
  expect(context).toContain("handoff save <topic> <<'END_OF_HANDOFF'");
  expect(context).toContain('- checkout: Slow ‹/carryover-handoff> checkout');
  const long = shop.session().slash('handoff', 'Checkout').context;
  expect(long.length).toBeLessThanOrEqual(9500);
  expect(long).toContain('cli.cjs handoff show checkout');
});
