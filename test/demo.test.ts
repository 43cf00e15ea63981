import { mkdirSync, readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { project, REPOSITORY } from './support/project.ts';

test("the demo shows Friday's log, long memory and Monday's briefing, and leaves nothing behind", () => {
  const place = project({ git: false, init: false });
  mkdirSync(place.path('tmp'));
  const env = { TMPDIR: place.path('tmp'), TSX_DISABLE_CACHE: '1' };
  const { code, stdout, stderr } = place.run(process.execPath, ['--import', 'tsx', 'demo/main.ts'], {
    cwd: REPOSITORY,
    env,
  });
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });

  const [, day, long, briefing, notice] = stdout.split(/^\d\. /m).map((part) => part.replace(/\s+/g, ' '));
  expect(day).toMatch(/## Done.*\[secret:.*## Decided.*idempotency key.*## Encountered.*Root cause.*## Pending.*SMS/);
  expect(long).toMatch(/long_memory\.md.*## Decided.*Never deploy.*## Learned.*sandbox.*## Recent work.*twice/);
  for (const fact of ['idempotency key', 'longer timeout', 'scheduler', 'sendMail()', 'SMS']) {
    expect(briefing).toContain(fact);
  }
  expect(notice).toContain('Carryover: Friday on fix/double-reminders');
  expect(stdout).not.toContain('SG.');
  expect(stdout.split('\n').length).toBeLessThan(100);
  expect(readdirSync(place.path('tmp')).filter((name) => name.startsWith('carryover'))).toEqual([]);
});
