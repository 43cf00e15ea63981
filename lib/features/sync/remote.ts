// Which remote to sync with, whether this person has agreed to share with it, and the two calls that reach it.
import { resolve } from 'node:path';
import * as z from 'zod/mini';
import { askGit } from '../../core/store/git.ts';
import type { Project } from '../../core/store/project.ts';
import { statOf } from '../../core/store/system.ts';
import { shortHash } from '../../core/text/hash.ts';
import { Problem, UsageProblem } from '../../core/text/problem.ts';
import { type Answer, type Git, withoutLogin } from './git.ts';

export const BRANCH = 'carryover-memory';
export const BRANCH_REF = `refs/heads/${BRANCH}`;
/** Git knows it by the branch's name too. It is no branch here, so that `git push --all` does not publish it. */
export const LOCAL_REF = `refs/${BRANCH}`;

/** The first release kept local versions on a branch. One that is checked out stays: git refuses to delete it. */
export function retireLocalBranch({ root, checkout }: Project): void {
  const has = (ref: string): boolean => askGit(root, ['show-ref', '--verify', ref]) !== undefined;
  if (!checkout || !has(BRANCH_REF)) return;
  const git = (...args: string[]): string | undefined => askGit(root, ['-c', 'core.hooksPath=/dev/null', ...args]);
  if (!has(LOCAL_REF)) git('update-ref', LOCAL_REF, BRANCH_REF);
  // A branch with commits of a person's own is theirs.
  if (git('merge-base', '--is-ancestor', BRANCH_REF, LOCAL_REF) !== undefined) git('branch', '-D', BRANCH);
}

/** In git's folder, so that no clone or merge can bring someone's agreement along. */
const AGREEMENTS = 'sync.json';
const agreementsSchema = z.object({ agreed: z.array(z.string()), usual: z.optional(z.string()) });

export interface Remote {
  /** What git is given: a remote's name, a URL or a path. */
  target: string;
  /** For people to read. */
  name: string;
  address: string;
  /** The remote's tip as it was last fetched. */
  fetchedRef: string;
  /** The latest commit whose content the files here have taken in. */
  mergedRef: string;
}

/** The remote cannot be reached, or will not take the push. */
export class RemoteProblem extends Problem {}

const readAgreements = ({ gitFolder }: Project): z.infer<typeof agreementsSchema> =>
  gitFolder?.readState(AGREEMENTS, agreementsSchema) ?? { agreed: [] };

/** The one asked for; else the one first shared with, `origin`, or the only one. */
export async function chooseRemote(git: Git, project: Project, asked?: string): Promise<Remote | undefined> {
  const names = (await git.run(['remote'])).toString().split('\n').filter(Boolean);
  const isKnown = (text?: string): text is string =>
    !!text && (names.includes(text) || text.includes(':') || statOf(resolve(text)) !== undefined);
  const obvious = names.find((name) => name === 'origin' || names.length === 1);
  const chosen = asked ?? [readAgreements(project).usual, obvious].find(isKnown);
  if (chosen === undefined && names.length === 0) return undefined;
  if (!isKnown(chosen) || chosen.startsWith('-')) {
    const choices = names.length > 0 ? `one of ${names.join(', ')}, or ` : '';
    const fix = `Run \`carryover sync <remote>\` with ${choices}a repository's URL or path.`;
    if (chosen === undefined) throw new UsageProblem('There are several remotes, and none is origin.', fix);
    throw new Problem(`There is no remote called ${withoutLogin(chosen ?? '')}.`, fix);
  }
  const isNamed = names.includes(chosen);
  const target = isNamed || !statOf(resolve(chosen)) ? chosen : resolve(chosen);
  const urls = isNamed ? await git.ask('remote', 'get-url', '--push', '--all', target) : undefined;
  const address = withoutLogin(urls ?? target).replaceAll('\n', ', ');
  const refs = `refs/carryover/${shortHash(address, 12)}`;
  return { target, name: withoutLogin(target), address, fetchedRef: `${refs}/fetched`, mergedRef: `${refs}/merged` };
}

/** `sync.share` is set per folder, so a project that has moved is asked again. */
const agreementTo = ({ root }: Project, { address }: Remote, share: string): string =>
  shortHash(`${root}\n${address}\n${share}`, 16);

/** A yes to sharing knowledge is none to sharing all, whatever has become of the setting. */
const covering = (project: Project, remote: Remote, share: string): string[] =>
  [share, 'all'].map((level) => agreementTo(project, remote, level));

export const hasAgreed = (project: Project, remote: Remote, share: string): boolean =>
  readAgreements(project).agreed.some((each) => covering(project, remote, share).includes(each));

/** It takes the place of an earlier one, so holding back later takes back the yes to all. */
export function recordAgreement(project: Project, remote: Remote, share: string): void {
  // An address with a login in it is not written down.
  const { agreed, usual = remote.target === remote.name ? remote.target : undefined } = readAgreements(project);
  const others = agreed.filter((each) => !covering(project, remote, share).includes(each));
  project.gitFolder?.writeState(AGREEMENTS, { agreed: [...others, agreementTo(project, remote, share)], usual });
}

/** Undefined if the remote has no memory yet. */
export async function fetchTip(git: Git, { target, name, fetchedRef }: Remote): Promise<string | undefined> {
  const flags = ['--quiet', '--no-tags', '--no-write-fetch-head', '--no-recurse-submodules', '--no-prune'];
  const { isOk, complaint } = await git.attempt(['fetch', ...flags, target, `+${BRANCH_REF}:${fetchedRef}`]);
  if (isOk) return git.commitAt(fetchedRef);
  if (!/couldn't find remote ref/i.test(complaint)) {
    const fix = `Nothing is lost: the memory is saved here, as ${BRANCH}. Run \`carryover sync\` once git can reach it.`;
    throw new RemoteProblem(`Could not fetch from ${name}: ${complaint}`, fix);
  }
  // Deleting locks all of the user's packed refs, so it is not done for nothing.
  if (await git.commitAt(fetchedRef)) await git.run(['update-ref', '-d', fetchedRef]);
  return undefined;
}

/** Never forced: if another clone was faster, it fails. */
export function push(git: Git, { target }: Remote, commit: string): Promise<Answer> {
  const flags = ['--quiet', '--no-follow-tags', '--no-signed', '--recurse-submodules=no'];
  return git.attempt(['push', ...flags, target, `${commit}:${BRANCH_REF}`]);
}
