import { expect, test } from 'vitest';
import { project } from '../support/project.ts';
import { mixed, pastedSecrets, restartSecrets } from './samples.ts';

restartSecrets();

/** Everything that is kept, handed back, shown or sent to a model. */
function everythingKept(shop) {
  const files = ['.memory', '.git/carryover'].flatMap((top) =>
    shop.files(top).map((name) => shop.read(`${top}/${name}`)),
  );
  const shown = shop
    .items('done')
    .slice(-3)
    .map(({ id }) => shop.carryover('show', id));
  return [...files, ...shown, shop.session().start().context, shop.cli(['curate', '--print']).stdout].join('\n');
}

test('a secret in a request, a reply, a command or its output reaches no file, briefing or model request', () => {
  const shop = project();
  const session = shop.session();
  const secrets = pastedSecrets();
  for (const { text } of secrets) {
    session
      .user(`Deploy it with\n${text}`)
      .bash(`npm test\n${text}`, `Error: rejected\n${text}`, 1)
      .reply(`The root cause is this setting:\n${text}\n\nStill to do: rotate it.`);
  }
  session.stop();
  const kept = everythingKept(shop);
  expect(shop.items('done')).toHaveLength(secrets.length);
  expect(secrets.filter(({ secret }) => kept.includes(secret.slice(0, 9))).map(({ way }) => way)).toEqual([]);
});

test('a key that a cut would split is gone whole, wherever the cut falls', () => {
  const shop = project();
  const session = shop.session();
  const body = mixed(36);
  const around = (length) => `${'x'.repeat(length)}=ghp_${body}`;
  for (let length = 130; length < 160; length += 5) session.turn(around(length), around(length + 270));
  for (let length = 11_975; length < 12_000; length += 5)
    session.turn(`${around(length)} ${'y '.repeat(20_000)}`, 'Read.');
  session.stop();
  expect(shop.items('done')).toHaveLength(11);
  expect(everythingKept(shop)).not.toContain('ghp_');
});

test('a secret keeps its handle within a project, and has another elsewhere', () => {
  const token = `ghp_${mixed(36)}`;
  const handlesIn = (shop) => {
    shop.session().turn(`Push with ${token}`, 'Pushed.').stop();
    shop.note(`Rotate ${token} monthly`);
    return shop.texts().map((text) => /\[secret:github#[0-9a-f]{4}\]/.exec(text)[0]);
  };
  const [here, there, third] = [project(), project(), project()].map(handlesIn);
  expect(here).toEqual([here[0], here[0]]);
  expect(new Set([here[0], there[0], third[0]]).size).toBeGreaterThan(1);
});

test("private text stays out, also when only the hook's input has the reply; hashes and paths stay in", () => {
  const shop = project();
  const harmless = '9f2c1ab0d4e5f60718293a4b5c6d7e8f90a1b2c3 in src/auth/token.ts reads process.env.API_KEY';
  const session = shop.session().user(`Check that ${harmless} <private>for Ottoline\nof Leeds</private>`);
  session.stop({ last_assistant_message: 'It does. <private>Ottoline agrees.' });
  expect(shop.texts()).toEqual([expect.stringContaining(`Check that ${harmless} [private] → (reply not kept`)]);
  expect(everythingKept(shop)).not.toMatch(/Ottoline|Leeds/);
});

test("a token in a branch's name is not kept, and the branch is still known again", () => {
  const shop = project();
  const branch = `fix/ghp_${mixed(36)}`;
  shop.git('switch', '-qc', branch);
  shop.session({ branch }).turn('Add search to the shop', 'Search is in.').stop();
  shop.note('Deploy from tags only.');
  expect(shop.filesHolding('ghp_')).toEqual([]);
  expect(shop.briefing).toContain('on branch fix/[secret:github');
  expect(shop.briefing).not.toContain('another branch');
});
