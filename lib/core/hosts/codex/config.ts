// What the person's own Codex configuration says. Its few lines of interest are found without a TOML parser.
import { join } from 'node:path';
import { homeFolder, readIfPresent } from '../../store/system.ts';
import { asFields, asList, asText, parseJson } from '../fields.ts';

export const codexHome = (): string => process.env.CODEX_HOME || join(homeFolder(), '.codex');

const readHome = (name: string): string => readIfPresent(join(codexHome(), name)) ?? '';
const namesMatching = (pattern: RegExp): string[] =>
  [...readHome('config.toml').matchAll(pattern)].map(([, name]) => asText(name));

export const serverNames = (): string[] => namesMatching(/^\s*\[mcp_servers\.["']?([\w-]+)["']?\]/gm);

/** As `<file>:<event>:<group>:<hook>`. */
export const reviewedHooks = (): string[] => namesMatching(/^\s*\[hooks\.state\.["'](.+)["']\]/gm);

export const areHooksOff = (): boolean => /^\s*(?:features\.)?hooks\s*=\s*false/m.test(readHome('config.toml'));

/** The small model among those that the host last listed. Another provider has other names. */
export function smallModel(): string | undefined {
  if (/^\s*model_provider\s*=(?!\s*["']openai["'])/m.test(readHome('config.toml'))) return undefined;
  return asList(asFields(parseJson(Buffer.from(readHome('models_cache.json')))).models)
    .flatMap(({ slug, visibility }) => (visibility === 'list' ? asText(slug) : []))
    .find((slug) => /-(?:luna|mini)$/.test(slug));
}
