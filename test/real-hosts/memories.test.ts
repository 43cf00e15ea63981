import { expect, test } from 'vitest';
import { daysAgo } from '../support/project.ts';
import { installed } from './support/install.ts';
import { stage } from './support/stage.ts';
import { openTerminal } from './support/terminal.ts';

test('in Claude Code, /memories lists and corrects with no model turn', async () => {
  const on = await stage(['claude']);
  const { shop, model } = on;
  // Together these are longer than what a hook may give the model.
  const tasks = Array.from({ length: 60 }, (_, index) => `- [ ] Task ${index}: ${'knead the dough, '.repeat(12)}\n`);
  shop.write(`.memory/sessions/${daysAgo(1)}.md`, `## Pending\n${tasks.join('')}- [ ] Order the rye\n`);
  shop.note('Deploy on Tuesdays', '--pin');
  const settings = {
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: [shop.env.ANTHROPIC_API_KEY.slice(-20)] },
    projects: { [shop.root]: { hasTrustDialogAccepted: true } },
  };
  shop.write(`${shop.env.CLAUDE_CONFIG_DIR}/.claude.json`, JSON.stringify(settings));
  const { sees, enter } = openTerminal(on, [installed('claude')]);

  await sees('Carryover:');
  await enter('/memories');
  await sees(`62 ${daysAgo(1)} Order the rye`);
  await enter(`/memories wrong 1 It's Thursdays, not $(touch ran)`);
  await sees('No longer holds: Deploy on Tuesdays');
  await enter('/memories done 62');
  await sees('Closed: Order the rye');
  expect(model.requests.filter(({ tools }) => tools.length > 0)).toEqual([]);
  expect(shop.longMemory).toMatch(/## Pinned\n.*It's Thursdays, not \$\(touch ran\)/);
  expect(shop.exists('ran')).toBe(false);
});

const START = {
  async codex({ choose, sees }) {
    await choose('Trust and continue');
    await choose('Trust all and continue', '2');
    await sees('Ask Codex');
  },
  gemini: ({ sees }) => sees('Type your message'),
};

test.each([
  ['codex', '$memories'],
  ['gemini', '/memories'],
])('in %s, %s corrects a line with no model turn', async (host, command) => {
  const on = await stage([host]);
  on.shop.note('Deploy on Tuesdays');
  const terminal = openTerminal(on, [installed(host)]);
  await START[host](terminal);
  // The space closes the list of skills, in which Enter would only complete the name.
  await terminal.enter(`${command} `);
  await terminal.sees('Deploy on Tuesdays');
  await terminal.enter(`${command} wrong 1 Deploy on Thursdays`);
  await terminal.sees('Remembered: Deploy on Thursdays');
  expect(on.model.requests.filter(({ tools }) => tools.length > 0)).toEqual([]);
  expect(on.shop.longMemory).toContain('Thursdays');
});
