// The hosts under test are pinned, installed into the repository's own cache, and only ever called by that path.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { REPOSITORY } from '../../support/project.ts';

const PINNED = {
  claude: ['@anthropic-ai/claude-code', '2.1.358'],
  codex: ['@openai/codex', '0.177.3'],
  gemini: ['@google/gemini-cli', '0.72.0'],
};
const CACHE = join(REPOSITORY, '.cache/hosts');

export const HOSTS = Object.keys(PINNED);

/** The path of a host's program. Test files run side by side, so an installation appears whole or not at all. */
export function installed(host) {
  const [name, version] = PINNED[host];
  const folder = join(CACHE, `${host}-${version}`);
  const program = join(folder, 'node_modules/.bin', host);
  if (existsSync(program)) return program;
  mkdirSync(CACHE, { recursive: true });
  const draft = mkdtempSync(`${folder}-`);
  try {
    execFileSync('npm', ['install', '--prefix', draft, '--no-audit', '--no-fund', `${name}@${version}`], {
      cwd: draft,
    });
    renameSync(draft, folder);
  } catch (error) {
    if (!existsSync(program)) throw error;
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
  return program;
}
