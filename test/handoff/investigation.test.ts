import { expect, test } from 'vitest';
import { daysAgo, project } from '../support/project.ts';
import { FIRST, handoffText, PATH } from './sample.ts';

/** Does as an agent would: fills in the command that /handoff gave it, and runs it in a shell. */
function writeHandoff(shop, session, text, reason = '') {
  const { context } = session.slash('handoff', 'checkout');
  const [, command, delimiter] = /^(node .* handoff save .*<<'(\w+)')$/m.exec(context) ?? [];
  const saved = shop.run('sh', ['-c', `${command.replace(/<what changed[^>]*>/, reason)}\n${text}${delimiter}\n`]);
  expect(saved.code, saved.stderr).toBe(0);
  return { context, ...saved };
}

function fillMemory(shop) {
  const session = shop.session({ at: `${daysAgo(5)}T09:00:00Z` });
  for (let step = 0; step < 40; step++) {
    session
      .user(
        `Let's use queue${step} instead of cron${step} for export ${step}, because job ${step} overlapped its next run.`,
      )
      .edit(`src/export-${step}.ts`)
      .reply(`Export ${step} now runs from queue${step}, and its retries are spaced out.`);
  }
  session.stop();
}

test('one investigation through four sessions, in a project whose memory is full', () => {
  const shop = project();
  shop.commit('Add checkout', { 'src/checkout.ts': 'slow' });
  fillMemory(shop);

  const first = shop.session({ at: `${daysAgo(3)}T10:00:00Z` });
  first.user('Why does checkout time out under load?').bash('npm run load', 'p95 4.2 s');
  first.reply('The root cause is that the database pool is too small for 50 users.').stop();
  const drafted = writeHandoff(shop, first, handoffText());
  expect(drafted.context).toMatch(/## Root causes\n[^#]*database pool is too small/);
  expect(drafted.stdout).toBe(`Saved ${PATH} as PLANNED.\n`);

  const second = shop.session();
  expect(second.start().context).toContain(
    `Checkout times out under load (PLANNED, 0 revisions, ${daysAgo(0)}): ${PATH}`,
  );
  shop.carryover('handoff', 'start', 'checkout');
  const index = {
    ...FIRST,
    diagnosis: 'The orders query lacks an index.',
    wrongTurns: [...FIRST.wrongTurns, 'A bigger pool: 50 connections gave the same p95.'],
  };
  expect(writeHandoff(shop, second, handoffText(index), 'A bigger pool changed nothing').context).toContain(
    FIRST.diagnosis,
  );

  const third = shop.session();
  expect(third.start().context).toContain('Diagnosis: The orders query lacks an index.');
  const lock = {
    ...FIRST,
    diagnosis: 'A row lock is held across the payment call, so `$(orders)` queue behind it.',
    wrongTurns: ['An index on orders: the query takes 3 ms without one.'],
  };
  const forgetful = writeHandoff(shop, third, handoffText(lock), 'The query is fast');
  expect(forgetful.stderr).toMatch(/was kept: Raising the HTTP timeout[\s\S]*was kept: A bigger pool/);

  const { context, notice } = shop.session().start();
  expect(context).toContain('Landmine: Staging shares its database');
  expect(context).toContain('IN PROGRESS, 2 revisions');
  expect(context).toContain(`Diagnosis: ${lock.diagnosis}`);
  for (const turn of [...index.wrongTurns, ...lock.wrongTurns]) expect(context).toContain(`Wrong turn: ${turn}`);
  for (const { diagnosis } of [FIRST, index]) expect(context).not.toContain(diagnosis);
  expect(notice).toMatch(/1 handoff$/);
  const commit = shop.commit('Release the lock before paying', { 'src/checkout.ts': 'fast' });
  const [command] = /node .* handoff resolve checkout --commit <sha>/.exec(shop.session().start().context);
  expect(shop.run('sh', ['-c', command.replace('<sha>', commit.slice(0, 8))]).code).toBe(0);

  expect(shop.session().start().context).not.toContain(PATH);
  expect(shop.json('handoff', 'list')).toMatchObject([
    {
      status: 'RESOLVED',
      commit,
      revisions: [{ reason: 'A bigger pool changed nothing' }, { reason: 'The query is fast' }],
    },
  ]);
  expect(shop.carryover('handoff', 'show', 'checkout', '--revision', '0')).toContain(FIRST.diagnosis);
  expect(shop.carryover('handoff', 'show', 'checkout', '--revision', '1')).toContain(index.diagnosis);
});

test.each([
  ['an empty', () => undefined],
  ['a full', fillMemory],
])('50 handoffs and %s memory stay within the budget, and each is named or counted', (_kind, fill) => {
  const shop = project();
  shop.commit('Add checkout', { 'src/checkout.ts': '' });
  fill(shop);
  for (let number = 0; number < 50; number++) {
    const text = handoffText({ ...FIRST, description: `Fault ${number}: ${'a long account of it '.repeat(30)}` });
    shop.write(`.memory/handoffs/handoff-fault-${number}.md`, text);
  }
  shop.carryover('handoff', 'start', 'fault-7');
  const { context, notice } = shop.session().start();
  const named = context.match(/handoff-fault-\d+\.md/g) ?? [];
  expect(context.length).toBeLessThanOrEqual(9500);
  expect(named[0]).toBe('handoff-fault-7.md');
  expect(context).toContain(`Left out: ${50 - named.length} more active handoffs`);
  expect(context).toContain(`Diagnosis: ${FIRST.diagnosis}`);
  expect(context.includes('queue39')).toBe(fill === fillMemory);
  expect(notice).toMatch(/50 handoffs$/);
});
