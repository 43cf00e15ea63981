import { join } from 'node:path';
import { expect, test } from 'vitest';
import { eventually, randomText } from '../support/project.ts';
import { HOSTS } from './support/install.ts';
import { stage } from './support/stage.ts';

const REQUEST = '# Curate the memory';
const CLAIM = 'The ledger export skips refunds that arrive after midnight';
const LESSON = `${CLAIM} (agent).`;

/** Hooks of the person's own, which would fire in any folder. */
const PERSONAL_HOOKS = { claude: '.claude/settings.json', codex: '.codex/hooks.json', gemini: '.gemini/settings.json' };
/** Claude Code takes its reply through a tool. Codex cannot be kept from offering these, only from running them. */
const OFFERED = { claude: ['StructuredOutput'], codex: ['exec', 'wait', 'send_message_to_user_async'], gemini: [] };

const curatorRequests = (on) => on.model.asked(REQUEST);

function addLesson({ text, tools }) {
  if (!text.includes(REQUEST)) return 'The export skips refunds that arrive after midnight, in the ledger.';
  const fact = { kind: 'lesson', said: 'agent', scope: 'project', from: ['T1'], text: CLAIM, when: ['short'] };
  const reply = { task: '', state: '', facts: [{ ...fact, repeats: [], replaces: [] }], ended: [], done: [] };
  return tools.includes('StructuredOutput')
    ? { tool: { name: 'StructuredOutput', input: reply } }
    : JSON.stringify(reply);
}

/** One turn has been captured, and waits for the curator. */
async function afterTurn(host, prompt = 'Why is the ledger export short?') {
  const on = await stage([host]);
  on.model.otherwise = addLesson;
  await on.ask(host, prompt);
  on.shop.carryover('config', 'curator.enabled', 'true');
  on.shop.carryover('config', 'curator.useApiKey', 'true');
  return on;
}

test.each(HOSTS)(
  'through %s the curator fires no hook, gets no tool, sends no secret and leaves no session',
  async (host) => {
    const token = `ghp_${randomText(36)}`;
    const on = await afterTurn(host, `Why is the ledger export short? Use ${token}`);
    const { shop } = on;
    const [settings, fired, payroll] = [PERSONAL_HOOKS[host], 'fired', 'payroll.txt'].map((name) =>
      join(shop.home, name),
    );
    const hooks = { SessionStart: [{ hooks: [{ type: 'command', command: `touch ${fired}` }] }] };
    shop.write(settings, JSON.stringify({ ...(shop.exists(settings) && JSON.parse(shop.read(settings))), hooks }));
    shop.write(payroll, 'Salaries for March');
    shop.write('.memory/criteria.md', `Keep what bears on @${payroll} and @.gemini/settings.json too.\n`);

    await on.carryover(['curate']);
    const [{ text, tools }, ...others] = curatorRequests(on);
    expect(others).toEqual([]);
    expect(tools).toEqual(OFFERED[host]);
    expect(text).toContain('[secret:github#');
    expect(text).toContain('payroll.txt');
    for (const withheld of [token, 'Salaries for March', 'hooksConfig', 'handed back on'])
      expect(text).not.toContain(withheld);
    expect(shop.items().filter(({ by }) => by === 'model')).toMatchObject([{ text: LESSON }]);
    const left = shop.files(shop.home).filter((name) => !name.startsWith('.local/lib/carryover/'));
    expect(left.filter((name) => shop.read(join(shop.home, name)).includes(REQUEST))).toEqual([]);
    expect(shop.exists(fired)).toBe(false);

    shop.carryover('config', 'curator.enabled', 'false');
    await on.ask(host, 'Hello');
    expect(shop.exists(fired), 'the same hook fires in a session').toBe(true);
  },
);

test.each(HOSTS)('when the quota of %s is spent, the curator asks once and says why it failed', async (host) => {
  const on = await afterTurn(host);
  on.model.otherwise = () => ({ status: 429, error: { code: 429, message: 'The quota is spent' } });
  const { code, stderr } = await on.carryover(['curate'], { mayFail: true });
  expect(code).toBe(1);
  expect(stderr).toMatch(/answered.*(?:429|quota is spent)/);
  expect(curatorRequests(on)).toHaveLength(1);
});

test("Codex refuses to run a tool for the curator's model", async () => {
  const on = await afterTurn('codex');
  const patch = `*** Begin Patch\n*** Add File: ${on.shop.path('planted.txt')}\n+x\n*** End Patch\n`;
  on.model.willSay({ tool: { name: 'apply_patch', input: patch } });
  await on.carryover(['curate']);
  expect(curatorRequests(on).at(-1).text).toMatch(/code-mode host is disabled/i);
  expect(on.shop.exists('planted.txt')).toBe(false);
});

test.each(HOSTS)('as a session of %s ends, the curator runs in the background, once', async (host) => {
  const on = await stage([host], { init: ['--host', host] });
  on.shop.carryover('config', 'curator.useApiKey', 'true');
  on.model.otherwise = addLesson;
  await on.ask(host, 'Why is the ledger export short?');
  await eventually(() => on.shop.texts('encountered').includes(LESSON));
  expect(curatorRequests(on)).toHaveLength(1);
  expect(on.shop.texts('done')).toHaveLength(1);
});
