import { mkdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { eventually } from '../support/project.ts';
import { copiesIn, factsIn, factsOffThePage, fillMemory, ONCE, TWICE } from './memory.ts';
import { installed } from './support/install.ts';
import { stage } from './support/stage.ts';
import { openTerminal } from './support/terminal.ts';

const DECISION = "Let's keep prices in integer cents instead of floats, because floats drifted.";
/** The host's own sandbox needs privileges that a test machine may not give. */
const UNSANDBOXED = ['-s', 'danger-full-access'];

test('from a subfolder, a failure, an edit and the reply are captured', async () => {
  const on = await stage(['codex'], { name: 'My Répo 日本語' });
  on.shop.write('cart/Makefile', 'test:\n\t@echo "AssertionError: expected 30, got 10"; exit 1\n');
  on.model.willSay(
    { text: 'Running the tests.', tool: { name: 'exec_command', input: { cmd: 'make test' } } },
    { tool: { name: 'apply_patch', input: '*** Begin Patch\n*** Add File: total.ts\n+export {};\n*** End Patch\n' } },
    'The total now multiplies by quantity.',
  );
  const { stderr } = await on.ask('codex', 'Fix the cart total', { cwd: 'cart', flags: UNSANDBOXED });
  expect(stderr).not.toMatch(/hook.*(?:failed|clamp)/i);
  expect(on.shop.items('done')).toMatchObject([
    { text: expect.stringMatching(/^Fix the cart total.*multiplies/), body: expect.stringMatching(/cart\/total\.ts/) },
  ]);
  expect(on.shop.texts('encountered')).toEqual([expect.stringMatching(/make test.*expected 30, got 10/)]);
});

test('both parts of the briefing arrive at the start, after a compaction in mid-turn and by $reload-memory', async () => {
  const on = await stage(['codex']);
  fillMemory(on.shop);
  on.model.otherwise = () => 'They talked about a shop.';
  on.model.willSay({ tool: { name: 'exec_command', input: { cmd: 'ls' } }, tokens: 260_000 });
  const { first, last } = await on.ask('codex', 'List the files of the shop', { flags: UNSANDBOXED });
  expect(last).toContain('They talked about a shop.');
  expect([first, last].map(copiesIn)).toEqual([ONCE, ONCE]);
  expect(on.shop.texts('done').filter((text) => text.startsWith('List'))).toHaveLength(1);
  expect(copiesIn((await on.ask('codex', '$reload-memory')).first)).toEqual(TWICE);
});

test('a full briefing of wide characters arrives whole', async () => {
  const on = await stage(['codex']);
  const words = (seed) => Array.from({ length: 150 }, (_, at) => String.fromCodePoint(0x4e00 + seed * 150 + at));
  const notes = Array.from({ length: 30 }, (_, seed) => `- ${words(seed).join('')}\n`).join('');
  on.shop.write('.memory/long_memory.md', `## Decided\n${notes}`);
  const { first } = await on.ask('codex', 'Hello');
  expect(Buffer.byteLength(first.match(/\p{Script=Han}/gu).join(''))).toBeGreaterThan(8000);
  expect(first).not.toMatch(/\d+ \w+ truncated/);
});

test('$remember keeps its text', async () => {
  const on = await stage(['codex']);
  mkdirSync(on.shop.path('cart'));
  const note = `It's "make ship", never $(touch ran)`;
  const { first } = await on.ask('codex', `$remember ${note}`, { cwd: 'cart' });
  expect(first).toContain('Confirm in one line');
  expect(first).toContain('saved the note');
  expect(on.shop.texts()).toEqual([note]);
});

test('after the trust steps that init names, the terminal UI captures, and briefs again after /clear', async () => {
  const on = await stage(['codex']);
  const { sees, enter, choose } = openTerminal(on, [installed('codex')]);
  await choose('Trust and continue');
  await choose('Trust all and continue', '2');
  await eventually(() => on.shop.read(`${on.shop.home}/.codex/config.toml`).includes('trusted_hash'));
  await sees('Ask Codex');
  await enter(DECISION);
  await eventually(() => on.shop.texts('decided').length === 1);

  await enter('/clear');
  await sees('OpenAI Codex');
  await enter('Describe the van');
  await eventually(() => on.shop.texts('done').length === 2);
  const { text } = on.model.asked('Describe the van').find(({ tools }) => tools.length > 0);
  expect(text.split('\n')).not.toContain(DECISION);
  expect(text).toContain('integer cents');
});

test('facts follow a search and a failed command, and the agent keeps a note with echo', async () => {
  const on = await stage(['codex']);
  factsOffThePage(on.shop);
  const commands = ['grep -r ledger_export src', 'make test', `echo "/remember It's sendmail"`];
  on.model.willSay(...commands.map((cmd) => ({ tool: { name: 'exec_command', input: { cmd } } })));
  const { first, last } = await on.ask('codex', 'Go on', { flags: UNSANDBOXED });
  expect([first, last].map(factsIn)).toEqual([
    [0, 0],
    [1, 1],
  ]);
  expect(last).toContain('Remembered as');
  expect(on.shop.items('decided')).toMatchObject([{ text: "It's sendmail", by: 'agent' }]);
});
