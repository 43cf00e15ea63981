// The programs under test are pinned, installed into the repository's own cache, and only ever called by that path.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { REPOSITORY } from '../../support/project.ts';

const PINNED = {
  claude: ['@anthropic-ai/claude-code', '2.1.358'],
  codex: ['@openai/codex', '0.177.3'],
  gemini: ['@google/gemini-cli', '0.72.0'],
  copilot: ['@github/copilot', '1.0.102'],
};
const CACHE = join(REPOSITORY, '.cache');

export const HOSTS = ['claude', 'codex', 'gemini'];

/** The path of node_modules. Test files run side by side, so an installation appears whole or not at all. */
export function fromNpm(name, packages) {
  const folder = join(CACHE, 'hosts', name);
  const modules = join(folder, 'node_modules');
  if (existsSync(modules)) return modules;
  mkdirSync(join(CACHE, 'hosts'), { recursive: true });
  const draft = mkdtempSync(`${folder}-`);
  try {
    execFileSync('npm', ['install', '--prefix', draft, '--no-audit', '--no-fund', ...packages], { cwd: draft });
    renameSync(draft, folder);
  } catch (error) {
    if (!existsSync(modules)) throw error;
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
  return modules;
}

/** The path of a host's program. */
export const installed = (host, version = PINNED[host][1]) =>
  join(fromNpm(`${host}-${version}`, [`${PINNED[host][0]}@${version}`]), '.bin', host);

export const hasMicromamba = spawnSync('micromamba', ['--version']).status === 0;

/** The prefix of a package from conda-forge. It cannot be moved, so a file marks it as whole. */
export function fromConda(name, specification = name) {
  const prefix = join(CACHE, name);
  if (!existsSync(join(prefix, 'whole'))) {
    execFileSync('micromamba', ['create', '-q', '-y', '-p', prefix, '-c', 'conda-forge', specification]);
    writeFileSync(join(prefix, 'whole'), '');
  }
  return prefix;
}
