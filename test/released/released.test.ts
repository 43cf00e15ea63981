import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { project } from '../support/project.ts';
import { atNextMorning, folderOf, leftBy, nextMorning, stored } from './fixture.ts';

const EVERY_PAGE = [
  'Deploy only from the release branch.',
  'Invoices are numbered per year.',
  'A basket is a cart that was saved for later.',
  'Use pnpm instead of npm',
  'Rotate the webhook signing keys.',
];

const RELEASES = {
  c99b442: {
    onPage: [
      'keep all money in whole cents',
      'rounds per line',
      'Sessions are kept in Redis',
      'Gift cards skip the tax',
    ],
    ended: /resize images|Use npm for|currency column|quokka|Timeline/,
    // Its log did not show what a person had done in long memory.
    edited: {
      'c5b64bcaa1.0322': { text: 'We decided to keep all money in whole cents, because floats drifted.' },
      'd43ea0f734.f2ad': { status: 'replaced' },
    },
    handoff: ['checkout', 'pool is too small', '--revision', '0'],
    question: ['Why do gift cards skip the tax step in src/gift.ts?', 'Gift cards skip the tax step'],
  },
  '4fca862': {
    onPage: ['over 60 euros', 'totals > 9999', 'host kestrel', 'failing test shown', 'Mailgun', 'SMS still needs'],
    ended: /through Postmark|duplicate rows|ten years|half up|quokka/,
    edited: { 'faa753d1c5.e005': { status: 'replaced' } },
    handoff: ['reminders', 'Give SMS an idempotency key'],
    question: ['Which port is the queue dashboard of the broker on?', 'port 8161'],
  },
};

describe.each(Object.entries(RELEASES))('what %s left', (release, { onPage, ended, edited, handoff, question }) => {
  const isBookkeeping = ({ section, by }) => section === 'done' && by === 'model';
  const log = JSON.parse(stored(release, 'log.json')).filter((item) => !isBookkeeping(item));

  function expectWhole(shop) {
    const logged = shop.items().filter(({ date }) => date);
    expect(logged).toMatchObject(log.map((item) => ({ ...item, ...edited[item.id] })));
    const { longMemory, briefing } = shop;
    for (const text of [...EVERY_PAGE, ...onPage])
      expect([longMemory, briefing]).toEqual(Array(2).fill(expect.stringContaining(text)));
    expect(longMemory.split('## Recent work')[0] + shop.read('.memory/facts.md')).not.toMatch(ended);
    expect(shop.carryover('handoff', 'show', handoff[0], ...handoff.slice(2))).toContain(handoff[1]);
  }

  test('opens whole, before and after init and a rebuild', () => {
    const shop = leftBy(release);
    expectWhole(shop);
    expect(shop.briefing).toContain('I prefer short commit subjects.');
    expect(shop.briefing).toContain('`npm test` passed');
    shop.carryover('init');
    shop.carryover('condense', '--rebuild');
    expectWhole(shop);
    const [backup] = shop.files('.memory/.local/backups').filter((name) => name.endsWith('2026-03-18.md'));
    expect(shop.read(`.memory/.local/backups/${backup}`)).toBe(stored(release, 'memory/sessions/2026-03-18.md'));
  });

  test('comes down whole from its sync branch into a new clone', () => {
    const shop = nextMorning(project());
    const remote = join(shop.base, 'remote.git');
    shop.git('init', '-q', '--bare', remote);
    shop.run('git', ['-C', remote, 'fast-import', '--quiet'], { input: stored(release, 'sync-branch.fast-import') });
    shop.git('remote', 'add', 'origin', remote);
    shop.carryover('sync', '--yes');
    expectWhole(shop);
  });

  test('has hook commands that brief, capture, remind and answer', () => {
    const shop = leftBy(release);
    // The first release kept its own program in the project, until `init` was run again.
    if (release === 'c99b442') shop.carryover('init', '--no-model');
    else cpSync(join(folderOf(release), 'scripts'), shop.path('.claude/hooks'), { recursive: true });
    const run = (host, event, payload) => {
      const groups = JSON.parse(stored(release, `hooks/${host}.json`)).hooks[event];
      const env = host === 'codex' ? {} : { [`${host.toUpperCase()}_PROJECT_DIR`]: shop.root };
      const options = { input: JSON.stringify(payload), ...atNextMorning(env) };
      return groups.map(({ hooks }) => shop.run('sh', ['-c', hooks[0].command], options).stdout).join('\n');
    };
    for (const host of ['claude', 'codex', 'gemini']) {
      const told = run(host, 'SessionStart', {
        hook_event_name: 'SessionStart',
        session_id: 'new',
        cwd: shop.root,
        source: 'startup',
      });
      expect(told, host).toContain('Look at the gift cards');
      // Long memory comes from a second hook, which the first release did not register.
      if (release !== 'c99b442') expect(told, host).toContain(onPage[0]);
    }
    const session = shop.session({ at: '2026-03-20T08:00:00Z' });
    const reminder = run('claude', 'UserPromptSubmit', session.payload('prompt', { prompt: question[0] }));
    expect(reminder).toContain(question[1]);
    const recall = session.payload('slash-command', { command_name: 'recall', command_args: question[0] });
    if (release === 'c99b442') expect(run('claude', 'UserPromptExpansion', recall)).toContain(question[1]);
    for (const [event, hook] of Object.entries({
      Stop: 'stop',
      PreCompact: 'pre-compact',
      SessionEnd: 'session-end',
    })) {
      run('claude', event, session.turn(`Rename the helper before ${event}`, 'Renamed it.').payload(hook));
      expect(shop.texts('done').at(-1)).toContain(`before ${event}`);
    }
  });
});
