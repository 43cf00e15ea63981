import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { redactorFor } from '../../lib/core/store/redactor.ts';
import { Folder } from '../../lib/core/system/folder.ts';
import { project } from '../support/project.ts';
import { mixed, pastedSecrets, redactorWith, restartSecrets } from './samples.ts';

restartSecrets();

function store() {
  const root = mkdtempSync(join(tmpdir(), 'carryover-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  return new Folder(root);
}

test('a secret that its context gave away is masked when it comes back bare, and is not stored', () => {
  const folder = store();
  const redact = redactorFor(folder).forNewTurn();
  // Some samples name only a part of what is masked, such as a token without its prefix.
  const whole = pastedSecrets().filter(({ text, secret }) =>
    redactorWith((value) => (value === secret ? 'same' : ''))(text).includes('#same'),
  );
  for (const { text } of whole) redact(text);
  expect(whole.length).toBeGreaterThan(100);
  const missed = whole.filter(({ secret }) => redact(`I tried (${secret}), twice.`).includes(secret));
  expect(missed.map(({ way }) => way)).toEqual([]);
  const stored = readFileSync(folder.path('.local/fingerprints'), 'utf8');
  expect(whole.filter(({ secret }) => secret.length > 6 && stored.includes(secret))).toEqual([]);
});

test.each([
  ['<private>Ottoline Marsh</private>', 'Ask OTTOLINE\nMarsh now', 'Ask [private] now'],
  [
    '<private>pay is 91,500, mail o@example.com</private>',
    'Sent 91,500 to o@example.com.',
    'Sent [private] to [private].',
  ],
  ['<private>山田太郎</private>', '担当は山田太郎です', '担当は[private]です'],
  ['<private>the password is marzipan7</private>', 'Typed marzipan7.', 'Typed #.'],
  ['the password is marzipan7', 'marzipan7, not marzipan77', '#, not marzipan77'],
  ['the password is marzipan', 'Bake marzipan', 'Bake marzipan'],
  ['my pin is 4821', 'Try 4821 <!-- id=ab.4821 h=4821 -->', 'Try # <!-- id=ab.4821 h=4821 -->'],
  ['REDIS_PASSWORD=cache', 'Clear the cache', 'Clear the cache'],
  ['POSTGRES_PASSWORD=postgres', 'Start postgres', 'Start postgres'],
  ['pg://bakery:bakery@db GRAFANA_PASSWORD=grafana', 'The bakery has grafana', 'The bakery has grafana'],
  ['A <private> tag hides commit 9f2c1ab0', 'See 9f2c1ab0', 'See 9f2c1ab0'],
])('after %j, %j is kept as %j', (first, later, kept) => {
  const redact = redactorFor(store());
  redact(first);
  expect(redact(later).replace(/\[secret:.*?\]/g, '#')).toBe(kept);
});

test('it stays masked in the reply, in later sessions, for the curator, and after a clean', () => {
  const shop = project();
  const [password, name] = [`${mixed(9)}7`, 'Ottoline'];
  const session = shop.session();
  session.turn(`The password is ${password}`, `${password} works.`).turn(`Ask <private>${name}</private>`, 'OK').stop();
  shop.carryover('condense');
  shop.git('clean', '-fdxq', '.memory');
  shop.session().turn(`Log in with ${password} again`, `The root cause is that ${name} changed ${password}.`).stop();
  shop.note(`I never type ${password}`, '--scope', 'user');
  const request = shop.carryover('curate', '--print');
  expect(request).toContain('Log in with [secret:password#');
  for (const value of [password, name]) {
    expect(shop.filesHolding(value)).toEqual([]);
    expect(request).not.toContain(value);
  }
  expect(
    new Set(
      shop
        .texts()
        .join()
        .match(/#\w{4}\]/g),
    ).size,
  ).toBe(1);
});
