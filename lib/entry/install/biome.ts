// Keeping a project's Biome away from our files. Version 2 takes a config in any folder; version 1 rejects those.
import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { SIGNATURE } from '../../core/hosts/slash-commands.ts';
import { readIfPresent } from '../../core/store/system.ts';
import { Problem } from '../../core/text/problem.ts';

export const IGNORE_ALL = '{ "root": false, "files": { "includes": ["!**"] } }\n';

/** Biome takes a command's front matter for Markdown, and its formatter would break it. */
export const BIOME_SHIELD = `// ${SIGNATURE}\n${IGNORE_ALL}`;
export const shieldsFor = (commands: readonly string[]): string[] => [
  ...new Set(commands.map((path) => `${posix.dirname(path)}/biome.jsonc`)),
];

const CLUES = ['biome.json', 'biome.jsonc', 'package.json'];
export const formatterFiles = (root: string): string =>
  [...CLUES, 'tsconfig.json', 'deno.json'].map((name) => readIfPresent(join(root, name))).join('\n');

/** By the dependency, or else by the config's `$schema`. */
export const usesBiome1 = (root: string): boolean =>
  /(?:"@biomejs\/biome":\s*"[~^]?|biomejs\.dev\/schemas\/)(\d+)/.exec(formatterFiles(root))?.[1] === '1';

export const mayUseBiome2 = (root: string): boolean =>
  CLUES.some((name) => existsSync(join(root, name))) && !usesBiome1(root);

/** Only the project's own config can keep version 1 out of a folder. */
export function biomeWarnings(root: string): Problem[] {
  if (!usesBiome1(root) || /"[*./]*\.memory[*/]*"/.test(formatterFiles(root))) return [];
  const cause = 'Biome 1 will report the format of the JSON files in .memory/.';
  return [new Problem(cause, 'Add ".memory" to `files.ignore` in biome.json.')];
}
