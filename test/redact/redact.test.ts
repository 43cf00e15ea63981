import fc from 'fast-check';
import { expect, test } from 'vitest';
import { shortHash } from '../../lib/core/text/hash.ts';
import { HARMLESS, mixed, pastedSecrets, redactorWith, restartSecrets } from './samples.ts';

restartSecrets();

const clean = redactorWith((secret) => shortHash(secret, 4));

/** Any six characters of it in a row. */
const leaks = (text, secret) => [...secret.slice(5)].some((_, at) => text.includes(secret.slice(at, at + 6)));

test('no part of a pasted secret is left, alone or in the middle of a message', () => {
  const rounds = Array.from({ length: 20 }, pastedSecrets).flat();
  const missed = rounds.filter(({ text, secret }) =>
    [text, `It fails.\n${text}\nAny idea why?`].some((message) => leaks(clean(message), secret)),
  );
  expect([...new Set(missed.map(({ way }) => way))]).toEqual([]);
});

test('the words around a secret stay', () => {
  for (const { text } of pastedSecrets()) {
    expect(clean(`It fails.\n${text}\nAny idea why?`), text).toMatch(/^It fails\.\n.*\[secret:.*\nAny idea why\?$/s);
  }
  expect(clean('Server=db;Password=Tr0ub4dor;Encrypt=true')).toMatch(/^Server=db;Password=\[[^\]]+\];Encrypt=true$/);
  expect(clean('GET /v1?api_key=Tr0ub4dor3&page=2')).toMatch(/^GET \/v1\?api_key=\[[^\]]+\]&page=2$/);
});

test('ordinary code and prose are untouched', () => {
  expect(HARMLESS.filter((text) => clean(text) !== text).map(clean)).toEqual([]);
});

test('a handle gives the kind, and the same fingerprint however the secret was pasted', () => {
  const token = `ghp_${mixed(36)}`;
  const handle = `[secret:github#${shortHash(token, 4)}]`;
  expect(clean(`GH_TOKEN=${token} or "${token}".`)).toBe(`GH_TOKEN=${handle} or "${handle}".`);
  const ways = ['the password is Tr0ub4dor.', '{"password":"Tr0ub4dor"}', 'pg://bo:Tr0ub4dor@db'];
  expect(new Set(ways.map((way) => /\[.*\]/.exec(clean(way))?.[0])).size).toBe(1);
});

test('colour codes and invisible characters do not hide a secret', () => {
  expect(clean(`ghp_\u200b${mixed(18)}\x1b[0m${mixed(18)}`)).toMatch(/^\[secret:github#\w{4}\]$/);
});

test.each([
  ['a <private>b</private> c', 'a [private] c'],
  ['a <PRIVATE>b\nb</Private> c <private >d</private > e', 'a [private] c [private] e'],
  ['a <private>b <private>c</private> d</private> e', 'a [private] e'],
  ['a <private reason="pay">b</private> c', 'a [private] c'],
  ['a <private>never closed', 'a [private]'],
  ['a </private> b', 'a </private> b'],
])('private text is never kept: %j', (text, kept) => {
  expect(clean(text)).toBe(kept);
});

test('redacting again changes nothing', () => {
  const samples = [...pastedSecrets().map(({ text }) => text), ...HARMLESS];
  const glue = [
    ' ',
    '\n',
    '"',
    "'",
    '=',
    ': ',
    '@',
    '/',
    ' is ',
    'password',
    'token',
    '<private>',
    '</private>',
    '[',
    ']',
  ];
  const texts = fc.array(fc.oneof(fc.constantFrom(...samples), fc.constantFrom(...glue), fc.string()), {
    maxLength: 6,
  });
  fc.assert(
    fc.property(texts, (parts) => {
      const once = clean(parts.join(''));
      expect(clean(once)).toBe(once);
    }),
    { seed: 22, numRuns: 5000 },
  );
});
