// The part of `init` that makes `.memory/` and records this person's consent.
import { userInfo } from 'node:os';
import { DEFAULT_CRITERIA, upgradeCriteria } from '../../core/curator/criteria.ts';
import { restoreIfVanished } from '../../core/store/backup.ts';
import { askGit } from '../../core/store/git.ts';
import { CONFIG, CRITERIA, IGNORE_FILE } from '../../core/store/layout.ts';
import { type Project, writeMarker } from '../../core/store/project.ts';
import { fingerprintKey } from '../../core/store/redactor.ts';
import { DEFINITIONS } from '../../core/store/settings.ts';
import { cut, oneLine } from '../../core/text/cut.ts';
import { IGNORE_ALL, usesBiome1 } from './biome.ts';

const BIOME_CONFIG = 'biome.json';

const STARTING_FILES = {
  [CRITERIA]: DEFAULT_CRITERIA,
  [CONFIG]: `${JSON.stringify({ longMemoryBytes: DEFINITIONS.longMemoryBytes.fallback }, null, 2)}\n`,
  // Formatters do not read this folder's .gitignore, and would reword the memory. Prettier passes over Markdown that
  // does not ask to be formatted, so here everything is called Markdown.
  '.prettierrc': '{ "parser": "markdown", "requirePragma": true }\n',
};

function authorIn(root: string): string {
  const name = askGit(root, ['var', 'GIT_AUTHOR_IDENT'])?.split(' <')[0] || askGit(root, ['config', 'user.name']);
  try {
    return cut(oneLine(name || userInfo().username), 60);
  } catch {
    // Some containers run as a user who has no name.
    return '';
  }
}

export function setUpStore(project: Project, hosts: readonly string[]): void {
  const { memory, root } = project;
  restoreIfVanished(project);
  // First of all, so that nothing can be staged in between.
  if (!memory.stat(IGNORE_FILE)) memory.write(IGNORE_FILE, '*\n');
  for (const [name, text] of Object.entries(STARTING_FILES)) if (!memory.stat(name)) memory.write(name, text);
  if (usesBiome1(root)) memory.remove(BIOME_CONFIG);
  else if (!memory.stat(BIOME_CONFIG)) memory.write(BIOME_CONFIG, IGNORE_ALL);
  upgradeCriteria(memory);
  fingerprintKey(memory);
  writeMarker(project, { root: project.base, author: project.marker?.author || authorIn(root), hosts: [...hosts] });
}
