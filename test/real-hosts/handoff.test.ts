import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DIST } from '../support/project.ts';
import { bash, occurrences, stage } from './support/stage.ts';

const DOCUMENT = `---
description: The cart total ignores quantity
---
## Diagnosis
\`total()\` sums prices and never multiplies: it's 10 where "30" is expected, and $(touch ran) is only text.
## Root causes
1. README.md:1
## Wrong turns
- Blamed rounding; the error is a whole multiple.
## Plan
1. Multiply by quantity, then run \`make test && echo $?\` | tail.
## Landmines
- Discounts read { "total": 10 } too.`;

/** An agent that does as it is told: it takes the command from the request, and fills the document in. */
const saveAsTold = (toolCall) => (request) => {
  const [, command, delimiter] = /^(.* handoff save .*<<'(\w+)')$/m.exec(request.text.replaceAll('&lt;', '<'));
  return { tool: toolCall(`${command}\n${DOCUMENT}\n${delimiter}`) };
};

function expectSaved(shop) {
  expect(shop.read('.memory/handoffs/handoff-cart-total.md')).toContain('$(touch ran) is only text');
  expect(shop.exists('ran')).toBe(false);
}

test.each([
  ['at the root', '.'],
  ['in a subfolder', 'packages/cart'],
  ['in a linked worktree', '../fix'],
])('/handoff %s has the agent save one, with no permission prompt', async (_, cwd) => {
  const on = await stage(['claude']);
  on.shop.commit('Set Carryover up');
  on.shop.git('worktree', 'add', '-q', '../fix');
  mkdirSync(on.shop.path(cwd), { recursive: true });
  on.model.willSay(saveAsTold(bash), { tool: bash('node -e 0') });
  expect(await on.deniedDuring('/handoff cart total', { cwd })).toEqual(['node -e 0']);
  expectSaved(on.shop);
  expect(occurrences(on.model.requests.at(-1).text, '</carryover-handoff>')).toBe(1);
  expect((await on.ask('claude', 'Where were we?')).first).toContain('handoff-cart-total.md');
});

test("the plugin's /carryover:handoff needs no permission prompt either", async () => {
  const on = await stage(['claude'], { init: ['--no-model', '--plugin'] });
  on.model.willSay(saveAsTold(bash));
  const flags = ['--plugin-dir', join(DIST, 'plugin')];
  expect(await on.deniedDuring('/carryover:handoff cart total', { flags })).toEqual([]);
  expectSaved(on.shop);
});

test.each([
  ['codex', '$handoff', ['-s', 'danger-full-access'], (cmd) => ({ name: 'exec_command', input: { cmd } })],
  ['gemini', '/handoff', ['--yolo'], (command) => ({ name: 'run_shell_command', input: { command } })],
])('in %s, %s has the agent save one', async (host, command, flags, toolCall) => {
  const on = await stage([host]);
  on.model.willSay(saveAsTold(toolCall));
  await on.ask(host, `${command} cart total`, { flags });
  expectSaved(on.shop);
});
