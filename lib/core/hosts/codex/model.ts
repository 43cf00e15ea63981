// One question to Codex's model: no hooks, no tool that works, none of the person's set-up and no session left behind.
import { existsSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'smol-toml';
import { ifPossible, readIfPresent } from '../../store/system.ts';
import { asFields, asList, asText, type Fields, parseJsonLines } from '../fields.ts';
import {
  type Answer,
  hostError,
  MODEL_FIX,
  type ModelCall,
  type ModelRequest,
  ModelUnavailable,
} from '../model-call.ts';
import { namesIn } from '../past.ts';
import { readFields } from '../routing.ts';
import { codexHome } from './config.ts';

/** The host always offers a tool that runs scripts. Without `code_mode_host`, it refuses every one. */
const FEATURES_OFF =
  'hooks shell_tool shell_snapshot code_mode_host apps plugins goals memories view_image image_generation sleep_tool unbounded_connection_retries fast_mode ultrafast_mode';

const SETTINGS = [
  ...['approval_policy="never"', 'model_reasoning_effort="low"', 'web_search="disabled"', 'agents.enabled=false'],
  ...['tools.experimental_request_user_input.enabled=false', 'skills.include_instructions=false', 'notify=[]'],
  ...['include_environment_context=false', 'include_permissions_instructions=false', 'project_doc_max_bytes=0'],
  'developer_instructions=""',
  // Not `--disable`, which fails on a feature that the installed version lacks.
  ...FEATURES_OFF.split(' ').map((name) => `features.${name}=false`),
];

/** Empty for a file that the host cannot read either. */
const readToml = (path: string): Fields => ifPossible(() => parse(readIfPresent(path) ?? '')) ?? {};

export function modelCall({ system, prompt, model, root, scratch }: ModelRequest): ModelCall {
  const config = readToml(join(codexHome(), 'config.toml'));
  const provider = asText(config.model_provider) || 'openai';
  assertOneAddress(config, provider, root);
  const instructions = join(scratch, 'instructions.md');
  writeFileSync(instructions, system);
  const servers = Object.keys(asFields(config.mcp_servers)).map((name) => `${JSON.stringify(name)}={enabled=false}`);
  const settings = [
    ...SETTINGS,
    ...withoutRetries(config, provider),
    `mcp_servers={${servers.join()}}`,
    `model_instructions_file=${JSON.stringify(instructions)}`,
  ];
  const args = [
    ...['exec', '-C', scratch, '--ephemeral', '--skip-git-repo-check', '-s', 'read-only', '--json'],
    ...[...settings.flatMap((setting) => ['-c', setting]), '-m', model || smallModel(provider), '-'],
  ];
  return { program: 'codex', args, input: prompt, environment: withoutGlobalInstructions(config, scratch), readOutput };
}

/** A transcript names its provider, but not the profile, which may have given that provider another address or key. */
function assertOneAddress(config: Fields, provider: string, root: string): void {
  const profiles = namesIn(codexHome()).flatMap((name) =>
    name.endsWith('.config.toml') ? join(codexHome(), name) : [],
  );
  const layers = [
    ...[...profiles, join(root, '.codex/config.toml')].map(readToml),
    ...asList(Object.values(asFields(config.profiles))),
  ];
  const reroutes = ({ model_providers, openai_base_url, chatgpt_base_url }: Fields): unknown =>
    asFields(model_providers)[provider] || (provider === 'openai' && (openai_base_url || chatgpt_base_url));
  if (!layers.some(reroutes)) return;
  const cause = `A Codex profile, or this project, changes the provider "${provider}", so no call was made.`;
  throw new ModelUnavailable(cause, 'Give that provider a name of its own, or set `carryover config curator.command`.');
}

/** The built-in provider takes no settings, so one that is like it stands in. */
function withoutRetries(
  { model_providers, openai_base_url = process.env.OPENAI_BASE_URL }: Fields,
  provider: string,
): string[] {
  const never = ['request_max_retries=0', 'stream_max_retries=0'];
  if (asFields(model_providers)[provider]) return never.map((setting) => `model_providers.${provider}.${setting}`);
  const address = openai_base_url ? [`base_url=${JSON.stringify(openai_base_url)}`] : [];
  const account = 'env_http_headers={OpenAI-Organization="OPENAI_ORGANIZATION",OpenAI-Project="OPENAI_PROJECT"}';
  const like = ['name="OpenAI"', 'requires_openai_auth=true', account, ...address, ...never];
  return provider === 'openai' ? ['model_provider="carryover"', `model_providers.carryover={${like.join()}}`] : [];
}

/** The small model among those that the host last listed. Another provider has other names. */
function smallModel(provider: string): string {
  const listed = provider === 'openai' ? asList(readFields(join(codexHome(), 'models_cache.json')).models) : [];
  const small = listed.find(({ slug, visibility }) => visibility === 'list' && /-(?:luna|mini)$/.test(asText(slug)));
  if (!small) throw new ModelUnavailable('No small model is known for this login of Codex.', MODEL_FIX);
  return asText(small.slug);
}

/** No setting keeps the home's AGENTS.md out, so the host gets a home with links to the login. A keyring would not follow. */
function withoutGlobalInstructions(config: Fields, scratch: string): ModelCall['environment'] {
  const inHome = (name: string): boolean => existsSync(join(codexHome(), name));
  if (!['AGENTS.md', 'AGENTS.override.md'].some(inHome) || (config.cli_auth_credentials_store ?? 'file') !== 'file')
    return {};
  const link = (name: string): void => symlinkSync(join(codexHome(), name), join(scratch, name));
  // Windows may not allow links.
  const isLinked = ifPossible(() => ['config.toml', 'auth.json', '.env'].filter(inHome).map(link));
  return isLinked ? { CODEX_HOME: scratch } : {};
}

function readOutput(stdout: string): Answer {
  const events = parseJsonLines(stdout);
  const failure = events.findLast(({ type }) => type === 'turn.failed');
  if (failure) throw hostError('Codex', asText(asFields(failure.error).message));
  const message = events.map(({ item }) => asFields(item)).findLast(({ type }) => type === 'agent_message');
  return { reply: asText(message?.text) };
}
