// c99b442/ was written by that commit, and must open whole in every later release. Never regenerate or edit it.
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { REPOSITORY } from '../../sandbox/scratch.ts';
import { project } from '../support/project.ts';

const FIXTURE = join(REPOSITORY, 'test/released/c99b442');
const stored = (name) => readFileSync(join(FIXTURE, name), 'utf8');
const LOG = JSON.parse(stored('log.json'));
const REWORDED = 'We decided to keep all money in whole cents, because floats drifted.';

function nextMorning(shop) {
  shop.env.NODE_OPTIONS = `--import ${join(REPOSITORY, 'sandbox/clock.mjs')}`;
  shop.env.SAMPLE_TIME = '2026-03-20T09:00:00Z';
  return shop;
}

/** The project as the release left it, after `init` of this version. */
function upgraded() {
  const shop = nextMorning(project({ init: false }));
  for (const name of shop.files(join(FIXTURE, 'memory'))) {
    const text = stored(`memory/${name}`).replaceAll('{BASE}', shop.base);
    shop.write(`.memory/${name.replace(/^(?=gitignore|local\/)/, '.')}`, text);
  }
  cpSync(join(FIXTURE, 'personal'), join(shop.home, '.local/share/carryover/memory'), { recursive: true });
  shop.carryover('init');
  return shop;
}

function expectWhole(shop) {
  const wording = (item) => (item.text.includes('integer cents') && item.section === 'decided' ? REWORDED : item.text);
  expect(shop.items()).toMatchObject(LOG.map((item) => ({ ...item, text: wording(item) })));
  for (const text of [
    REWORDED,
    'Deploy only from the release branch.',
    'Invoices are numbered per year.',
    'A basket is a cart that was saved for later.',
    'The tax service rounds per line.',
    'Sessions are kept in Redis',
    'Gift cards skip the tax step',
    'Use pnpm instead of npm',
    'Rotate the webhook signing keys.',
  ]) {
    expect(shop.longMemory).toContain(text);
    expect(shop.briefing).toContain(text);
  }
  expect(shop.longMemory).not.toMatch(/resize images|Use npm for|currency column|quokka/);
  expect(shop.json('handoff', 'list')).toMatchObject([{ topic: 'checkout', revisions: [expect.anything()] }]);
  expect(shop.carryover('handoff', 'show', 'checkout', '--revision', '0')).toContain('pool is too small');
}

test('its store opens whole, also after a rebuild', () => {
  const shop = upgraded();
  expectWhole(shop);
  expect(shop.briefing).toContain('I prefer short commit subjects.');
  expect(shop.briefing).toContain('`npm test` passed');
  shop.carryover('condense', '--rebuild');
  expectWhole(shop);
  for (const day of ['2026-03-16', '2026-03-18']) {
    expect(shop.read(`.memory/sessions/${day}.md`)).toBe(stored(`memory/sessions/${day}.md`));
  }
});

test('its sync branch comes down whole into a new clone', () => {
  const shop = nextMorning(project());
  const remote = join(shop.base, 'remote.git');
  shop.git('init', '-q', '--bare', remote);
  shop.run('git', ['-C', remote, 'fast-import', '--quiet'], { input: stored('sync-branch.fast-import') });
  shop.git('remote', 'add', 'origin', remote);
  shop.carryover('sync', '--yes');
  expectWhole(shop);
});

test.each([
  ['claude', { CLAUDE_PROJECT_DIR: '.' }],
  ['codex', {}],
  ['gemini', { GEMINI_PROJECT_DIR: '.' }],
])('the start hook that it registered for %s gives long memory and recent work', (host, env) => {
  const shop = upgraded();
  const { command } = JSON.parse(stored(`hooks/${host}.json`)).hooks.SessionStart[0].hooks[0];
  const input = JSON.stringify({ session_id: 'new', cwd: shop.root, source: 'startup' });
  const { additionalContext } = JSON.parse(shop.run('sh', ['-c', command], { input, env }).stdout).hookSpecificOutput;
  expect(additionalContext).toContain(REWORDED);
  expect(additionalContext).toContain('Look at the gift cards');
});

test('its other hook commands capture, remind and answer', () => {
  const shop = upgraded();
  const { hooks } = JSON.parse(stored('hooks/claude.json'));
  const session = shop.session({ at: '2026-03-20T08:00:00Z' });
  const run = (event, hook, fields = {}) => {
    const options = { input: JSON.stringify(session.payload(hook, fields)), env: { CLAUDE_PROJECT_DIR: shop.root } };
    return shop.run('sh', ['-c', hooks[event][0].hooks[0].command], options).stdout;
  };
  const prompt = 'Why do gift cards skip the tax step in src/gift.ts?';
  expect(run('UserPromptSubmit', 'prompt', { prompt })).toContain('Gift cards skip the tax step');
  const recall = { command_name: 'recall', command_args: 'Redis' };
  expect(run('UserPromptExpansion', 'slash-command', recall)).toContain('share no disk');
  for (const [event, hook] of [
    ['Stop', 'stop'],
    ['PreCompact', 'pre-compact'],
    ['SessionEnd', 'session-end'],
  ]) {
    session.turn(`Rename the helper before ${event}`, 'Renamed it.');
    run(event, hook);
    expect(shop.texts('done').at(-1)).toContain(`before ${event}`);
  }
});
