import { expect, test, vi } from 'vitest';
import { daysAgo } from '../support/project.ts';
import { installed } from './support/install.ts';
import { stage } from './support/stage.ts';
import { openTerminal } from './support/terminal.ts';

function openClaude(on) {
  const { shop } = on;
  const settings = {
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: [shop.env.ANTHROPIC_API_KEY.slice(-20)] },
    projects: { [shop.root]: { hasTrustDialogAccepted: true } },
  };
  shop.write(`${shop.env.CLAUDE_CONFIG_DIR}/.claude.json`, JSON.stringify(settings));
  return openTerminal(on, [installed('claude')]);
}

test('in Claude Code, /memories lists and corrects with no model turn, and looks like no error', async () => {
  const on = await stage(['claude']);
  const { shop, model } = on;
  // Together these are longer than what a hook may give the model.
  const tasks = Array.from({ length: 60 }, (_, index) => `- [ ] Task ${index}: ${'knead the dough, '.repeat(12)}\n`);
  shop.write(`.memory/sessions/${daysAgo(1)}.md`, `## Pending\n${tasks.join('')}- [ ] Order the rye\n`);
  shop.note('Deploy on Tuesdays', '--pin');
  const opened = vi.spyOn(on, 'open');
  const { sees, enter } = openClaude(on);

  await sees('Carryover:');
  await enter('/memories');
  await sees(`62 ${daysAgo(1)} Order the rye`);
  await enter(`/memories wrong 1 It's Thursdays, not $(touch ran)`);
  await sees('No longer holds: Deploy on Tuesdays');
  await enter('/memories done 62');
  await sees('Closed: Order the rye');
  expect(opened.mock.results[0].value.output()).not.toMatch(/blocked|Original prompt/);
  expect(model.requests.filter(({ tools }) => tools.length > 0)).toEqual([]);
  expect(shop.longMemory).toMatch(/## Pinned\n.*It's Thursdays, not \$\(touch ran\)/);
  expect(shop.exists('ran')).toBe(false);
});

test("in Claude Code, the agent corrects a person's line when told to, unprompted, and the person is shown it", async () => {
  const on = await stage(['claude']);
  on.shop.note('Release with make ship');
  const calls = ['', 'wrong 1 Release by pushing a tag'];
  on.model.willSay(...calls.map((args) => ({ tool: { name: 'Skill', input: { skill: 'memories', args } } })));
  const { sees, enter } = openClaude(on);
  await sees('Carryover:');
  await enter("That's out of date, make ship is gone");
  await sees('the agent remembered “Release by pushing a tag” in place of “Release with make ship”');
  expect(on.shop.longMemory).toMatch(/^- \S+ Release by pushing a tag/m);
  expect(on.shop.longMemory).not.toContain('Release with make ship');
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
