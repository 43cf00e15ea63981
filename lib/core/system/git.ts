// What git says about a checkout. Its own files are read where possible: starting git is slow for a hook.
import { basename, dirname, join, resolve } from 'node:path';
import { withoutTokens } from '../redact/redact.ts';
import { homeFolder, readText, realPath, selfAndParents, statOf } from './files.ts';
import type { Folder } from './folder.ts';
import { IGNORE_FILE } from './layout.ts';

export interface Checkout {
  worktree: string;
  /** The top of the main working tree, or of this one where git does not say which that is. */
  main: string;
  gitDir: string;
  commonDir: string;
}

export type Head = { branch?: string; commit?: string };

export function findCheckout(start: string): Checkout | undefined {
  for (const worktree of selfAndParents(start)) {
    const dotGit = join(worktree, '.git');
    const stats = statOf(dotGit);
    if (!stats) continue;
    // A repository of dotfiles does not make every folder at home one project.
    if (worktree !== start && worktree === realPath(homeFolder())) return undefined;
    if (!stats.isFile()) return { worktree, main: worktree, gitDir: dotGit, commonDir: dotGit };
    const target = /^gitdir: (.+)/.exec(readText(dotGit))?.[1];
    if (!target) continue;
    const gitDir = resolve(worktree, target.trim());
    const commonDir = realPath(resolve(gitDir, readText(gitDir, 'commondir').trim()));
    return { worktree, main: basename(commonDir) === '.git' ? dirname(commonDir) : worktree, gitDir, commonDir };
  }
  return undefined;
}

export const mainGitDir = ({ worktree, main, gitDir, commonDir }: Checkout) => (worktree === main ? gitDir : commonDir);

/** Such a repository keeps its refs and their logs in a binary format, which is left to git to read. */
const hasReftable = ({ commonDir }: Checkout): boolean => statOf(join(commonDir, 'reftable')) !== undefined;

export function branchTip(checkout: Checkout, branch: string): string | undefined {
  const { commonDir, worktree } = checkout;
  if (branch.includes('..')) return undefined;
  if (hasReftable(checkout)) return askGit(worktree, ['rev-parse', '--verify', '--quiet', `refs/heads/${branch}`]);
  const loose = readText(commonDir, 'refs/heads', branch).trim();
  const packed = loose ? '' : readText(commonDir, 'packed-refs');
  const end = packed.indexOf(` refs/heads/${branch}\n`);
  const tip = end < 0 ? loose : packed.slice(packed.lastIndexOf('\n', end) + 1, end);
  return tip && /^[0-9a-f]{40,64}$/.test(tip) ? tip : undefined;
}

export function readHead(checkout: Checkout | undefined): Head {
  const head = checkout && readText(checkout.gitDir, 'HEAD').trim();
  if (!head) return {};
  const ask = (...args: string[]): string | undefined => askGit(checkout.worktree, args);
  // With a reftable, the file HEAD is only a placeholder.
  const branch = hasReftable(checkout) ? ask('branch', '--show-current') : /^ref: refs\/heads\/(.+)/.exec(head)?.[1];
  if (branch) return { branch: withoutTokens(branch), commit: branchTip(checkout, branch) };
  return { commit: hasReftable(checkout) ? ask('rev-parse', 'HEAD') : /^[0-9a-f]+$/.exec(head)?.[0] };
}

/** A branch that was created and never moved has nothing to merge, so git would call it merged. */
export function hasMoved(checkout: Checkout, branch: string): boolean {
  const log = hasReftable(checkout)
    ? askGit(checkout.worktree, ['rev-list', '-g', '-2', `refs/heads/${branch}`, '--'])
    : readText(checkout.commonDir, 'logs/refs/heads', branch);
  return !log || log.trimEnd().includes('\n');
}

/** Asks git a quick question. Undefined if git fails, is slow or is not installed. */
export function askGit(folder: string, args: readonly string[]): string | undefined {
  // Not execa, and not imported at the top: hooks call this, and loading either would slow every run.
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  const { status, stdout } = spawnSync('git', args, {
    cwd: folder,
    encoding: 'utf8',
    env: { ...process.env, GIT_OPTIONAL_LOCKS: '0', GIT_NO_LAZY_FETCH: '1' },
    stdio: ['ignore', 'pipe', 'ignore'],
    timeout: 3000,
    windowsHide: true,
  });
  return status === 0 ? stdout.trim() : undefined;
}

export const IGNORE_ALL = /^\*[ \t\r]*(?:\n|$)/m;

export function isTrackedByGit(folder: Folder): boolean {
  const rules = folder.read(IGNORE_FILE)?.text;
  return rules !== undefined && !IGNORE_ALL.test(rules);
}

/** Then an older text comes from a checkout or a stash, and not from an editor's old buffer. */
export const isAsGitLeftIt = (folder: Folder, name: string): boolean =>
  isTrackedByGit(folder) && askGit(folder.root, ['ls-files', '--modified', '--others', '--', name]) === '';
