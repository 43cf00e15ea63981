// A scratch project with the real hosts on its PATH, all pointed at one scripted model.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { DIST, project } from '../../support/project.ts';
import { installed } from './install.ts';
import { ScriptedModel } from './model.ts';
import { listenInIsolation } from './network.ts';

const KEY = 'scripted-model-needs-no-key';

const codexConfig = (url) => `
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
otel.metrics_exporter = "none"
features = { daemon_auto_start = false, daemon_updates = false, plugins = false, apps = false }
[model_providers.scripted]
name = "scripted"
base_url = "${url}/v1"
env_key = "SCRIPTED_KEY"
wire_api = "responses"
`;

const GEMINI_SETTINGS = {
  security: { auth: { selectedType: 'gemini-api-key' } },
  model: { name: 'gemini-2.5-pro' },
  telemetry: { enabled: false },
  privacy: { usageStatisticsEnabled: false },
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
};

const CONFIGURE = {
  claude(shop, url) {
    Object.assign(shop.env, {
      CLAUDE_CONFIG_DIR: join(shop.home, '.claude'),
      CLAUDE_CODE_TMPDIR: shop.env.TMPDIR,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: KEY,
    });
  },
  codex(shop, url) {
    shop.env.SCRIPTED_KEY = KEY;
    shop.write(join(shop.home, '.codex/config.toml'), codexConfig(url));
  },
  gemini(shop, url) {
    Object.assign(shop.env, { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: KEY, GEMINI_CLI_TRUST_WORKSPACE: 'true' });
    shop.write(join(shop.home, '.gemini/settings.json'), JSON.stringify(GEMINI_SETTINGS));
  },
  copilot(shop, url) {
    Object.assign(shop.env, {
      COPILOT_OFFLINE: 'true',
      COPILOT_AUTO_UPDATE: 'false',
      COPILOT_ALLOW_ALL: 'true',
      COPILOT_PROVIDER_TYPE: 'anthropic',
      COPILOT_PROVIDER_BASE_URL: url,
      COPILOT_PROVIDER_API_KEY: KEY,
      COPILOT_MODEL: 'scripted',
    });
  },
};

/** The arguments for one prompt, with no terminal. */
const HEADLESS = {
  claude: (prompt, flags) => ['-p', prompt, ...flags],
  codex: (prompt, flags) => ['exec', '--trust', '--dangerously-bypass-hook-trust', ...flags, prompt],
  gemini: (prompt, flags) => ['-p', prompt, ...flags],
  copilot: (prompt, flags) => ['-p', prompt, ...flags],
};

class Stage {
  constructor(shop, model, enter, url) {
    Object.assign(this, { shop, model, enter, url });
  }

  /** Runs a program where it can reach the model. Throws if it fails, unless `mayFail`. */
  async run(command, { mayFail = false, ...options } = {}) {
    const [program, ...args] = [...this.enter, ...command];
    const running = this.shop.start(program, args, options);
    onTestFinished(running.kill);
    const result = await running;
    if (result.code !== 0 && !mayFail) throw new Error(`${command.join(' ')}: ${result.stderr}${result.stdout}`);
    return result;
  }

  carryover(args, options?) {
    return this.run([process.execPath, join(DIST, 'cli.cjs'), ...args], options);
  }

  /** One session of one prompt. Returns what the host printed, and the agent's first and last requests. */
  async ask(host, prompt, { flags = [], ...options } = {}) {
    const before = this.model.requests.length;
    const result = await this.run([join(this.shop.env.PATH, host), ...HEADLESS[host](prompt, flags)], options);
    const requests = this.model.requests.slice(before).filter(({ tools }) => tools.length > 0);
    return { ...result, first: requests[0].text, last: requests.at(-1).text };
  }

  /** With no terminal to ask on, Claude Code denies whatever would have needed a prompt, and lists it. */
  async deniedDuring(prompt, { flags = [], cwd = '.' } = {}) {
    const asking = ['--permission-mode', 'default', '--output-format', 'json', ...flags];
    const { stdout } = await this.ask('claude', prompt, { flags: asking, cwd });
    return JSON.parse(stdout).permission_denials.map(({ tool_input }) => tool_input.command.split('\n')[0]);
  }

  /** Starts a program that the test goes on talking to. `output()` is all that it has printed. */
  open(command, env = {}) {
    const [program, ...args] = [...this.enter, ...command];
    const child = spawn(program, args, { cwd: this.shop.root, env: { ...this.shop.env, ...env } });
    const closed = once(child, 'close');
    let output = '';
    for (const printed of [child.stdout, child.stderr]) {
      printed.setEncoding('utf8').on('data', (text) => {
        output += text;
      });
    }
    onTestFinished(async () => {
      child.kill();
      await closed;
    });
    return { input: child.stdin, output: () => output, closed };
  }
}

/** `init` holds that command's flags, or false for a project that is not set up. `version` is for one host. */
export async function stage(
  hosts,
  { init = ['--no-model', '--host', hosts.join()], version = undefined, ...options } = {},
) {
  const shop = project({ ...options, init: false });
  const model = new ScriptedModel();
  const { port, enter, close } = await listenInIsolation(model.server);
  onTestFinished(close);
  // Codex will not work with its home inside the folder for temporary files.
  shop.env.TMPDIR = join(shop.base, 'tmp');
  shop.env.SHELL = join(shop.env.PATH, 'bash');
  mkdirSync(shop.env.TMPDIR);
  // A login shell would otherwise bring the machine's own programs within reach.
  shop.write(join(shop.home, '.profile'), `export PATH='${shop.env.PATH}'\n`);
  for (const host of hosts) {
    symlinkSync(installed(host, version), join(shop.env.PATH, host));
    CONFIGURE[host](shop, `http://127.0.0.1:${port}`);
  }
  if (init) shop.carryover('init', ...init);
  return new Stage(shop, model, enter, `http://127.0.0.1:${port}`);
}

export const bash = (command) => ({ name: 'Bash', input: { command } });

export const occurrences = (text, part) => text.split(part).length - 1;
