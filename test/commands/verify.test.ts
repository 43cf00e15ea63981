import { expect, test } from 'vitest';
import { project, randomText } from '../support/project.ts';

const check = (summary, code) => `console.log('${summary}'); process.exit(${code});`;

test('verify runs the check, remembers it, and records the result against the commit', () => {
  const shop = project();
  const commit = shop.commit('Add the check', { 'my check.js': check('Tests  2 failed | 5 passed', 1) }).slice(0, 7);
  expect(shop.cli(['verify'])).toMatchObject({ code: 2, stderr: expect.stringContaining('verify -- npm test') });
  expect(shop.cli(['verify', '--', 'node', 'my check.js'])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('2 failed | 5'),
  });
  expect(shop.briefing).toMatch(new RegExp(`failed \\(2 failed, 5 passed\\).* at ${commit}`));
  shop.write('my check.js', check('All good', 0));
  shop.write('src/file', '');
  expect(JSON.parse(shop.cli(['verify', '--json'], { cwd: 'src' }).stdout)).toMatchObject({
    passed: true,
    summary: 'All good',
  });
  expect(shop.session().start().notice).not.toContain('failing');
  expect(shop.read('.memory/config.json')).not.toContain('check.js');
  expect(shop.git('rev-parse', '--short=7', 'HEAD')).toBe(commit);
});

test('a pass closes the failing check that a session left open', () => {
  const shop = project();
  shop.write('../bin/pytest', '#!/bin/sh\necho "3 passed in 0.1s"\n');
  shop.run('chmod', ['+x', '../bin/pytest']);
  shop.session().user('Run the tests').bash('pytest', '1 failed, 2 passed in 0.1s', 1).reply('One is red.').stop();
  expect(shop.items('pending')).toMatchObject([{ status: 'open' }]);
  shop.carryover('verify', '--', 'pytest');
  expect(shop.items('pending')).toMatchObject([{ status: 'closed' }]);
});

test('secrets in the command and its output are kept nowhere', () => {
  const shop = project();
  const token = `ghp_${randomText(36)}`;
  expect(shop.cli(['verify', '--', 'echo', token])).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('not remembered'),
  });
  expect(shop.filesHolding(token)).toEqual([]);
});

test('a program that does not exist is an error, not a result', () => {
  const shop = project();
  expect(shop.cli(['verify', '--', 'nosuch', 'test'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('nosuch was not found'),
  });
  expect(shop.items()).toEqual([]);
});

test('a mistyped program is neither recorded nor remembered, and a pass is no achievement', () => {
  const shop = project();
  shop.carryover('verify', '--', 'true');
  expect(shop.cli(['verify', '--', 'pytset'])).toMatchObject({ code: 1, stderr: expect.stringContaining('not found') });
  expect(shop.json('config', 'verify.command')).toBe('true');
  expect(shop.json('report', 'progress')).toMatchObject({ completed: [], knownIssues: [] });
});

test('a result does not vouch for a commit that lacks the changes it ran on', () => {
  const shop = project();
  const commit = shop.commit('Add the check', { 'check.js': check('1 failed', 1) }).slice(0, 7);
  expect(shop.cli(['verify', '--', 'node', 'check.js']).stdout).toContain(`at ${commit}.`);
  shop.write('check.js', check('3 passed', 0));
  expect(shop.carryover('verify')).toContain(`at ${commit} with uncommitted changes.`);
  expect(shop.briefing).toMatch(/Last test.*passed.*with uncommitted changes/);
});

test("a failure is one open item, however often it is repeated, until a session's run passes", () => {
  const shop = project();
  shop.write('../bin/pytest', '#!/bin/sh\necho "1 failed in 0.1s"\nexit 1\n');
  shop.run('chmod', ['+x', '../bin/pytest']);
  for (const _ of [1, 2]) shop.cli(['verify', '--', 'pytest']);
  expect(shop.json('report', 'progress').knownIssues).toMatchObject([{ text: expect.stringContaining('pytest') }]);
  shop
    .session({ at: new Date(Date.now() + 1000).toISOString() })
    .user('Fix the tests')
    .bash('pytest', '3 passed in 0.1s')
    .reply('Green.')
    .stop();
  expect(shop.json('report', 'progress').knownIssues).toEqual([]);
});
