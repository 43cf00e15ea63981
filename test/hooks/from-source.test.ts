import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { EVENT_NAMES } from '../../sandbox/sample-session.ts';
import { project, REPOSITORY } from '../support/project.ts';

test("this checkout's own settings run the hooks from source, here for a scratch project", () => {
  const shop = project();
  const { hooks } = JSON.parse(readFileSync(join(REPOSITORY, '.claude/settings.json'), 'utf8'));
  const run = (session, hook) =>
    shop.run('sh', ['-c', hooks[EVENT_NAMES[hook]][0].hooks[0].command], {
      input: JSON.stringify(session.payload(hook)),
      env: { CLAUDE_PROJECT_DIR: REPOSITORY },
    });
  expect(run(shop.session().turn('Add search', 'Search is in.'), 'stop')).toEqual({ code: 0, stdout: '', stderr: '' });
  expect(run(shop.session(), 'session-start').stdout).toContain('Search is in');
});
