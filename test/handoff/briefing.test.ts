import { readFileSync, rmSync, symlinkSync, utimesSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { daysAgo, project } from '../support/project.ts';
import { FIRST, handoffText, PATH, save } from './sample.ts';

const staleness = (shop) => shop.json('handoff', 'list')[0].stale;
const age = (shop, days) => utimesSync(shop.path(PATH), new Date(), new Date(Date.now() - days * 86_400_000));

function withCheckout() {
  const shop = project();
  shop.commit('Add checkout', { 'src/checkout.ts': '', 'server.js': '' });
  return shop;
}

test('a handoff is stale after 30 days untouched, even in a fresh copy, until someone edits it', () => {
  const shop = withCheckout();
  save(shop, handoffText());
  age(shop, 29);
  expect(staleness(shop)).toBeUndefined();
  age(shop, 30);
  expect(shop.briefing).toContain('stale: untouched for 30 days');
  shop.write(PATH, shop.read(PATH).replace(/^updated: .*/m, `updated: ${daysAgo(45)}`));
  expect(staleness(shop)).toBe('untouched for 45 days');
  shop.write(PATH, `${shop.read(PATH)}- Backups run at noon.\n`);
  expect(staleness(shop)).toBeUndefined();
});

test('it is stale when a cited file is gone, and not for one that its plan has yet to add', () => {
  const shop = withCheckout();
  save(
    shop,
    handoffText({
      ...FIRST,
      diagnosis: 'Node.js blocks in `server.js:10` (see pool.ts:3 and and/or api.example.com/v1.json).',
    }),
  );
  expect(shop.briefing).not.toContain('stale');
  rmSync(shop.path('server.js'));
  expect(shop.briefing).toContain('stale: server.js is gone');
  shop.write(PATH, handoffText());
  expect(staleness(shop)).toBeUndefined();
  rmSync(shop.path('src'), { recursive: true });
  expect(staleness(shop)).toBe('src/checkout.ts is gone');
});

test("a handoff in the host's own folder is named, and never written to", () => {
  const shop = withCheckout();
  const session = shop.session();
  const path = join(dirname(session.path), 'memory/handoff-checkout.md');
  shop.write(path, handoffText());
  shop.write(join(dirname(path), 'MEMORY.md'), 'Not a handoff');
  expect(session.start().context).toContain(`${FIRST.description} (PLANNED, 0 revisions, ${daysAgo(0)}): ${path}`);
  expect(shop.json('handoff', 'list')).toMatchObject([{ path, isReadOnly: true }]);
  expect(shop.cli(['handoff', 'start', 'checkout'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('read-only'),
  });
  save(shop, handoffText({ ...FIRST, wrongTurns: [] }));
  expect(shop.json('handoff', 'list')).toMatchObject([{ path: PATH, isReadOnly: false }]);
  expect(shop.read(PATH)).toContain(FIRST.wrongTurns[0]);
  expect(readFileSync(path, 'utf8')).toBe(handoffText());
});

test('a start loads the YAML parser only for a handoff that has changed', () => {
  const shop = withCheckout();
  const spy = join(shop.base, 'spy.cjs');
  shop.write(spy, `process.on('exit', () => require('fs').writeSync(2, Object.keys(require.cache).join()));`);
  const start = () => shop.session().hook('session-start', {}, { env: { NODE_OPTIONS: `--require ${spy}` } });
  expect(start().stderr).not.toContain('front-matter');
  save(shop, handoffText());
  expect(start()).toMatchObject({
    stdout: expect.stringContaining(PATH),
    stderr: expect.not.stringContaining('front-matter'),
  });
  shop.write(PATH, handoffText({ ...FIRST, description: 'Edited by hand' }));
  expect(start()).toMatchObject({
    stdout: expect.stringContaining('Edited by hand'),
    stderr: expect.stringContaining('front-matter'),
  });
  expect(start().stderr).not.toContain('front-matter');
  shop.write('.memory/.local/cache/handoffs.json', '[{"path":');
  expect(start().stdout).toContain('Edited by hand');
});

test('a file that cannot be read is reported, a link is not followed, and the others are still named', () => {
  const shop = withCheckout();
  save(shop, handoffText());
  shop.write('.memory/handoffs/handoff-image.md', Buffer.from([137, 80, 78, 71, 0, 0, 0, 13]));
  shop.write('outside.md', 'Outside the store');
  symlinkSync(shop.path('outside.md'), shop.path('.memory/handoffs/handoff-link.md'));
  const { context, notice } = shop.session().start();
  expect(context).toContain(PATH);
  expect(context).not.toContain('Outside');
  expect(notice).toContain('handoff-image.md is not text');
  expect(shop.cli(['handoff', 'list']).stderr).toContain('handoff-image.md is not text');
});

test.each(['js', 'javascript', 'JS', ' js'])('front matter opened with ---%s is never evaluated', (language) => {
  const shop = project();
  const proof = join(shop.base, 'evaluated');
  const script = `---${language}\n{ description: require('fs').writeFileSync(${JSON.stringify(proof)}, '') }\n---\nThe pool is small.\n`;
  shop.write('.memory/handoffs/handoff-file.md', script);
  shop.write('notes.md', script);
  expect(save(shop, script).code).toBe(0);
  expect(save(shop, `---\ndescription: As a body\n---\n${script}`, '--reason', script).code).toBe(0);
  shop.carryover('handoff', 'start', 'file');
  shop.carryover('import', 'notes.md');
  expect(shop.session().start().notice).toContain('2 handoffs');
  expect(shop.json('handoff', 'show', 'checkout').body).toBe(script.trim());
  expect(shop.json('handoff', 'show', 'file').body).toBe(script.trim());
  expect(shop.exists(proof)).toBe(false);
});

test("a handoff carries its author's name, which is shown to anyone else", () => {
  const shop = withCheckout();
  save(shop, handoffText().replace('---\n', '---\nauthor: Nobody\n'));
  expect(shop.read(PATH)).toContain('author: Tester');
  expect(shop.briefing).not.toContain('from Tester');
  shop.write(PATH, shop.read(PATH).replace('author: Tester', 'author: Teammate'));
  shop.carryover('handoff', 'start', 'checkout');
  for (const told of [shop.briefing, shop.carryover('handoff', 'list')]) expect(told).toContain('; from Teammate');
  expect(shop.cli(['handoff', 'show', 'checkout']).stdout).toContain('author: Teammate');
});
