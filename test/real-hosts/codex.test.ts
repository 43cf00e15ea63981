import { mkdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { eventually } from '../support/project.ts';
import { installed } from './support/install.ts';
import { occurrences, stage } from './support/stage.ts';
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
  expect(on.shop.texts('done')).toEqual([expect.stringMatching(/^Fix the cart total.*multiplies.*cart\/total\.ts/)]);
  expect(on.shop.texts('encountered')).toEqual([expect.stringMatching(/make test.*expected 30, got 10/)]);
});

test('the briefing returns after a compaction in mid-turn', async () => {
  const on = await stage(['codex']);
  on.shop.note(DECISION);
  on.model.otherwise = () => 'They talked about a shop.';
  on.model.willSay({ tool: { name: 'exec_command', input: { cmd: 'ls' } }, tokens: 260_000 });
  const { last } = await on.ask('codex', 'List the files of the shop', { flags: UNSANDBOXED });
  expect(last).toContain('They talked about a shop.');
  expect(occurrences(last, 'integer cents')).toBe(1);
  expect(on.shop.texts('done')).toHaveLength(1);
});

test('a full briefing of wide characters arrives whole', async () => {
  const on = await stage(['codex']);
  const words = (seed) => Array.from({ length: 150 }, (_, at) => String.fromCodePoint(0x4e00 + seed * 150 + at));
  for (let seed = 0; seed < 30; seed++) on.shop.note(words(seed).join(''));
  const { first } = await on.ask('codex', 'Hello');
  const [briefing] = /<carryover-memory>[\s\S]*<\/carryover-memory>/.exec(first);
  expect(Buffer.byteLength(briefing)).toBeGreaterThan(8000);
  expect(briefing).not.toContain('truncated');
});

test('$remember keeps its text, and $reload-memory hands it back', async () => {
  const on = await stage(['codex']);
  mkdirSync(on.shop.path('cart'));
  const note = `It's "make ship", never $(touch ran)`;
  const { first } = await on.ask('codex', `$remember ${note}`, { cwd: 'cart' });
  expect(first).toContain('Confirm in one line');
  expect(first).toContain('saved the note');
  expect(on.shop.texts()).toEqual([note]);
  expect(occurrences((await on.ask('codex', '$reload-memory')).first, note)).toBe(2);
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
