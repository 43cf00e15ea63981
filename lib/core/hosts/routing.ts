// The curator calls a host outside the project, where the project's own choice of gateway or account does not apply.
import { join } from 'node:path';
import { homeFolder, readIfPresent } from '../store/system.ts';
import { asFields, parseJson } from './fields.ts';

const CLAUDE_ROUTING =
  /^(?:ANTHROPIC_\w*(?:BASE_URL|AUTH_TOKEN|API_KEY|CUSTOM_HEADERS|PROJECT_ID)|CLAUDE_CODE_USE_\w+|AWS_PROFILE|apiKeyHelper)$/;

function claudeSettings(path: string): Record<string, unknown> {
  const { env, apiKeyHelper } = asFields(parseJson(Buffer.from(readIfPresent(path)?.trim() ?? '')));
  return { ...asFields(env), ...(apiKeyHelper !== undefined && { apiKeyHelper }) };
}

/** The person's settings win over the environment, as they do in the host. */
function claudeDifference(root: string): string | undefined {
  const [shared, local] = ['settings.json', 'settings.local.json'].map((name) =>
    claudeSettings(join(root, '.claude', name)),
  );
  const own = claudeSettings(join(process.env.CLAUDE_CONFIG_DIR || join(homeFolder(), '.claude'), 'settings.json'));
  const outside: Record<string, unknown> = { ...process.env, ...own };
  const differs = ([name, value]: [string, unknown]): boolean =>
    CLAUDE_ROUTING.test(name) && String(value) !== String(outside[name] ?? '');
  return Object.entries({ ...shared, ...local }).find(differs)?.[0];
}

const codexDifference = (root: string): string | undefined =>
  /^\s*(model_provider|openai_base_url|chatgpt_base_url)\s*=/m.exec(
    readIfPresent(join(root, '.codex/config.toml')) ?? '',
  )?.[1];

function geminiDifference(root: string): string | undefined {
  const text = readIfPresent(join(root, '.gemini/.env')) ?? readIfPresent(join(root, '.env')) ?? '';
  const settings = text.matchAll(/^\s*(?:export )?(GOOGLE_(?:GEMINI|VERTEX)_BASE_URL)\s*=\s*["']?([^\s"']*)/gm);
  return [...settings].find(([, name = '', value]) => value !== (process.env[name] ?? ''))?.[1];
}

const DIFFERENCES: Record<string, (root: string) => string | undefined> = {
  claude: claudeDifference,
  codex: codexDifference,
  gemini: geminiDifference,
};

/** The name of a setting by which a call made outside the project would go elsewhere than its sessions do. */
export const otherRouting = (host: string, root: string): string | undefined => DIFFERENCES[host]?.(root);
