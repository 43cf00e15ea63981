// One question to each host's model, for the curator: a cheap model, no retries, no hooks, no tool that can act, none of
// the person's set-up, and no session left behind.
import { existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { parse as parseJsonc } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { type Folder, pathsIn, readText } from '#system';
import { asFields, asList, asNumber, asText, type Fields, ifPossible, Problem, parseJson, parseJsonLines } from '#text';
import { claudeHome, codexHome, geminiHome } from './files.ts';
import { withoutMentions } from './gemini/host.ts';
import { geminiVariables, readFields } from './routing.ts';

/** An empty `model` is the host's cheapest. `scratch` is a temporary folder, which holds `system` as INSTRUCTIONS. */
type Question = { system: string; prompt: string; model: string; root: string; scratch: Folder };
export type Answer = { reply: string; cost?: number };
/** Without `args`, `program` is a line for the shell. `read` throws if the output reports an error. */
export type ModelCall = { program: string; args?: string[]; input: string; env: Fields; read(stdout: string): Answer };

export const INSTRUCTIONS = 'instructions.md';
export const CLAUDE_MODEL = 'haiku';
const MODEL_FIX = 'Name a cheap model that your login has with `carryover config curator.model`.';

/** No request would have fared better, so the turns are not to blame. */
export class ModelUnavailable extends Problem {}

export function hostError(title: string, said: unknown): Problem {
  // These two statuses are about the request itself.
  const Kind = /\b(?:400|413)\b/.test(String(said)) ? Problem : ModelUnavailable;
  return new Kind(`${title} answered: ${said}`, `Check that you are logged in and within your quota. ${MODEL_FIX}`);
}

const POLICY_FOLDERS = ['/etc/claude-code', '/Library/Application Support/ClaudeCode', 'C:/Program Files/ClaudeCode'];

function claude({ system, prompt, model }: Question): ModelCall {
  const own = ['settings.json', 'remote-settings.json'].map((name) => join(claudeHome(), name));
  const files = [...own, ...POLICY_FOLDERS.map((folder) => join(folder, 'managed-settings.json'))].map(readFields);
  // The host would silently take an allowed model instead, whatever it costs.
  if (!model && files.some(({ availableModels = CLAUDE_MODEL }) => !String(availableModels).includes(CLAUDE_MODEL)))
    throw new ModelUnavailable("Claude Code's `availableModels` leaves Haiku out.", MODEL_FIX);
  // Also given as settings, since the person's would win. With attachments, an `@path` in a turn would send that file.
  const limits = { CLAUDE_CODE_MAX_RETRIES: '0', CLAUDE_CODE_EFFORT_LEVEL: 'low', MAX_THINKING_TOKENS: '0' };
  const env = { ...limits, CLAUDE_CODE_DISABLE_ATTACHMENTS: '1' };
  // Not `--bare`, which breaks subscription logins, nor `--json-schema`, which asks again for each fault in a reply.
  const args = [
    ...['-p', '--model', model || CLAUDE_MODEL, '--safe-mode', '--tools', '', '--strict-mcp-config'],
    ...['--disable-slash-commands', '--settings', JSON.stringify({ disableAllHooks: true, env })],
    ...['--no-session-persistence', '--system-prompt', system, '--output-format', 'json'],
  ];
  const read = (stdout: string): Answer => {
    // With `verbose` in the person's settings, the result is the last of a list of messages.
    const output = asFields([parseJson(stdout)].flat().at(-1));
    if (output.is_error) throw hostError('Claude Code', output.result || output.subtype);
    return { reply: asText(output.result), cost: asNumber(output.total_cost_usd) };
  };
  return { program: 'claude', args, input: prompt, env, read };
}

/** Codex always offers a tool that runs scripts. Without `code_mode_host`, it refuses every one. */
const CODEX_FEATURES_OFF =
  'hooks shell_tool shell_snapshot code_mode_host apps plugins goals memories view_image image_generation sleep_tool unbounded_connection_retries fast_mode ultrafast_mode';
const CODEX_SETTINGS = [
  ...['approval_policy="never"', 'model_reasoning_effort="low"', 'web_search="disabled"', 'agents.enabled=false'],
  ...['tools.experimental_request_user_input.enabled=false', 'skills.include_instructions=false', 'notify=[]'],
  ...['include_environment_context=false', 'include_permissions_instructions=false', 'project_doc_max_bytes=0'],
  // Not `--disable`, which fails on a feature that the installed version lacks.
  ...['developer_instructions=""', ...CODEX_FEATURES_OFF.split(' ').map((name) => `features.${name}=false`)],
];

const readToml = (path: string): Fields => ifPossible(() => parseToml(readText(path))) ?? {};

function codex({ prompt, model, root, scratch }: Question): ModelCall {
  const config = readToml(join(codexHome(), 'config.toml'));
  const provider = asText(config.model_provider) || 'openai';
  assertOneAddress(config, provider, root);
  const listed = provider === 'openai' ? asList(readFields(join(codexHome(), 'models_cache.json')).models) : [];
  const small = listed.find(({ slug, visibility }) => visibility === 'list' && /-(?:luna|mini)$/.test(asText(slug)));
  if (!model && !small) throw new ModelUnavailable('No small model is known for this login of Codex.', MODEL_FIX);
  const servers = Object.keys(asFields(config.mcp_servers)).map((name) => `${JSON.stringify(name)}={enabled=false}`);
  const instructions = `model_instructions_file=${JSON.stringify(scratch.path(INSTRUCTIONS))}`;
  const settings = [...CODEX_SETTINGS, ...withoutRetries(config, provider), `mcp_servers={${servers}}`, instructions];
  const args = ['exec', '--ephemeral', '--skip-git-repo-check', '-s', 'read-only', '--json'];
  args.push(...settings.flatMap((setting) => ['-c', setting]), '-m', model || asText(small?.slug), '-');
  const read = (stdout: string): Answer => {
    const events = parseJsonLines(stdout);
    const failure = events.findLast(({ type }) => type === 'turn.failed');
    if (failure) throw hostError('Codex', asFields(failure.error).message);
    const message = events.map(({ item }) => asFields(item)).findLast(({ type }) => type === 'agent_message');
    return { reply: asText(message?.text) };
  };
  return { program: 'codex', args, input: prompt, env: withoutAgentsFile(config, scratch), read };
}

/** A transcript names its provider, but not the profile, which may have given that provider another address or key. */
function assertOneAddress({ profiles }: Fields, provider: string, root: string): void {
  const own = pathsIn(codexHome()).filter((path) => path.endsWith('.config.toml'));
  const files = [...own, join(root, '.codex/config.toml')].map(readToml);
  const reroutes = ({ model_providers, openai_base_url, chatgpt_base_url }: Fields): unknown =>
    asFields(model_providers)[provider] || (provider === 'openai' && (openai_base_url || chatgpt_base_url));
  if (![...files, ...asList(Object.values(asFields(profiles)))].some(reroutes)) return;
  const cause = `A Codex profile, or this project, changes the provider "${provider}", so no call was made.`;
  throw new ModelUnavailable(cause, 'Give that provider a name of its own, or set `carryover config curator.command`.');
}

/** The built-in provider takes no settings, so one that is like it stands in. */
function withoutRetries({ model_providers, openai_base_url }: Fields, provider: string): string[] {
  const never = ['request_max_retries=0', 'stream_max_retries=0'];
  if (asFields(model_providers)[provider]) return never.map((setting) => `model_providers.${provider}.${setting}`);
  const account = 'env_http_headers={OpenAI-Organization="OPENAI_ORGANIZATION",OpenAI-Project="OPENAI_PROJECT"}';
  const like = ['name="OpenAI"', 'requires_openai_auth=true', account, ...never];
  if (openai_base_url) like.push(`base_url=${JSON.stringify(openai_base_url)}`);
  return provider === 'openai' ? ['model_provider="carryover"', `model_providers.carryover={${like}}`] : [];
}

/** No setting keeps the home's AGENTS.md out, so Codex gets a home with links to the login. A keyring would not follow. */
function withoutAgentsFile({ cli_auth_credentials_store: keptIn = 'file' }: Fields, scratch: Folder): Fields {
  const isInHome = (name: string): boolean => existsSync(join(codexHome(), name));
  if (keptIn !== 'file' || !['AGENTS.md', 'AGENTS.override.md'].some(isInHome)) return {};
  const link = (name: string): void => symlinkSync(join(codexHome(), name), scratch.path(name));
  // Windows may not allow links.
  const isLinked = ifPossible(() => ['config.toml', 'auth.json', '.env'].filter(isInHome).map(link));
  return isLinked ? { CODEX_HOME: scratch.root } : {};
}

/** Gemini CLI gets a home of its own, with a copy of the login and the project's choice among logins. */
function gemini({ prompt, model, root, scratch }: Question): ModelCall {
  const authIn = (folder: string) => parseJsonc(readText(folder, 'settings.json'))?.security?.auth;
  scratch.writeState('.gemini/settings.json', {
    security: { auth: { ...authIn(geminiHome()), ...authIn(join(root, '.gemini')) } },
    // Vertex refuses an empty list. This tool sees only an empty folder.
    tools: { core: ['list_directory'] },
    skills: { enabled: false },
    general: { maxAttempts: 1, enableAutoUpdate: false },
    privacy: { usageStatisticsEnabled: false },
  });
  for (const name of ['oauth_creds.json', 'google_accounts.json', 'gemini-credentials.json']) {
    const text = readText(geminiHome(), name);
    if (text) scratch.write(`.gemini/${name}`, text);
  }
  const places = { GEMINI_CLI_HOME: scratch.root, GEMINI_SYSTEM_MD: scratch.path(INSTRUCTIONS) };
  const env = { ...geminiVariables(root), ...places, GEMINI_CLI_TRUST_WORKSPACE: 'true' };
  const args = ['-m', model || 'flash', '-o', 'stream-json', '-p', 'Reply now.'];
  const read = (stdout: string): Answer => {
    const events = parseJsonLines(stdout);
    const failure = events.findLast(({ error }) => error);
    if (failure) throw hostError('Gemini CLI', asFields(failure.error).message);
    return { reply: events.map(({ role, content }) => (role === 'assistant' ? asText(content) : '')).join('') };
  };
  return { program: 'gemini', args, input: withoutMentions(prompt), env, read };
}

const CALLS: Record<string, typeof claude> = { claude, codex, gemini };
export const modelCall = (host: string, question: Question): ModelCall => (CALLS[host] ?? claude)(question);
