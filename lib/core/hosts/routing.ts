// Which provider, account and address a host goes to. The curator runs it outside the project, where that may differ.
import { join } from 'node:path';
import type { Login } from '#store';
import { homeFolder, readText } from '#system';
import { asFields, asText, type Fields, parseJson, shortHash } from '#text';
import { claudeHome, codexHome, geminiHome, headOf } from './files.ts';
import type { HookEvent } from './host.ts';

/** With a transcript, this process is one of the session's hooks. Without, only the project's files tell of it. */
type Session = Pick<HookEvent, 'transcript' | 'isScripted'>;

const CLAUDE_NAMES =
  /^(?:ANTHROPIC_\w*(?:BASE_URL|AUTH_TOKEN|API_KEY|CUSTOM_HEADERS|PROJECT_ID|RESOURCE|PROFILE)|CLAUDE_CODE_(?:USE_(?:BEDROCK|VERTEX|FOUNDRY|MANTLE)|OAUTH_TOKEN)|CLAUDE_CONFIG_DIR|apiKeyHelper)$/;
const CLOUD_NAMES = /^(?:AWS_(?:PROFILE|REGION|BEARER_TOKEN_BEDROCK)|CLOUD_ML_REGION|GOOGLE_APPLICATION_CREDENTIALS)$/;
const GEMINI_NAMES =
  /^(?:GEMINI_(?:API_KEY|CLI_HOME)|GOOGLE_(?:API_KEY|APPLICATION_CREDENTIALS|CLOUD_\w+|GENAI_\w+|\w+_BASE_URL))$/;
const TOP_PROVIDER = /^\s*model_provider\s*=\s*["'](.*?)["']/m;

export const readFields = (path: string): Fields => asFields(parseJson(readText(path)));

const pick = (values: Fields, ...names: RegExp[]): Fields =>
  Object.fromEntries(Object.entries(values).filter(([name, value]) => value && names.some((it) => it.test(name))));

function claudeLogin(root: string, session?: Session): Fields {
  const inProject = session ? ['settings.json', 'settings.local.json'].map((name) => join(root, '.claude', name)) : [];
  const files = [join(claudeHome(), 'settings.json'), ...inProject]
    .map(readFields)
    .map(({ env, apiKeyHelper }) => ({ ...asFields(env), ...(!!apiKeyHelper && { apiKeyHelper }) }));
  const values: Fields = Object.assign({}, process.env, ...files, session?.transcript && process.env);
  // The host keeps this token from its hooks, but the mod can tell them that there is one.
  if (session) values.CLAUDE_CODE_OAUTH_TOKEN ||= process.env.CARRYOVER_ON_TOKEN;
  // A script runs on any key that is set. A person's session does so only if they have approved it.
  if (session && !session.isScripted && values.ANTHROPIC_API_KEY) {
    const { customApiKeyResponses } = readFields(join(process.env.CLAUDE_CONFIG_DIR || homeFolder(), '.claude.json'));
    const approved = [asFields(customApiKeyResponses).approved].flat();
    if (!approved.includes(asText(values.ANTHROPIC_API_KEY).slice(-20))) values.ANTHROPIC_API_KEY = '';
  }
  const isCloud = values.CLAUDE_CODE_USE_BEDROCK || values.CLAUDE_CODE_USE_VERTEX;
  return pick(values, CLAUDE_NAMES, ...(isCloud ? [CLOUD_NAMES] : []));
}

function codexLogin(root: string, session?: Session): Fields {
  const configIn = (folder: string): string => readText(folder, 'config.toml');
  const providerIn = (folder: string) => TOP_PROVIDER.exec(configIn(folder).replace(/^\[.*/ms, ''))?.[1];
  const head = session?.transcript ? headOf(session.transcript) : '';
  const chosen = /"model_provider":"(.*?)"/.exec(head)?.[1] ?? (session && providerIn(join(root, '.codex')));
  const keys = [...configIn(codexHome()).matchAll(/\benv_key\s*=\s*["'](\w+)/g)].map(([, name]) => name);
  // Only `codex exec` reads this key.
  if (!session || head.includes('"source":"exec"')) keys.push('CODEX_API_KEY');
  const variables = pick(process.env, new RegExp(`^(?:${['CODEX_HOME', 'OPENAI_BASE_URL', ...keys].join('|')})$`));
  return { model_provider: chosen ?? providerIn(codexHome()) ?? 'openai', ...variables };
}

/** As the host has them in the project: from the first .env that it finds, under the environment. */
export function geminiVariables(root: string): Fields {
  const folders = [join(root, '.gemini'), root, geminiHome(), homeFolder()];
  const text = folders.map((folder) => readText(folder, '.env')).find(Boolean);
  return pick({ ...(text && process.getBuiltinModule('node:util').parseEnv(text)), ...process.env }, GEMINI_NAMES);
}

/** A hook inherits what the host took from the project. Without one, nothing shows that it took anything. */
const geminiLogin = (root: string, session?: Session): Fields =>
  session?.transcript ? pick(process.env, GEMINI_NAMES) : geminiVariables(session ? homeFolder() : root);

const LOGINS: Record<string, typeof claudeLogin> = { claude: claudeLogin, codex: codexLogin, gemini: geminiLogin };

/** A session's login, or with no session the login that the host's program would use if it were started now. */
export function loginOf(host: string, root: string, session?: Session): Login {
  const values = Object.entries(LOGINS[host]?.(root, session) ?? {});
  return Object.fromEntries(values.map(([name, value]) => [name, shortHash(String(value), 8)]));
}

export const differingSetting = (one: Login, other: Login): string | undefined =>
  Object.keys({ ...one, ...other }).find((name) => one[name] !== other[name]);
