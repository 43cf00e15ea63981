import { join } from 'node:path';
import { expect, test } from 'vitest';
import { today } from '../support/project.ts';
import { expectBothTurnsOnce, QUIET, withFault, withTurnWaiting } from './fault.ts';

const memoryOf = (shop) => [shop.read(`.memory/sessions/${today()}.md`), shop.longMemory];

test.each([
  ['a full disk', { calls: ['writeFileSync'], code: 'ENOSPC' }, 'Free some disk space'],
  [
    'a read-only folder',
    { calls: ['mkdirSync', 'openSync', 'writeFileSync', 'renameSync'], code: 'EROFS' },
    'Make the folder writable',
  ],
  ['a rename that is always refused', { calls: ['renameSync'], code: 'EPERM', path: 'md\\.' }, 'close the program'],
])('%s: the files stay whole, the user is told, and the turn is caught up', (_name, fault, fix) => {
  const { shop, session } = withTurnWaiting();
  const before = memoryOf(shop);
  const broken = withFault({ path: '\\.memory', ...fault });
  expect(session.hook('stop', {}, broken)).toEqual(QUIET);
  expect(memoryOf(shop)).toEqual(before);
  expect(shop.files('.memory').filter((name) => name.endsWith('-tmp'))).toEqual([]);
  expect(shop.cli(['doctor'], broken)).toMatchObject({ code: 1, stdout: expect.stringContaining(fix) });

  const { systemMessage, hookSpecificOutput } = JSON.parse(shop.session().hook('session-start', {}, broken).stdout);
  expect(systemMessage).toContain(fix);
  expect(hookSpecificOutput.additionalContext).toContain('cents');

  expect(shop.session().start().notice).not.toContain(fix);
  expectBothTurnsOnce(shop);
  expect(shop.cli(['doctor']).code).toBe(0);
});

test('whichever write a disk fills up or a kill comes at, the next start makes it good', () => {
  for (const fault of [{ code: 'ENOSPC' }, { signal: 'SIGKILL' }]) {
    let skip = 0;
    for (; ; skip++) {
      const { shop, session } = withTurnWaiting();
      const log = join(shop.base, 'faults');
      session.hook('stop', {}, withFault({ calls: ['writeFileSync'], path: '\\.memory', skip, log, ...fault }));
      if (!shop.exists(log)) break;
      shop.session().start();
      expectBothTurnsOnce(shop);
    }
    expect(skip).toBeGreaterThan(3);
  }
});

test.each(['sessions', 'long_memory', 'cursors', 'lock'])(
  'a rename in %s fails twice with EPERM, and is retried',
  (path) => {
    const { shop, session } = withTurnWaiting();
    const log = join(shop.base, 'faults');
    const fault = withFault({ calls: ['renameSync'], path: `\\.memory.*${path}`, times: 2, code: 'EPERM', log });
    expect(session.hook('stop', {}, fault)).toEqual(QUIET);
    expect(shop.read(log).trim().split('\n')).toHaveLength(2);
    expectBothTurnsOnce(shop);
    expect(shop.session().start().notice).not.toContain('EPERM');
  },
);
