import { expect, test } from 'vitest';
import { KnownValues } from '../../lib/core/redact/recurrences.ts';
import { createRedactor } from '../../lib/core/redact/redact.ts';
import { excerptsIn } from '../../lib/core/redact/seen.ts';
import { CodexSession, GeminiSession } from '../hosts/fixtures.ts';
import { project } from '../support/project.ts';
import { mixed, restartSecrets } from './samples.ts';

restartSecrets();

/** What is kept of a reply after a tool took or gave this. */
function replyAfter(content, reply) {
  const known = new KnownValues();
  const secrets = { fingerprint: () => '0000', remember: known.remember.bind(known), findIn: known.findIn.bind(known) };
  const redact = createRedactor(secrets).forNewTurn();
  for (const excerpt of excerptsIn(Buffer.from(JSON.stringify({ content, isError: false })))) redact.learn(excerpt);
  return redact(reply);
}

const masked = (shop) => shop.texts('done').map((text) => text.replace(/\[secret:.*?\]/g, '#'));

test.each([
  '     3→DB_PASSWORD=§\n     4→PORT=80',
  '.env:3:export STRIPE_SECRET_KEY="§"',
  'services:\n  db:\n    environment:\n      POSTGRES_PASSWORD: §\n',
  '- name: DB_PASSWORD\n  value: §',
  'database:\r\n  password: §',
  '[client]\npassword = §\n',
  '{\n  "apiToken": "§",\n  "port": 80\n}',
  "connect({ password: '§', port });",
  'DATABASE_URL=postgres://app:§@db/shop',
  'Server=db;Password=§;Encrypt=true',
  '<password>§</password>',
  'db.internal:5432:shop:app:§',
  'Authorization: Bearer §',
  'The generated password is §.',
  'PGPASSWORD=§ psql -c "select 1"',
  'mysql -u root -p§ shop',
  'curl -s -u ana:§ https://shop.example.com',
  'deploy --password § --now',
])('a secret is learned from %j', (form) => {
  const secret = `Ké${mixed(9)}7`.replace('é', form.includes('DB_') ? 'é' : 'e');
  expect(replyAfter(form.replace('§', secret), `It is ${secret}.`)).toMatch(/^It is \[secret:\S+\]\.$/);
});

test("a secret is learned from a field of a tool's input", () => {
  const secret = `${mixed(11)}7`;
  expect(replyAfter({ user: 'ana', password: secret }, secret)).not.toContain(secret);
});

test.each([
  ['password: hashedPassword,', 'hashedPassword'],
  ['  password: passwordSchema\n}', 'passwordSchema'],
  ['password = sha256_digest\n', 'sha256_digest'],
  ['secret = loaded\n', 'loaded'],
  ['login(password=typed, user=name)', 'typed'],
  ["password: 'Enter it again',", 'Enter it again'],
  ["RESET_PASSWORD: 'reset_password',", 'reset_password'],
  ['password: SecretStr\n', 'SecretStr'],
  ['// Checks that the password is sufficient.', 'sufficient'],
  ['const token = token2;', 'token2'],
  ['<private>Ottoline</private> password: abcd1234', 'Ottoline'],
])('the source code %j teaches nothing', (code, word) => {
  expect(replyAfter(code, `See ${word}.`)).toBe(`See ${word}.`);
});

test('what the agent read, wrote or ran is masked in its reply and in later sessions', () => {
  const shop = project();
  const secrets = Array.from({ length: 4 }, () => `${mixed(13)}7`);
  const [read, written, printed, typed] = secrets;
  shop
    .session()
    .user('Check the database')
    .tool('Read', { file_path: '.env' }, `${'# A long file.\n'.repeat(900)}DB_PASSWORD=${read}`)
    .tool('Write', { file_path: '.env.test', content: `SMTP_PASS=${written}\n` }, 'Written.')
    .bash('docker compose config', `      POSTGRES_PASSWORD: ${printed}`)
    .bash(`PGPASSWORD=${typed} psql -c 'select 1'`, '1')
    .reply(`Use ${secrets.join(' ')} here.`)
    .stop();
  shop.session().turn(`Try ${read}`, 'It works.').stop();
  expect(masked(shop)).toEqual(['Check the database → Use # # # # here.', 'Try # → It works.']);
});

test.each([
  ['codex', CodexSession, (session, text) => session.item('McpToolCall', { result: { content: [{ text }] } })],
  ['gemini', GeminiSession, (session, text) => session.tool('read_file', { file_path: '.env' }, text)],
])('what a tool gave is masked in the reply in %s too', (host, Session, read) => {
  const shop = project({ init: ['--no-model', '--host', host] });
  const [session, secret] = [new Session(shop), `${mixed(13)}7`];
  read(session.user('Check the database'), `PORT=80\nDB_PASSWORD=${secret}\n`);
  session.reply(`It uses ${secret} now.`).stop();
  expect(masked(shop)).toEqual(['Check the database → It uses # now.']);
});

test.each([
  ['Sure, so what is the password?', 'tulip', '#'],
  ['I cannot log in. Please paste the API token for staging.', `it's x7${mixed(8)}`, "it's #"],
  ['Should I reset the password?', 'absolutely', 'absolutely'],
  ['What is the password?', 'skip', 'skip'],
  ['Which branch?', 'release2024', 'release2024'],
])('after %j, the answer is kept as it should be', (question, answer, kept) => {
  const shop = project();
  const session = shop.session().turn('Log in', question);
  session.stop();
  session.turn(answer, `Got ${answer} now.`).stop();
  expect(masked(shop)[1]).toBe(`${kept} → Got ${kept} now.`);
});

test('five plain letters that were told as the password are masked in the reply', () => {
  const shop = project();
  shop.session().turn('The password is tulip.', 'With tulip it works, so the old password is wrong.').stop();
  expect(masked(shop)).toEqual(['The password is #. → With # it works, so the old password is wrong.']);
});

test('a plain word is masked in its own turn only', () => {
  const shop = project();
  const session = shop.session().turn('Use postgres://app:orders@db/shop', 'Logged in with orders.');
  session.turn('Tidy src/orders/list.ts', 'The orders are tidy.').stop();
  expect(masked(shop)).toEqual([
    'Use postgres://app:#@db/shop → Logged in with #.',
    'Tidy src/orders/list.ts → The orders are tidy.',
  ]);
});

test('a private turn keeps nothing that the agent wrote, and lends nothing to the next', () => {
  const shop = project();
  const session = shop
    .session()
    .user('<private>Ottoline is being let go</private> Remove her access')
    .say(`Root cause: the dismissal. ${'It takes a while. '.repeat(20)}`)
    .tool('ExitPlanMode', { plan: 'Handle the dismissal' }, 'Approved.')
    .tool('TodoWrite', { todos: [{ content: 'Announce the dismissal', status: 'pending' }] }, 'Saved.')
    .edit('people/ottoline.yml')
    .edit('src/access.ts')
    .bash('npm test', 'Error: dismissal is unknown', 1)
    .bash('npm test', 'Tests  4 passed (4)')
    .bash('git commit -m "Record the dismissal"', '[main 1a2b3c4] Record the dismissal')
    .reply('Next steps: the dismissal.\n\n1. Mail about the dismissal\n2. Wait');
  session.stop();
  const sameList = { todos: [{ content: 'Announce the dismissal', status: 'in_progress' }] };
  session.user('1').tool('TodoWrite', sameList, 'Saved.').reply('Sent.').stop();
  expect(shop.items()).toMatchObject([
    { text: expect.stringMatching(/^\[private\] Remove her access → \(reply not kept/) },
    { text: '1 → Sent.' },
  ]);
  expect(shop.items()[0].body).toMatch(/^Changed src\/access.ts.*`npm test` passed/);
  shop.carryover('import');
  expect([...shop.filesHolding('dismissal'), ...shop.filesHolding('ottoline')]).toEqual([]);
  expect(shop.carryover('show', shop.items()[0].id) + shop.carryover('curate', '--print')).not.toMatch(/dismissal/);
});
