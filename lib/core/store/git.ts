// What git says about a checkout. Its own files are read where possible: starting git is slow for a hook.
import { basename, dirname, join, resolve } from 'node:path';
import { withoutTokens } from '../redact/redact.ts';
import { type Folder, homeFolder, readIfPresent, realPath, statOf } from './folder.ts';
import { IGNORE_FILE } from './layout.ts';

export interface Checkout {
  /** The top of this working tree. */
  worktree: string;
  /** The top of the main working tree, or of this one where git does not say which that is. */
  main: string;
  gitDir: string;
  commonDir: string;
}

export interface Head {
  branch?: string;
  commit?: string;
}

export function* selfAndParents(start: string): Generator<string> {
  for (let folder = start, previous = ''; folder !== previous; previous = folder, folder = dirname(folder))
    yield folder;
}

export function findCheckout(start: string): Checkout | undefined {
  for (const worktree of selfAndParents(start)) {
    const dotGit = join(worktree, '.git');
    const stats = statOf(dotGit);
    if (!stats) continue;
    // A repository of dotfiles does not make every folder at home one project.
    if (worktree !== start && worktree === realPath(homeFolder())) return undefined;
    if (!stats.isFile()) return { worktree, main: worktree, gitDir: dotGit, commonDir: dotGit };
    const target = /^gitdir: (.+)/.exec(readIfPresent(dotGit) ?? '')?.[1];
    if (!target) continue;
    const gitDir = resolve(worktree, target.trim());
    const commonDir = realPath(resolve(gitDir, readIfPresent(join(gitDir, 'commondir'))?.trim() ?? '.'));
    return { worktree, main: basename(commonDir) === '.git' ? dirname(commonDir) : worktree, gitDir, commonDir };
  }
  return undefined;
}

export const mainCheckout = (checkout: Checkout): Checkout =>
  checkout.worktree === checkout.main ? checkout : { ...checkout, worktree: checkout.main, gitDir: checkout.commonDir };

/** A linked worktree of a bare clone or of a submodule. */
export const lacksMainWorktree = ({ gitDir, commonDir }: Checkout): boolean =>
  basename(commonDir) !== '.git' && realPath(gitDir) !== commonDir;

/** Such a repository keeps its refs and their logs in a binary format, which is left to git to read. */
const hasReftable = ({ commonDir }: Checkout): boolean => statOf(join(commonDir, 'reftable')) !== undefined;

export function branchTip(checkout: Checkout, branch: string): string | undefined {
  const { commonDir, worktree } = checkout;
  if (branch.includes('..')) return undefined;
  if (hasReftable(checkout)) return askGit(worktree, ['rev-parse', '--verify', '--quiet', `refs/heads/${branch}`]);
  const loose = readIfPresent(join(commonDir, 'refs/heads', branch))?.trim();
  const packed = loose ? '' : (readIfPresent(join(commonDir, 'packed-refs')) ?? '');
  const end = packed.indexOf(` refs/heads/${branch}\n`);
  const tip = end < 0 ? loose : packed.slice(packed.lastIndexOf('\n', end) + 1, end);
  return tip && /^[0-9a-f]{40,64}$/.test(tip) ? tip : undefined;
}

export function readHead(checkout: Checkout | undefined): Head {
  const head = checkout && readIfPresent(join(checkout.gitDir, 'HEAD'))?.trim();
  if (!checkout || !head) return {};
  if (!head.startsWith('ref: refs/heads/')) return { commit: /^[0-9a-f]+$/.test(head) ? head : undefined };
  const branch = head.slice('ref: refs/heads/'.length);
  return branch === '.invalid'
    ? askHead(checkout)
    : { branch: withoutTokens(branch), commit: branchTip(checkout, branch) };
}

/** With a reftable, the file HEAD is only a placeholder. */
function askHead({ worktree }: Checkout): Head {
  const both = askGit(worktree, ['rev-parse', 'HEAD', '--symbolic-full-name', 'HEAD']);
  // Before the first commit, only the name is there.
  const [commit, ref] = both?.split('\n') ?? [undefined, askGit(worktree, ['symbolic-ref', 'HEAD'])];
  const branch = /^refs\/heads\/(.+)/.exec(ref ?? '')?.[1];
  return { branch: branch && withoutTokens(branch), commit };
}

/** A branch that was created and never moved has nothing to merge, so git would call it merged. */
export function hasMoved(checkout: Checkout, branch: string): boolean {
  const log = hasReftable(checkout)
    ? askGit(checkout.worktree, ['rev-list', '-g', '-2', `refs/heads/${branch}`, '--']) || undefined
    : readIfPresent(join(checkout.commonDir, 'logs/refs/heads', branch));
  return log === undefined || log.trimEnd().includes('\n');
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
