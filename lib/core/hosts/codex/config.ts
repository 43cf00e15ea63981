// What the person's own Codex configuration says. Hooks load this, so it finds its few lines without a TOML parser.
import { join } from 'node:path';
import { homeFolder, readIfPresent } from '../../store/folder.ts';

export const codexHome = (): string => process.env.CODEX_HOME || join(homeFolder(), '.codex');

const readConfig = (): string => readIfPresent(join(codexHome(), 'config.toml')) ?? '';

/** As `<file>:<event>:<group>:<hook>`. */
export const reviewedHooks = (): string[] =>
  [...readConfig().matchAll(/^\s*\[hooks\.state\.["'](.+)["']\]/gm)].map(([, name = '']) => name);

export const areHooksOff = (): boolean => /^\s*(?:features\.)?hooks\s*=\s*false/m.test(readConfig());
