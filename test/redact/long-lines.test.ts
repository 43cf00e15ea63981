// No clock is read here: at these sizes a rule that is not linear does not finish.
import { expect, test } from 'vitest';
import { redactorWith } from './samples.ts';

const KEY_START = `${'-'.repeat(5)}BEGIN PRIVATE KEY${'-'.repeat(5)}`;
/** Wakes every rule. */
const HINTS = `${KEY_START} password token :// bearer cookie: --pass mysql value auth=( the password 密码 eyJ sk- SG. @tcp( sudo -S password_a= getenv('key', mnemonic rpc :5432 a/bbbb@ heslo key\n\`\`\`\nword\n\`\`\` `;
const FRAGMENTS = [
  ...['a', 'A', '1', ' ', '-', '_', '"', "'", '\\', '=', '/', '.', 'a.', 'aB3', 'aB3 ', '\n', '\x1b[', '<', '密码是'],
  ...[
    'password',
    'password ',
    'password=',
    'password="',
    'password: x ',
    'password is ',
    'password for ',
    'key=',
    'key:',
  ],
  ...[
    'token "',
    'the password ',
    'a://',
    '://a:',
    '://a:b@',
    'eyJ',
    'eyJaaaaaaaa.',
    'sk-',
    'SG.',
    'bearer ',
    'cookie: a=',
  ],
  ...[
    '--pass',
    '--a',
    ' -p',
    'mysql -p ',
    'curl -u ',
    'echo ',
    'a:',
    '<private>',
    '<private></private>',
    '[secret:',
    'dapi',
  ],
  ...[
    KEY_START,
    `${KEY_START}\n`,
    KEY_START.replace('BEGIN', 'END'),
    `${'A'.repeat(64)}\n`,
    'authorization:',
    'PASSWORD=x1y2 ',
    'token_a',
    'keyA',
    'env::var("key") ',
    'heslo ',
    '| password ',
    '| abcd |\n',
    'a@b / ',
    'variable "key" {',
  ],
];

const TOKEN = `ghp_${'a1B2'.repeat(9)}`;

function expectTokenFound(fragment, size) {
  const line = `${TOKEN} ${HINTS}${fragment.repeat(size / fragment.length)}${KEY_START.replace('BEGIN', 'END')}`;
  expect(redactorWith(() => '0000')(line).slice(0, 20), fragment).toBe('[secret:github#0000]');
}

test('a long line of any one fragment is redacted', () => {
  for (const fragment of FRAGMENTS) expectTokenFound(fragment, 80_000);
});

test('so is a 10 MB word, which would overflow the stack of a pattern that backtracks', () => {
  for (const fragment of ['aB3', 'eyJ']) expectTokenFound(fragment, 10_000_000);
});
