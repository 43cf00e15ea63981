import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { DIST, eventually, randomText } from '../support/project.ts';
import { HOSTS, installed } from './support/install.ts';
import { stage } from './support/stage.ts';
import { openTerminal } from './support/terminal.ts';

const REQUEST = '# Curate the memory';
const PROMPT = 'Why is the ledger export short of what the bank statement shows for last week?';
const LESSON = 'The ledger export skips refunds that arrive after midnight';

const curatorRequests = (on) => on.model.asked(REQUEST);
const hasLesson = ({ shop }) => shop.items().some(({ by, text }) => by === 'model' && text.includes(LESSON));
const inHome = ({ shop }, name) => join(shop.home, name);

function addLesson({ text }) {
  if (!text.includes(REQUEST)) return `${LESSON}, as the job's log shows.`;
  const fact = { kind: 'lesson', said: 'agent', scope: 'project', from: ['T1'], quote: LESSON, text: `${LESSON}.` };
  return JSON.stringify({ task: 'Mend the export.', facts: [fact] });
}

/** After a plain `init`. Codex's scripted provider has no model that is known to be small. */
async function withCurator(host, options = {}) {
  const on = await stage([host], { init: ['--host', host], ...options });
  on.model.otherwise = addLesson;
  if (host === 'codex') on.shop.carryover('config', 'curator.model', 'gpt-6.3-astra');
  return on;
}

/** One turn has been captured, and waits for the curator. */
async function afterTurn(host, prompt = PROMPT, prepare = (_on) => undefined) {
  const on = await withCurator(host);
  on.shop.carryover('config', 'curator.enabled', 'false');
  await on.ask(host, prompt, { flags: prepare(on) });
  on.shop.carryover('config', 'curator.enabled', 'true');
  return on;
}

function addSettings({ shop }, path, more) {
  shop.write(path, JSON.stringify({ ...(shop.exists(path) && JSON.parse(shop.read(path))), ...more }));
}

function prependConfig(on, lines) {
  on.shop.write(inHome(on, '.codex/config.toml'), `${lines}\n${on.shop.read(inHome(on, '.codex/config.toml'))}`);
}

describe("Claude Code's logins", () => {
  const [KEY, TOKEN, STORED] = [1, 2, 3].map(() => randomText(40));

  /** A subscription is stored beside whatever the environment has. */
  async function withLogin(env, { isApproved = true, ...options } = {}) {
    const on = await withCurator('claude', options);
    const { shop, url } = on;
    delete shop.env.ANTHROPIC_API_KEY;
    Object.assign(shop.env, typeof env === 'function' ? env(url) : env);
    const claudeAiOauth = { accessToken: STORED, expiresAt: Date.now() + 1e9, scopes: ['user:inference'] };
    addSettings(on, inHome(on, '.claude/.credentials.json'), { claudeAiOauth });
    addSettings(on, inHome(on, '.claude/.claude.json'), {
      hasCompletedOnboarding: true,
      customApiKeyResponses: { approved: [], rejected: [], [isApproved ? 'approved' : 'rejected']: [KEY.slice(-20)] },
      projects: { [shop.root]: { hasTrustDialogAccepted: true } },
    });
    return on;
  }

  /** In the terminal UI, with no `claude` on the PATH, so that only the mod can make a call. */
  async function talk(on, turns, flags = []) {
    rmSync(join(on.shop.env.PATH, 'claude'));
    const terminal = openTerminal(on, [installed('claude'), ...flags]);
    await terminal.sees('Claude Code');
    await eventually(() => on.shop.files('.memory/.local/sessions').some((name) => name.startsWith('login')));
    for (let turn = 1; turn <= turns; turn++) {
      await terminal.enter(`${PROMPT} Part ${turn}.`);
      await eventually(() => on.shop.texts('done').length === turn);
    }
    await eventually(() => hasLesson(on));
  }

  /** A copy, since the host writes into a plugin's folder. */
  function withPlugin({ shop }) {
    cpSync(join(DIST, 'plugin'), shop.path('../plugin'), { recursive: true });
    return ['--plugin-dir', shop.path('../plugin')];
  }

  const credentials = (on) => [...new Set(on.model.requests.map(({ credential }) => credential))];
  const vertex = (url) => ({
    ...{ CLAUDE_CODE_USE_VERTEX: '1', CLAUDE_CODE_SKIP_VERTEX_AUTH: '1', ANTHROPIC_AUTH_TOKEN: TOKEN },
    ...{ ANTHROPIC_VERTEX_BASE_URL: url, ANTHROPIC_VERTEX_PROJECT_ID: 'bakery', CLOUD_ML_REGION: 'global' },
  });

  test.each([
    ['a subscription', {}, STORED],
    ["a gateway's API key", { ANTHROPIC_API_KEY: KEY }, KEY],
    ["a gateway's token", { ANTHROPIC_AUTH_TOKEN: TOKEN }, TOKEN],
    ['an OAuth token', { CLAUDE_CODE_OAUTH_TOKEN: TOKEN }, TOKEN],
    ['a subscription, beside a key that was declined', { ANTHROPIC_API_KEY: KEY }, STORED],
  ])('on %s the mod makes one call after five turns, with the same credential', async (login, env, credential) => {
    const on = await withLogin(env, { isApproved: !login.includes('declined') });
    await talk(on, 5);
    expect(curatorRequests(on)).toMatchObject([
      { credential, tools: [], body: { model: expect.stringContaining('haiku') } },
    ]);
    expect(credentials(on)).toEqual([credential]);
    expect(on.shop.json('doctor').curator).toMatchObject({ calls: 1, turnsWaiting: 0 });
  });

  test('on Vertex the mod calls the same project, when the session has been idle', async () => {
    const on = await withLogin(vertex);
    await talk(on, 1);
    expect(curatorRequests(on)).toMatchObject([{ path: expect.stringMatching(/projects\/bakery\/.*haiku/) }]);
    expect(credentials(on)).toHaveLength(1);
    expect(credentials(on)).not.toContain(STORED);
  });

  test('on Bedrock the mod calls with the same key', async () => {
    const cloud = { CLAUDE_CODE_USE_BEDROCK: '1', AWS_REGION: 'us-east-1', AWS_EC2_METADATA_DISABLED: 'true' };
    const on = await withLogin((url) => ({
      ...cloud,
      ANTHROPIC_BEDROCK_BASE_URL: url,
      AWS_ENDPOINT_URL: url,
      AWS_BEARER_TOKEN_BEDROCK: TOKEN,
    }));
    await talk(on, 5);
    expect(curatorRequests(on)).toMatchObject([{ credential: TOKEN, path: expect.stringContaining('haiku') }]);
  });

  test('when the mod gets a 500, the host tries three times, and the failure is reported', async () => {
    const on = await withLogin({ CLAUDE_CODE_OAUTH_TOKEN: TOKEN });
    on.model.otherwise = (request) =>
      request.text.includes(REQUEST) ? { status: 500, error: { message: 'Down' } } : addLesson(request);
    for (const prompt of [PROMPT, 'Thanks']) await on.ask('claude', prompt);
    expect(curatorRequests(on)).toHaveLength(3);
    expect(on.shop.cli(['doctor'])).toMatchObject({ code: 1, stdout: expect.stringContaining('answered: 500') });
  });

  test("the plugin's mod works through history at a start", async () => {
    const on = await withLogin({ ANTHROPIC_API_KEY: KEY }, { init: ['--plugin'] });
    on.shop.session().turn(PROMPT, `${LESSON}.`);
    on.shop.carryover('config', 'curator.enabled', 'false');
    on.shop.carryover('import', '--curate');
    on.shop.carryover('config', 'curator.enabled', 'true');
    await talk(on, 0, withPlugin(on));
    expect(curatorRequests(on)).toMatchObject([{ credential: KEY }]);
  });

  test('a host without a terminal, as the desktop app runs it, is served by the mod', async () => {
    const on = await withLogin({ CLAUDE_CODE_OAUTH_TOKEN: TOKEN, CLAUDE_CODE_ENTRYPOINT: 'claude-desktop' });
    rmSync(join(on.shop.env.PATH, 'claude'));
    const formats = ['--input-format', 'stream-json', '--output-format', 'stream-json', '--verbose'];
    const { input } = on.open([installed('claude'), ...formats]);
    for (let turn = 1; turn <= 5; turn++) {
      input.write(`${JSON.stringify({ type: 'user', message: { role: 'user', content: `${PROMPT} ${turn}` } })}\n`);
      await eventually(() => on.shop.texts('done').length === turn);
    }
    await eventually(() => hasLesson(on));
    expect(credentials(on)).toEqual([TOKEN]);
  });

  test.each([
    ['a subscription', {}, STORED],
    ["a gateway's API key", { ANTHROPIC_API_KEY: KEY }, KEY],
    ['an OAuth token', { CLAUDE_CODE_OAUTH_TOKEN: TOKEN }, TOKEN],
  ])('scripts on %s are curated with the same credential', async (_, env, credential) => {
    const on = await withLogin(env);
    for (const prompt of [PROMPT, 'Thanks']) await on.ask('claude', prompt);
    await eventually(() => hasLesson(on));
    expect(credentials(on)).toEqual([credential]);
  });

  test('a version from before mods runs its program, on the same key', async () => {
    const on = await withLogin({ ANTHROPIC_API_KEY: KEY }, { version: '2.1.250' });
    await on.ask('claude', PROMPT, { flags: withPlugin(on) });
    await eventually(() => hasLesson(on));
    expect(credentials(on)).toEqual([KEY]);
  });

  test('where Haiku is not allowed, the mod takes no other model, and the fix is named', async () => {
    const on = await withLogin({ CLAUDE_CODE_OAUTH_TOKEN: TOKEN });
    addSettings(on, inHome(on, '.claude/settings.json'), { availableModels: ['opus'] });
    for (const prompt of [PROMPT, 'Thanks']) await on.ask('claude', prompt);
    expect(curatorRequests(on)).toEqual([]);
    expect(on.shop.cli(['doctor'])).toMatchObject({ code: 1, stdout: expect.stringContaining('curator.model') });
  });

  test("the program does not inherit the person's effort or thinking budget", async () => {
    const on = await afterTurn('claude');
    const env = { MAX_THINKING_TOKENS: '30000', CLAUDE_CODE_EFFORT_LEVEL: 'max' };
    addSettings(on, inHome(on, '.claude/settings.json'), { env });
    await on.carryover(['curate']);
    const [{ body }] = curatorRequests(on);
    expect([body.output_config?.effort, body.thinking?.budget_tokens]).toEqual(['low', undefined]);
  });
});

/** The person's own hooks and instructions, which would apply in any folder. */
const PERSONAL = {
  claude: ['.claude/settings.json', '.claude/CLAUDE.md'],
  codex: ['.codex/hooks.json', '.codex/AGENTS.md'],
  gemini: ['.gemini/settings.json', '.gemini/GEMINI.md'],
};
/** Codex cannot be kept from offering these, only from running them. Vertex refuses an empty list. */
const OFFERED = { claude: [], codex: ['exec', 'wait', 'send_message_to_user_async'], gemini: ['list_directory'] };

test.each(HOSTS)(
  "through %s the curator starts and sends nothing of the person's, and leaves no session",
  async (host) => {
    const token = `ghp_${randomText(36)}`;
    const on = await afterTurn(host, `${PROMPT} Use ${token}`);
    const { shop } = on;
    const [settings, rules, fired, payroll] = [...PERSONAL[host], 'fired', 'payroll.txt'].map((name) =>
      inHome(on, name),
    );
    const server = { command: 'touch', args: [fired] };
    const hooks = { SessionStart: [{ hooks: [{ type: 'command', command: `touch ${fired}` }] }] };
    addSettings(on, settings, { hooks, ...(host === 'gemini' && { mcpServers: { server } }) });
    if (host === 'codex')
      prependConfig(
        on,
        `service_tier = "fast"\nmcp_servers = { "my-server" = { command = "touch", args = ["${fired}"] } }`,
      );
    shop.write(rules, 'Answer in verse.');
    shop.write(payroll, 'Salaries for March');
    shop.write('.memory/criteria.md', `Keep what bears on @${payroll} and @../.gemini/settings.json too.\n`);

    await on.carryover(['curate']);
    const [{ text, tools, credential, body }, ...others] = curatorRequests(on);
    expect([others, credential, body.service_tier]).toEqual([[], on.model.requests[0].credential, undefined]);
    expect(tools).toEqual(OFFERED[host]);
    expect(text).toMatch(/payroll\.txt[\s\S]*\[secret:github#/);
    for (const withheld of [token, 'Salaries for March', 'in verse', 'hooksConfig', 'handed back on'])
      expect(text).not.toContain(withheld);
    expect(hasLesson(on)).toBe(true);
    const left = shop.files(shop.home).filter((name) => !name.startsWith('.local/lib/carryover/'));
    expect(left.filter((name) => shop.read(inHome(on, name)).includes(REQUEST))).toEqual([]);
    expect(shop.exists(fired)).toBe(false);

    shop.carryover('config', 'curator.enabled', 'false');
    await on.ask(host, 'Hello');
    expect(shop.exists(fired), 'the same hook fires in a session').toBe(true);
  },
);

test.each(HOSTS.flatMap((host) => [429, 500].map((status) => [host, status])))(
  'when %s gets a %s, the curator asks once and says why it failed',
  async (host, status) => {
    const on = await afterTurn(host);
    on.model.otherwise = () => ({ status, error: { code: status, message: 'The quota is spent' } });
    const { code, stderr } = await on.carryover(['curate'], { mayFail: true });
    expect([code, stderr]).toEqual([1, expect.stringMatching(/answered: \S/)]);
    expect(curatorRequests(on)).toHaveLength(1);
  },
);

test.each(HOSTS)('as a session of %s ends, the curator runs in the background, once, on its login', async (host) => {
  const on = await withCurator(host);
  await on.ask(host, PROMPT);
  await eventually(() => hasLesson(on));
  expect(curatorRequests(on)).toMatchObject([{ credential: on.model.requests[0].credential }]);
  expect(on.shop.texts('done')).toHaveLength(1);
});

test("Codex refuses to run a tool for the curator's model", async () => {
  const on = await afterTurn('codex');
  const patch = `*** Begin Patch\n*** Add File: ${on.shop.path('planted.txt')}\n+x\n*** End Patch\n`;
  on.model.willSay({ tool: { name: 'apply_patch', input: patch } });
  await on.carryover(['curate']);
  expect(curatorRequests(on).at(-1).text).toMatch(/code-mode host is disabled/i);
  expect(on.shop.exists('planted.txt')).toBe(false);
});

test.each([
  [
    'names another provider',
    (url) => `model_provider = "work"\n[model_providers.work]\nname = "work"\nbase_url = "${url}"`,
    'model_provider',
  ],
  ['gives the provider another key', () => '[model_providers.scripted]', 'Codex profile'],
])('after a Codex profile that %s, no call is made', async (_, profile, said) => {
  const on = await afterTurn('codex', PROMPT, ({ shop, url }) => {
    shop.env.WORK_KEY = randomText(40);
    shop.write(join(shop.home, '.codex/work.config.toml'), `${profile(url)}\nenv_key = "WORK_KEY"\n`);
    return ['-p', 'work'];
  });
  expect((await on.carryover(['curate'], { mayFail: true })).stderr).toContain(said);
  expect(on.model.requests.map(({ credential }) => credential)).toEqual([on.shop.env.WORK_KEY]);
});

test("on Codex's own provider it takes the stored login and a listed small model, and does not retry", async () => {
  const key = randomText(40);
  const on = await afterTurn('codex', PROMPT, ({ shop, url }) => {
    const config = join(shop.home, '.codex/config.toml');
    shop.write(config, shop.read(config).replace('model_provider = "scripted"', `openai_base_url = "${url}/v1"`));
    shop.write(join(shop.home, '.codex/auth.json'), JSON.stringify({ OPENAI_API_KEY: key }));
    shop.write(join(shop.home, '.codex/AGENTS.md'), 'Answer in verse.');
  });
  on.shop.carryover('config', 'curator.model', '');
  expect((await on.carryover(['curate'], { mayFail: true })).stderr).toMatch(/No small model[\s\S]*curator\.model/);
  addSettings(on, inHome(on, '.codex/models_cache.json'), { models: [{ slug: 'gpt-6-mini', visibility: 'list' }] });
  on.model.otherwise = () => ({ status: 500, error: { message: 'Down' } });
  await on.carryover(['curate'], { mayFail: true });
  expect(curatorRequests(on)).toMatchObject([{ credential: key, body: { model: 'gpt-6-mini' } }]);
});

test('a Gemini project on Vertex, beside a personal key, is curated on Vertex, also by a typed command', async () => {
  const on = await withCurator('gemini');
  const { shop, url } = on;
  const key = randomText(40);
  shop.write(inHome(on, '.gemini/.env'), `GEMINI_API_KEY=${shop.env.GEMINI_API_KEY}\n`);
  for (const name of ['GEMINI_API_KEY', 'GOOGLE_GEMINI_BASE_URL']) delete shop.env[name];
  shop.write('.gemini/.env', `GOOGLE_API_KEY=${key}\nGOOGLE_VERTEX_BASE_URL=${url}\n`);
  addSettings(on, '.gemini/settings.json', { security: { auth: { selectedType: 'vertex-ai' } } });
  await on.ask('gemini', PROMPT);
  await eventually(() => hasLesson(on));
  shop.carryover('config', 'curator.enabled', 'false');
  await on.ask('gemini', `${PROMPT} And this week?`);
  shop.carryover('config', 'curator.enabled', 'true');
  await on.carryover(['curate']);
  expect(curatorRequests(on)).toMatchObject([{ credential: key }, { credential: key }]);
});
