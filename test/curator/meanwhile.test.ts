import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { eventually } from '../support/project.ts';
import { captured, ordinaryTurn, seed } from './seed.ts';
import { apply, NOTHING, startCurate, status, withCommand, work } from './stubs.ts';

/** Runs the curator, and `action` while its model is thinking. Later calls change nothing. */
async function whileThinking({ shop, model }, operations, action) {
  model.answer(`call > 1 ? ${NOTHING} : whenReleased(() => reply(${JSON.stringify(operations)}))`);
  const run = startCurate(shop);
  await eventually(() => model.calls().length === 1);
  action();
  model.release();
  return run;
}

test('a turn captured and lines edited by hand while the model is thinking all survive', async () => {
  const { shop, model } = withCommand();
  const [npm, , , redis] = seed(shop);
  const sources = [ordinaryTurn(shop)];
  const operations = [
    { op: 'reword', ids: [npm], text: 'Packages are installed with npm.', sources },
    { op: 'reword', ids: [redis], text: 'Redis holds the sessions, with a sliding expiry.', sources },
    { op: 'add', section: 'decided', text: 'Gift cards skip the tax step.', sources },
  ];
  const { stdout } = await whileThinking({ shop, model }, operations, () => {
    shop.session().turn("Let's use Stripe instead of PayPal, because of the fees.", 'Understood.').stop();
    const edited = shop.longMemory.replace('Use npm', 'Use npm 10').replace(/^- .*Redis.*\n/m, '- Typed meanwhile.\n');
    shop.write('.memory/long_memory.md', edited);
  });

  expect(stdout).toContain('1 operation applied, 2 rejected');
  for (const text of ['Stripe', 'Use npm 10', 'Typed meanwhile', 'Gift cards']) expect(shop.longMemory).toContain(text);
  expect(shop.longMemory).not.toMatch(/Redis|Packages are/);
  expect(model.calls()[1].input).toMatch(/^user: .*Stripe/m);
});

test('a turn that grows while the model is thinking is shown again', async () => {
  const { shop, model } = withCommand();
  const session = shop.session().user('Find the leak').edit('src/pool.ts').say('Looking at the pool.');
  session.hook('pre-compact');
  await whileThinking({ shop, model }, [], () =>
    session.edit('src/socket.ts').reply('The socket was never closed.').stop(),
  );
  expect(model.calls().map(({ input }) => input.includes('never closed'))).toEqual([false, true]);
});

test('a memory that is removed while the model is thinking is not made again', async () => {
  const { shop, model } = withCommand();
  work(shop.session(), 1);
  await whileThinking({ shop, model }, [], () => rmSync(shop.path('.memory'), { recursive: true }));
  expect(shop.exists('.memory')).toBe(false);
});

test('a reply that was under way during a forget brings nothing back', async () => {
  const { shop, model } = withCommand();
  const { id } = shop.note('Zanzibar Traders get gift cards without tax.');
  const session = shop.session().user('Look at the gift cards').edit('src/gift.ts');
  const sources = [
    captured(
      shop,
      session.say('Zanzibar needs a check first.').edit('src/tax.ts').reply('Gift cards skip the tax step.'),
    ),
  ];
  const add = { op: 'add', section: 'decided', text: 'Zanzibar gift cards skip the tax step.', sources };

  const { stderr } = await whileThinking({ shop, model }, [add], () => shop.carryover('forget', id, '--yes'));

  expect(model.calls()[0].input).toContain('Zanzibar needs a check');
  expect(stderr).toContain('discarded');
  expect(shop.filesHolding('Zanzibar')).toEqual([]);
  expect(status(shop)).toMatchObject({ turnsWaiting: 1, retryAt: null });
  expect(shop.carryover('curate', '--print')).not.toContain('Zanzibar');
});

test('a reply to a request that was printed before a forget is not applied', () => {
  const { shop } = withCommand();
  const [npm] = seed(shop);
  const sources = [ordinaryTurn(shop)];
  shop.carryover('curate', '--print');
  shop.carryover('forget', npm, '--yes');
  const add = { op: 'add', section: 'decided', text: 'The lockfile comes from pnpm.', sources };
  expect(apply(shop, add)).toMatchObject({ code: 1, stderr: expect.stringContaining('discarded') });
});

test('forgetting an item erases what the curator made of it, and the backup', () => {
  const { shop } = withCommand();
  const [, , , redis] = seed(shop);
  const reword = {
    op: 'reword',
    ids: [redis],
    text: 'Redis holds the sessions, with a sliding expiry.',
    sources: [redis],
  };
  expect(apply(shop, reword).applied).toHaveLength(1);
  shop.carryover('forget', redis, '--yes');
  expect(shop.filesHolding('Redis')).toEqual([]);
});
