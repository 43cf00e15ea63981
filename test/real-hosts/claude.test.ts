import { mkdirSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { eventually } from '../support/project.ts';
import { installed } from './support/install.ts';
import { occurrences, stage } from './support/stage.ts';

const DECISION = "Let's keep prices in integer cents instead of floats, because floats drifted on long carts.";
const FACT = 'integer cents';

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

test('a decision returns after a compaction, within one run', async () => {
  const on = await stage(['claude']);
  const say = converse(on);
  await say(DECISION);
  await say('Now list the files');
  on.model.willSay('<summary>They talked about a shop.</summary>');
  expect(await say('/compact')).toContain('each decision with its reason');

  const after = await say('Carry on');
  expect(after).toContain('They talked about a shop.');
  expect(after.split('\n')).not.toContain(DECISION);
  expect(after).toContain(FACT);
});

test('/reload-memory brings what another session has decided since', async () => {
  const on = await stage(['claude']);
  const say = converse(on);
  await say('Hello');
  await on.ask('claude', DECISION);
  expect(await say('Hello again')).not.toContain(FACT);
  expect(await say('/reload-memory')).toContain(FACT);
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
  expect(scripts.map((path) => basename(path, '.cjs'))).toEqual(['session-start', 'prompt', 'stop', 'session-end']);
  expect(shop.texts('decided')).toEqual([expect.stringContaining(FACT)]);
  expect(shop.exists('packages/cart/.memory')).toBe(false);
  expect((await on.ask('claude', 'Where were we?', { cwd })).first).toContain(FACT);
});

test('/remember keeps quotes and $(…) as text', async () => {
  const on = await stage(['claude']);
  const note = `It's "make ship", never $(touch ran) or \`touch ran\`; $HOME stays`;
  const { first } = await on.ask('claude', `/remember ${note}`);
  expect(first).toContain('saved the note');
  expect(on.shop.texts()).toEqual([note]);
  expect(on.shop.exists('ran')).toBe(false);
});
