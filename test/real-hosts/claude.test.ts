import { mkdirSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { daysAgo, eventually } from '../support/project.ts';
import { copiesIn, factsIn, factsOffThePage, fillMemory, ONCE, TWICE } from './memory.ts';
import { installed } from './support/install.ts';
import { bash, occurrences, stage } from './support/stage.ts';

const DECISION = "Let's keep prices in integer cents instead of floats, because floats drifted on long carts.";
/** It ignores a whole settings file for one event that it does not know. */
const OLD_VERSION = '2.1.76';
/** The oldest on which one hook follows a whole batch of tools. */
const BATCH_VERSION = '2.1.150';
const FACT = 'integer cents';

const skill = (name, args = '') => ({ tool: { name: 'Skill', input: { skill: name, args } } });

/** One run of the host that takes prompt after prompt. `say` returns the last request that the prompt led to. */
function converse(on) {
  const formats = ['--input-format', 'stream-json', '--output-format', 'stream-json', '--verbose'];
  const { input, output } = on.open([installed('claude'), '-p', ...formats]);
  return async (content) => {
    const results = () => occurrences(output(), '"type":"result"');
    const before = results();
    input.write(`${JSON.stringify({ type: 'user', message: { role: 'user', content } })}\n`);
    await eventually(() => results() > before);
    return on.model.requests.at(-1).text;
  };
}

test("one session's decision, failure and edit reach the next", async () => {
  const on = await stage(['claude'], { name: 'My Répo 日本語' });
  on.shop.write('Makefile', 'test:\n\t@echo "AssertionError: expected 30, got 10"; exit 1\n');
  on.model.willSay(
    { tool: { name: 'Bash', input: { command: 'make test' } } },
    { tool: { name: 'Write', input: { file_path: on.shop.path('src/cart.ts'), content: '' } } },
    'The cart has been converted.',
  );
  await on.ask('claude', DECISION, { flags: ['--allowedTools', 'Bash(make test)', 'Write'] });

  const { first } = await on.ask('claude', 'Where were we?');
  for (const fact of [FACT, 'expected 30, got 10', 'src/cart.ts']) expect(first).toContain(fact);
  expect(on.shop.texts('decided')).toEqual([expect.stringContaining(FACT)]);
  expect(on.shop.cli(['doctor']).code).toBe(0);
});

test('both parts of the briefing arrive at the start, after a compaction and by /reload-memory', async () => {
  const on = await stage(['claude']);
  fillMemory(on.shop);
  const say = converse(on);
  expect(copiesIn(await say(DECISION))).toEqual(ONCE);
  await say('Now list the files');
  on.model.willSay('<summary>They talked about a shop.</summary>');
  expect(await say('/compact')).toContain('each decision with its reason');

  const after = await say('Carry on');
  expect(after).toContain('They talked about a shop.');
  expect(after.split('\n')).not.toContain(DECISION);
  expect(after).toContain(FACT);
  expect(copiesIn(after)).toEqual(ONCE);

  on.shop.note('Ship on Tuesdays');
  const reloaded = await say('/reload-memory');
  expect(reloaded).toContain('Ship on Tuesdays');
  expect(copiesIn(reloaded)).toEqual(TWICE);
});

test.each([undefined, OLD_VERSION])('a subagent starts with long memory (%s)', async (version) => {
  const on = await stage(['claude'], { version });
  fillMemory(on.shop);
  const input = { description: 'Count', prompt: 'Count the loaves', subagent_type: 'general-purpose' };
  on.model.willSay({ tool: { name: 'Agent', input } });
  await on.ask('claude', 'Have the bakery looked at');
  const { text } = on.model.asked('Count the loaves').find((request) => !request.text.includes('bakery looked at'));
  expect(copiesIn(text)).toEqual({ long: 1, log: 0 });
});

test.each([undefined, BATCH_VERSION, OLD_VERSION])(
  'facts follow a search and a failed command (%s)',
  async (version) => {
    const on = await stage(['claude'], { version });
    factsOffThePage(on.shop);
    on.model.willSay({ tool: bash('grep -r ledger_export src') }, { tool: bash('make test') });
    const { first, last } = await on.ask('claude', 'Go on', { flags: ['--allowedTools', 'Bash'] });
    expect(factsIn(first)).toEqual([0, 0]);
    expect(factsIn(last)).toEqual([1, 1]);
  },
);

test("a subagent's search brings it the fact", async () => {
  const on = await stage(['claude']);
  factsOffThePage(on.shop);
  const input = { description: 'Look', prompt: 'Look around', run_in_background: false };
  on.model.willSay({ tool: { name: 'Agent', input } }, { tool: bash('grep -r ledger_export src') });
  const { last } = await on.ask('claude', 'Go on', { flags: ['--allowedTools', 'Bash'] });
  expect(on.model.requests.filter(({ text }) => factsIn(text)[0] === 1)).toHaveLength(1);
  expect(factsIn(last)).toEqual([0, 0]);
});

test('from a subfolder, the agent calls its memory as skills, and no permission is asked', async () => {
  const on = await stage(['claude']);
  const { shop } = on;
  shop.write('packages/api/index.ts', '');
  shop
    .session({ at: `${daysAgo(1)}T10:00:00Z` })
    .turn('Add paging to orders', 'Paging is in.')
    .stop();
  const note = `It's "sendmail", never $(touch ran)`;
  on.model.willSay(
    skill('remember', note),
    skill('recall', 'yesterday'),
    skill('memories'),
    skill('forget', 'sendmail --yes'),
  );
  expect(await on.deniedDuring('Set up the mail job', { cwd: 'packages/api' })).toEqual([]);
  const texts = on.model.requests.map(({ text }) => text);
  expect(texts[0]).toMatch(/- remember: .*Call it when/);
  expect(texts[1]).toContain('Remembered as');
  expect(occurrences(texts[2], 'Paging is in')).toBe(occurrences(texts[1], 'Paging is in') + 1);
  expect(texts[3]).toContain(`${note} (by the agent)`);
  expect(shop.items('decided')).toMatchObject([{ text: note, by: 'agent', status: 'current' }]);
});

test('the agent reads its memory with no permission prompt, and is asked before it writes', async () => {
  const on = await stage(['claude']);
  const { id } = on.shop.note('Ship on Tuesdays', '--section', 'pending');
  const run = (words) => `node .claude/hooks/carryover/cli.cjs ${words}`;
  const asking = [run('note Never ship'), run(`close ${id}`), run('search ship && node -e 0')];
  const commands = [run('search Tuesdays --json'), run(`show ${id}`), run('open'), ...asking];
  on.model.willSay(...commands.map((command) => ({ tool: bash(command) })));
  expect(await on.deniedDuring('Hello')).toEqual(asking);
  expect(on.model.requests.at(-1).text).toContain(`"id": "${id}"`);
});

test(`on ${OLD_VERSION}, the deny rules of both settings files hold, and the main job and the commands work`, async () => {
  const on = await stage(['claude'], { version: OLD_VERSION, init: false });
  const { shop } = on;
  shop.write('.claude/settings.json', JSON.stringify({ permissions: { deny: ['Bash(touch shared)'] } }));
  shop.write('.claude/settings.local.json', JSON.stringify({ permissions: { deny: ['Bash(touch personal)'] } }));
  expect(shop.carryover('init', '--no-model')).toContain(`With Claude Code ${OLD_VERSION}, /reload-memory`);
  const names = ['shared', 'personal', 'other'];
  on.model.willSay(...names.map((name) => ({ tool: bash(`touch ${name}`) })));
  await on.ask('claude', DECISION, { flags: ['--allowedTools', 'Bash'] });
  expect(names.filter((name) => shop.exists(name))).toEqual(['other']);

  const { first } = await on.ask('claude', '/remember Ship on Tuesdays');
  expect(first).toContain(FACT);
  expect(occurrences(first, 'saved the note')).toBe(1);
  on.model.willSay(skill('remember', 'The queue holds 10 jobs'));
  await on.ask('claude', 'Go on', { flags: ['--allowedTools', 'Skill'] });
  expect(shop.longMemory).toContain('The queue holds 10 jobs');
  expect(shop.json('doctor')).toMatchObject({ ok: true, warnings: [] });
});

test("Copilot CLI, which runs Claude Code's hooks, is handed nothing, and doctor says that it is not recorded", async () => {
  const on = await stage(['copilot'], { init: ['--no-model'] });
  on.shop.note('Ship on Tuesdays');
  const { first } = await on.ask('copilot', DECISION);
  expect(first).not.toContain('Tuesdays');
  expect(on.shop.texts()).toEqual(['Ship on Tuesdays']);
  expect(on.shop.files('.memory/.local/cursors')).toEqual([]);
  expect(on.shop.carryover('doctor')).toMatch(/warning: Copilot CLI .*cannot record/);
});

test.each(['.', 'packages/cart'])('started in %s, the turn is captured and each hook runs once', async (cwd) => {
  const on = await stage(['claude']);
  const { shop } = on;
  mkdirSync(shop.path(cwd), { recursive: true });
  const [node, calls] = [join(shop.env.PATH, 'node'), join(shop.base, 'calls')];
  rmSync(node);
  shop.write(node, `#!/bin/sh\necho "$1" >> '${calls}'\nexec '${process.execPath}' "$@"\n`);
  shop.run('chmod', ['+x', node]);

  await on.ask('claude', DECISION, { cwd });
  const scripts = shop.read(calls).match(/.*\.cjs$/gm);
  expect(scripts.map((path) => basename(path, '.cjs')).sort()).toEqual([
    'long-memory',
    'prompt',
    'session-end',
    'session-start',
    'stop',
  ]);
  expect(shop.texts('decided')).toEqual([expect.stringContaining(FACT)]);
  expect(shop.exists('packages/cart/.memory')).toBe(false);
  expect((await on.ask('claude', 'Where were we?', { cwd })).first).toContain(FACT);
});

test('/remember keeps quotes and $(…) as text', async () => {
  const on = await stage(['claude']);
  const note = `It's "make ship", never $(touch ran) or \`touch ran\`; $HOME stays`;
  const { first } = await on.ask('claude', `/remember ${note}`);
  expect(occurrences(first, 'saved the note')).toBe(1);
  expect(on.shop.texts()).toEqual([note]);
  expect(on.shop.exists('ran')).toBe(false);
});
