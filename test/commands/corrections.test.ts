import { expect, test } from 'vitest';
import { typedNote } from '../../lib/features/notes/add.ts';
import { daysAgo, project } from '../support/project.ts';
import { syncInTurn, team } from '../sync/team.ts';

/** What the person is shown. It fails if the model would get a turn. */
function memories(session, text = '') {
  const reply = JSON.parse(session.hook('slash-command', { command_name: 'memories', command_args: text }).stdout);
  expect(reply).toEqual({ decision: 'block', reason: expect.any(String) });
  return reply.reason;
}

const numberOf = (list, text) => new RegExp(`^ *(\\d+) .*${text}`, 'm').exec(list)[1];

test('open lists what close closes, several at once or none at all', () => {
  const shop = project();
  shop.write(`.memory/sessions/${daysAgo(2)}.md`, '## Pending\n- [ ] Add tax\n- [ ] Add tips\n- [ ] Add receipts\n');
  const open = shop.json('open');
  expect(open).toEqual(shop.items());
  const [tax, tips, receipts] = open.map(({ id }) => id);
  expect(shop.cli(['close', tax, 'abcdef.1'])).toMatchObject({ code: 1, stderr: expect.stringContaining('abcdef.1') });
  expect(shop.carryover('open')).toContain(`${tax}  ${daysAgo(2)} Add tax\n`);
  expect(shop.json('close', tax, tips)).toMatchObject([{ status: 'closed' }, { status: 'closed' }]);
  expect(shop.json('close', receipts)).toEqual({ ...open[2], status: 'closed' });
  expect(shop.carryover('open')).toBe('No work is open.\n');
});

test('a dropped item stays in the log and is never handed back, after a rebuild or in another clone', () => {
  const [ana, ben] = team().clones;
  const fact = 'The `ledger_export` job needs the VPN.';
  ana.note('Deploy on Tuesdays.');
  const { id } = ana.note(fact);
  ana.note(fact, '--pin');
  syncInTurn(ana, ben);
  const reminder = (clone) => clone.session().prompt('Does the ledger_export job need the VPN?').context;
  expect(reminder(ben)).toContain('VPN');

  expect(ana.carryover('drop', id)).toBe(`Dropped: ${fact}\n`);
  syncInTurn(ana, ben);
  ben.carryover('condense', '--rebuild');
  for (const clone of [ana, ben]) {
    const views = clone.read('.memory/DECISIONS.md') + clone.carryover('handoff', 'new', 'ledger export');
    const handedBack = clone.briefing + clone.longMemory + reminder(clone) + views;
    expect([handedBack.includes('Tuesdays'), handedBack.includes('VPN')]).toEqual([true, false]);
    expect(clone.carryover('log')).toContain(`[dropped] ${clone === ben ? '[from Ana] ' : ''}${fact}`);
  }
  expect(ben.carryover('drop', id)).toContain('Already dropped');
});

test('a dropped decision does not come back through the turn that made it, or an import of that turn', () => {
  const shop = project();
  const request = "Let's use Postgres instead of MySQL, because we need partial indexes.";
  shop.session().turn(request, 'Agreed: Postgres it is.').edit('db.ts').reply('The schema is in.').stop();
  expect(shop.briefing).toContain('Postgres');
  shop.carryover('drop', ...shop.items('decided').map(({ id }) => id));
  shop.carryover('import');
  const reminder = shop.session().prompt('Do we use Postgres or MySQL for the partial indexes?').context;
  expect(shop.briefing + reminder + shop.carryover('report', 'progress')).not.toContain('Postgres');
});

test('/memories acts on the numbers that were shown, whatever has changed since', () => {
  const shop = project();
  const session = shop.session();
  const day = '## Pending\n- [ ] Add tax\n- [ ] Add tips\n- [ ] Add receipts\n';
  shop.write(`.memory/sessions/${daysAgo(2)}.md`, day);
  shop.write(
    '.memory/long_memory.md',
    '## Hardware\nOne oven.\n\n## Decided\n- Deploy on Tuesdays\n\n## Learned\n- The till prints 42 columns\n- The scale is metric\n',
  );
  shop.carryover('condense', '--rebuild');
  const cents = shop.note('Prices are cents');
  shop.note('Answer briefly', '--scope', 'user');
  expect(memories(session, 'done 1')).toContain('Type /memories to see');

  const list = memories(session);
  expect(list).toMatch(
    /Hardware\n +One oven.*Decided.*Learned\n.*till.*scale.*For all your projects\n.*briefly.*Open work\n.*tax/s,
  );
  expect(list.match(/Add tax/g)).toHaveLength(1);
  const act = (text) =>
    memories(
      session,
      text.replace(/#(\w+)/g, (_, word) => numberOf(list, word)),
    );
  shop.note('A new first line', '--pin');
  memories(shop.session());

  for (const slip of ['done #tax 99', 'done #tax #cents', 'done tax', 'remove #tax'])
    expect(act(slip)).toMatch(/^Carryover: /);
  expect(act('done #tax, #receipts')).toBe('Closed: Add tax\nClosed: Add receipts');
  expect(act("wrong #Tuesdays It's Thursdays, at 5")).toContain('No longer holds: Deploy on Tuesdays');
  expect(act('wrong #till and #briefly')).toContain('Dropped: Answer briefly');
  act('pin #Tuesdays #cents #scale');

  expect(shop.json('open')).toMatchObject([{ text: 'Add tips' }]);
  const [pinned] = /## Pinned\n(?:-.*\n)+/.exec(shop.longMemory);
  for (const line of ["It's Thursdays, at 5", cents.id, 'scale']) expect(pinned).toContain(line);
  expect(shop.briefing + shop.longMemory + memories(session)).not.toMatch(/Tuesdays|till |briefly/);
  expect(shop.carryover('log')).toContain('[dropped] The till');
});

test('/remember pins, and a note that contradicts it shows the old one and how to replace it', () => {
  const shop = project();
  const session = shop.session();
  const remember = (text) => session.slash('remember', text).notice;
  remember('--pin Use Node 22');
  expect(shop.longMemory).toMatch(/## Pinned\n- \S+ Use Node 22 </);
  expect(remember('--pin Use npm')).not.toContain('Node');
  expect(remember('Use pnpm')).toContain('still stands too: Use npm');

  const notice = remember('Use Node 24');
  expect(notice).toContain('Use Node 22');
  const [, flags] = /\/remember (--replaces \S+) <text>/.exec(notice);
  expect(remember(`${flags} Use Node 24`)).toContain('No longer holds: Use Node 22');
  expect(shop.longMemory.match(/Use Node \d+/g)).toEqual(['Use Node 24']);
  expect(shop.longMemory).toMatch(/## Pinned\n(?:-.*\n)*.*Node 24/);
});

test.each([
  ['Add tax --section pending --pin', { text: 'Add tax', section: 'pending', pin: true }],
  ['--scope=user --expires 2030-01-02 Be brief', { text: 'Be brief', isPersonal: true, expires: '2030-01-02' }],
  ['--force is banned', { text: '--force is banned' }],
  ['--pinned versions only', { text: '--pinned versions only', pin: undefined }],
  ['Pass --pin to the installer', { text: 'Pass --pin to the installer', pin: undefined }],
  ['--pin -- Install with --scope user', { text: 'Install with --scope user', pin: true, isPersonal: false }],
])('/remember %s', (typed, note) => {
  expect(typedNote(typed)).toMatchObject(note);
});
