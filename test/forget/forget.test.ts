import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { daysAgo, project } from '../support/project.ts';

const DAY = `.memory/sessions/${daysAgo(2)}.md`;
const HANDOFF = '.memory/handoffs/handoff-billing.md';

/** Two days ago, a session named Bluebird in one turn and went on to other things. */
function withBluebird() {
  const shop = project();
  const session = shop.session({ at: `${daysAgo(2)}T10:00:00Z` });
  session
    .user("Let's use the Bluebird gateway for payments instead of Stripe, because its fees are lower.")
    .edit('src/pay.ts')
    .reply('Payments now go through the new gateway.')
    .user('Fix the cart total, it ignores quantity')
    .edit('src/cart.ts')
    .reply('The total now multiplies by quantity.')
    .stop();
  shop.carryover('condense');
  return { shop, session };
}

describe('by text', () => {
  test('without --yes it shows what would go and changes nothing', () => {
    const { shop } = withBluebird();
    const snapshot = () => shop.files('.memory').map((name) => [name, shop.read(`.memory/${name}`)]);
    const before = snapshot();
    const preview = shop.carryover('forget', '--text', 'BLUEBIRD');
    expect(preview).toMatch(/would forget 2 items[\s\S]*Bluebird gateway[\s\S]*transcripts[\s\S]*--yes/);
    expect(preview).not.toContain('cart');
    expect(snapshot()).toEqual(before);
  });

  test('it is in no file afterwards, and no Stop, import, rebuild, sync or restore brings it back', () => {
    const { shop, session } = withBluebird();
    shop.note('Bluebird invoices are due monthly', '--scope', 'user');
    for (const name of [
      'backups/long.md',
      'cache/index',
      'health.json',
      'memory.html',
      'work/a.json.1-a.carryover-tmp',
    ])
      shop.write(`.memory/.local/${name}`, 'Bluebird');
    expect(shop.longMemory).toContain('Bluebird');

    shop.git('init', '-q', '--bare', '../origin.git');
    shop.git('remote', 'add', 'origin', '../origin.git');
    shop.carryover('sync', '--yes');

    const report = shop.carryover('forget', '--text', 'bluebird', '--yes');
    expect(report).toMatch(/Forgot 3 items[\s\S]*Checked \d+ files again: no trace[\s\S]*git history/);
    expect(report).toContain(session.path);
    expect(report).not.toMatch(/bluebird/i);
    expect(shop.filesHolding('bluebird')).toEqual([]);

    shop.run('git', ['clean', '-fdxq', '.memory']);
    session.stop();
    shop.run('rm', [DAY]);
    shop.carryover('import');
    shop.carryover('condense', '--rebuild');
    shop.carryover('sync');
    expect(shop.filesHolding('bluebird')).toEqual([]);
    expect(
      shop.run('git', ['--git-dir', '../origin.git', 'grep', '-il', 'bluebird', 'carryover-memory']),
    ).toMatchObject({ code: 1 });
    expect(shop.json('search', 'bluebird')).toEqual([]);
    expect(shop.texts()).toEqual([expect.stringContaining('Fix the cart total')]);
    expect(shop.texts().join()).toContain('Fix the cart total');
  });

  test('turns that are not captured yet, or not imported yet, are sealed; their neighbours are not', () => {
    const { shop, session } = withBluebird();
    session.turn('Write to Ottoline about the refund', 'I drafted the letter.');
    session.turn('Rename the footer component', 'Renamed it.');
    shop.session().turn('Who maintains billing?', 'Ottoline maintains billing.');
    shop.carryover('forget', '--text', 'ottoline', '--yes');
    session.stop();
    shop.carryover('import');
    expect(shop.filesHolding('ottoline')).toEqual([]);
    expect(shop.texts('done').at(-1)).toContain('Rename the footer');
  });

  test("a person's lines and prose lose what holds it, and keep their encoding and the rest", () => {
    const { shop } = withBluebird();
    const prose = '\n## Thoughts\nLunch was good. We met Project\nNightjar at noon. It rained.\n';
    const typed = shop.read(DAY).replace('## Pending\n', '## Pending\n* call project nightjar\n* water plants\n');
    shop.write(DAY, Buffer.from(`\ufeff${typed}${prose}`.replaceAll('\n', '\r\n'), 'utf16le'));
    shop.write(
      '.memory/long_memory.md',
      shop.longMemory.replace('# Long memory\n', '# Long memory\n## Pinned\n- PROJECT NIGHTJAR\n- Tabs\n'),
    );
    shop.carryover('forget', '--text', 'Project Nightjar', '--yes');
    const day = readFileSync(shop.path(DAY), 'utf16le');
    expect(day).toContain('## Pending\r\n* water plants\r\n\r\n## Thoughts\r\nLunch was good. It rained.\r\n');
    expect(shop.longMemory).toContain('## Pinned\n- Tabs\n');
    expect(shop.filesHolding('nightjar')).toEqual([]);
  });

  test('handoffs and their revisions lose the passages, and the description', () => {
    const { shop } = withBluebird();
    const handoff = (description, ...lines) =>
      ['---', `description: ${description}`, 'status: PLANNED', '---', '## Diagnosis', ...lines, ''].join('\n');
    const body = ['Fees are high. Bluebird is cheaper.', '', '- Ask Bluebird', '  for a quote', '- Keep receipts'];
    const files = [HANDOFF, '.memory/handoffs/revisions/billing/1.md'];
    for (const file of files) shop.write(file, handoff("'Bluebird''s fees'", ...body));
    shop.carryover('forget', '--text', 'bluebird', '--yes');
    for (const file of files) {
      expect(shop.read(file)).toBe(handoff('"[forgotten]"', 'Fees are high.', '', '- Keep receipts'));
    }
  });

  test('a saved handoff still reads, with its history, when a reason and a cited file are forgotten', () => {
    const shop = project();
    shop.commit('Add', { 'src/bluebird.ts': '', 'src/cart.ts': '' });
    const save = (diagnosis, ...flags) =>
      shop.cli(['handoff', 'save', 'billing', ...flags], {
        input: `## Diagnosis\n${diagnosis} See src/cart.ts too.\n`,
      });
    save('It is src/bluebird.ts that fails.');
    save('Fees are high. Not src/bluebird.ts after all.', '--reason', "Bluebird: it's innocent");
    expect(shop.carryover('forget', '--text', 'bluebird', '--yes')).toContain('no trace');
    const handoff = shop.json('handoff', 'show', 'billing');
    expect(handoff).toMatchObject({ status: 'PLANNED', revisions: [{ reason: '[forgotten]' }] });
    expect(handoff.body).toContain('Fees are high. See src/cart.ts too.');
    expect(handoff.stale).toBeFalsy();
    expect(shop.carryover('handoff', 'show', 'billing', '--revision', '0')).toContain('## Diagnosis\nSee src/cart.ts');
  });

  test('a branch named for it goes from the comments, and the items stay', () => {
    const shop = project();
    shop.session({ branch: 'try/nightjar' }).user('Fix the cart total').edit('cart.ts').reply('Fixed it.').stop();
    expect(shop.carryover('forget', '--text', 'nightjar', '--yes')).toContain('1 label');
    expect(shop.items()).toMatchObject([{ branch: null, section: 'done' }]);
    expect(shop.filesHolding('nightjar')).toEqual([]);
  });

  test('the text is literal, and a secret that was typed by hand is found but never printed', () => {
    const { shop } = withBluebird();
    const secret = `ghp_${'a1B2'.repeat(9)}`;
    shop.write(DAY, `${shop.read(DAY)}- deploy with ${secret}\n`);
    expect(shop.carryover('forget', '--text', '.*')).toBe('Nothing in memory matches.\n');
    expect(shop.carryover('forget', '--text', secret)).toContain('deploy with [secret:github#');
    shop.carryover('forget', '--text', secret, '--yes');
    expect(shop.filesHolding(secret)).toEqual([]);
  });
});

describe('by id', () => {
  test('the Done line, restatements and handoff passages that repeat it go too', () => {
    const { shop } = withBluebird();
    const [decision] = shop.items('decided');
    shop.note(decision.text);
    shop.write(HANDOFF, `## Plan\n1. ${decision.text}\n2. Ship the receipts\n`);
    const { items, erased } = shop.json('forget', decision.id, '--yes');
    expect([erased, items.map(({ section }) => section).sort()]).toEqual([true, ['decided', 'decided', 'done']]);
    expect(shop.filesHolding('bluebird')).toEqual([]);
    expect(shop.read(HANDOFF)).toBe('## Plan\n2. Ship the receipts\n');
    expect(shop.texts()).toEqual([expect.stringContaining('cart total')]);
  });

  test('a like fact of the same turn, and a like passage, stay', () => {
    const shop = project();
    const decision = (store, job) =>
      `Let's use ${store} for the ${job} queue instead of cron, because it retries failed jobs.`;
    shop
      .session()
      .turn(`${decision('Redis', 'mail')}\n\n${decision('Kafka', 'audit')}`, 'Understood.')
      .stop();
    shop.write(HANDOFF, `## Plan\n- ${decision('Redis', 'mail')}\n- ${decision('Redis', 'report')}\n`);
    shop.carryover('forget', shop.items('decided').find(({ text }) => text.includes('Redis')).id, '--yes');
    expect(shop.texts()).toEqual([expect.stringContaining('Kafka')]);
    expect(shop.read(HANDOFF)).toBe(`## Plan\n- ${decision('Redis', 'report')}\n`);
  });

  test('what was merged from it goes, and its other sources stay', () => {
    const shop = project();
    const [first, second] = ['Invoices go to Ottoline', 'Invoices are sent monthly'].map((text) => shop.note(text));
    const merge = `- 10:00 O. gets a bill each month <!-- id=aaaaaaaaaa.1111 by=model sources=${first.id},${second.id} -->`;
    shop.write(DAY, `## Decided\n${merge}\n`);
    shop.carryover('forget', first.id, '--yes');
    expect(shop.texts()).toEqual(['Invoices are sent monthly']);
  });

  test('forgetting a replacement does not revive the old fact', () => {
    const shop = project();
    const old = shop.note('Install packages with npm');
    shop.carryover('forget', shop.note('Only pnpm from now on', '--replaces', old.id).id, '--yes');
    shop.carryover('condense', '--rebuild');
    expect(shop.items()).toMatchObject([{ id: old.id, status: 'replaced' }]);
    expect(shop.briefing + shop.longMemory).not.toContain('npm');
  });
});

test('a session goes whole, with turns not captured yet; what another session said stays', () => {
  const { shop, session } = withBluebird();
  const other = shop.session();
  other.user('Fix the cart total, it ignores quantity').edit('src/cart.ts').reply('Done again.').stop();
  session.turn('Write to Ottoline about the refund', 'I drafted the letter.');
  shop.carryover('forget', '--session', session.id.slice(0, 6), '--yes');
  session.stop();
  expect(shop.items().map((item) => item.session)).toEqual([other.id.slice(0, 8)]);
  expect([...shop.filesHolding('bluebird'), ...shop.filesHolding('ottoline')]).toEqual([]);
});

test("an editor's old buffers bring nothing back, and cost no later turn or note", () => {
  const shop = project();
  const session = shop.session().turn('Ask Bluebird for a quote', 'Asked.');
  session.stop();
  shop.note('Bluebird invoices are due monthly');
  shop.write('.memory/long_memory.md', shop.longMemory.replace('# Long memory\n', '$&We like Bluebird.\n'));
  const names = [`.memory/sessions/${daysAgo(0)}.md`, '.memory/long_memory.md'];
  const buffers = names.map((name) => [name, shop.read(name)]);
  shop.carryover('forget', '--text', 'bluebird', '--yes');
  session.turn('Rename the footer', 'Renamed.').stop();
  shop.note('Keep prices in cents');
  for (const [name, text] of buffers) shop.write(name, text);
  expect(shop.texts()).toEqual(['Rename the footer → Renamed.', 'Keep prices in cents']);
  expect(shop.briefing + shop.carryover('search', 'bluebird', '--json')).not.toContain('Bluebird');
  shop.carryover('worker', 'upkeep');
  expect(shop.filesHolding('bluebird')).toEqual([]);
  expect(shop.longMemory).toContain('Keep prices in cents');
});

test('/forget previews, erases on --yes, keeps the text from the model, and is not logged itself', () => {
  const { shop, session } = withBluebird();
  const preview = session.slash('forget', 'Bluebird');
  expect(preview.notice).toContain('Bluebird gateway');
  expect(preview.context).toMatch(/would forget 2 items/);
  expect(shop.items()).toHaveLength(3);
  const done = session.slash('forget', '"bluebird" --yes');
  expect(preview.context + done.context + done.notice).not.toMatch(/bluebird/i);

  session.turn('<command-name>/forget</command-name><command-args>Bluebird --yes</command-args>', 'Bluebird is gone.');
  session.user('Forget Bluebird again').bash('carryover forget --text Bluebird --yes', 'Done').reply('No Bluebird.');
  session.stop();
  expect(shop.filesHolding('bluebird')).toEqual([]);
  session.slash('forget', `${shop.items()[0].id} --yes`);
  expect(shop.items()).toEqual([]);
});

test('a file that cannot be edited is named, the rest is erased, and a second run finishes', () => {
  const { shop } = withBluebird();
  const old = `.memory/sessions/${daysAgo(9)}.md`;
  shop.write(old, Buffer.from('## Done\n- café with Bluebird\n', 'latin1'));
  const { code, stderr } = shop.cli(['forget', '--text', 'bluebird', '--yes']);
  expect([code, stderr]).toEqual([1, expect.stringContaining(`${daysAgo(9)}.md is neither UTF-8`)]);
  expect(shop.read(DAY)).not.toContain('Bluebird');
  shop.write(old, '## Done\n- café with Bluebird\n');
  shop.carryover('forget', '--text', 'bluebird', '--yes');
  expect(shop.filesHolding('bluebird')).toEqual([]);
});

test('a short note that an instruction file repeats is not said to have left no trace', () => {
  const shop = project();
  shop.write('CLAUDE.md', '- Use **pnpm**\n');
  expect(shop.json('forget', shop.note('Use pnpm').id, '--yes').checked.holding).toEqual([shop.path('CLAUDE.md')]);
});

test('wrong usage exits 2, an unknown id or session 1, and a repeat 0', () => {
  const shop = project();
  const { id } = shop.note('Keep prices in cents');
  const codeOf = (...args) => shop.cli(['forget', ...args, '--yes']).code;
  expect([codeOf(), codeOf('--text', ' '), codeOf(id, '--text', 'cents')]).toEqual([2, 2, 2]);
  expect([codeOf('0123456789.abcd'), codeOf('--session', 'nobody'), codeOf(id[0])]).toEqual([1, 1, 1]);
  expect([codeOf(id), codeOf(id)]).toEqual([0, 0]);
});

test.each(['Jane Doe', "O'Brien Ltd", 'run export_all now'])(
  'bold, backticks and curly quotes do not hide %s',
  (text) => {
    const shop = project();
    shop.note('Ask **Jane** Doe at O’Brien Ltd to run `export_all` now');
    shop.carryover('forget', '--text', text, '--yes');
    expect(shop.filesHolding('Brien')).toEqual([]);
  },
);

test('a text of nothing but marks is refused, and does not match everything', () => {
  const shop = project();
  shop.note('Keep prices in cents.');
  expect(shop.cli(['forget', '--text', '`', '--yes']).code).toBe(2);
  shop.carryover('forget', '--text', '**prices', '--yes');
  expect(shop.items()).toHaveLength(1);
});
