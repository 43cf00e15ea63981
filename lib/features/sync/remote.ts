// Which remote to sync with, what this person has agreed to share with it, and fetching from it.
import { resolve } from 'node:path';
import * as v from 'valibot';
import { askGit } from '../../core/store/git.ts';
import { LOCAL } from '../../core/store/layout.ts';
import type { Project } from '../../core/store/project.ts';
import { loadSettings, saveSetting } from '../../core/store/settings.ts';
import { statOf } from '../../core/store/system.ts';
import { shortHash } from '../../core/text/hash.ts';
import { Problem, UsageProblem } from '../../core/text/problem.ts';
import { Git, withoutLogin } from './git.ts';

export const BRANCH = 'carryover-memory';
export const BRANCH_REF = `refs/heads/${BRANCH}`;
/** Git knows it by the branch's name too. It is no branch here, so that `git push --all` does not publish it. */
export const LOCAL_REF = `refs/${BRANCH}`;
/** In git's folder, so that no clone or merge can bring someone's agreement along. */
const AGREEMENTS = 'sync.json';
const agreementsSchema = v.object({ agreed: v.array(v.string()), usual: v.optional(v.string()) });

export type Remote = NonNullable<ReturnType<typeof chooseRemote>>;

/** For `init`. It goes by what git has fetched already. */
export function memoryToFetch({ root, checkout, memory }: Project): string[] {
  const refs = checkout && !memory.stat(LOCAL.merged) && askGit(root, ['for-each-ref', `refs/remotes/*/${BRANCH}`]);
  return refs ? ['This repository has shared memory to fetch: run `carryover sync`.'] : [];
}

/** The first release kept local versions on a branch. One with a person's own commits stays, as does one in use. */
export function retireLocalBranch({ root, checkout }: Project): void {
  const git = new Git(root);
  if (!checkout || !askGit(root, ['show-ref', '--verify', BRANCH_REF])) return;
  git.ask('update-ref', LOCAL_REF, BRANCH_REF, '');
  if (git.ask('merge-base', '--is-ancestor', BRANCH_REF, LOCAL_REF) !== undefined) git.ask('branch', '-D', BRANCH);
}

const readAgreements = ({ gitFolder }: Project) => gitFolder?.readState(AGREEMENTS, agreementsSchema);

/** The one asked for; else the one first shared with, `origin`, or the only one. */
export function chooseRemote(git: Git, project: Project, asked?: string) {
  const names = git.run(['remote']).toString().split('\n').filter(Boolean);
  const isKnown = (text = ''): boolean => names.includes(text) || text.includes(':') || (!!text && !!statOf(text));
  const obvious = names.find((name) => name === 'origin' || names.length === 1);
  const chosen = asked ?? [readAgreements(project)?.usual, obvious].find(isKnown);
  if (chosen === undefined && names.length === 0) return undefined;
  const fix = `Run \`carryover sync <remote>\` with one of ${[...names, 'a URL or a path'].join(', ')}.`;
  if (chosen === undefined) throw new UsageProblem('There are several remotes, and none is origin.', fix);
  if (!isKnown(chosen) || chosen[0] === '-')
    throw new Problem(`There is no remote called ${withoutLogin(chosen)}.`, fix);
  const target = names.includes(chosen) || !statOf(chosen) ? chosen : resolve(chosen);
  const urls = git.ask('remote', 'get-url', '--push', '--all', target)?.split('\n') ?? [target];
  // Memory is fetched from where it is pushed, which a `pushurl` makes another place.
  const source = urls.includes(git.ask('remote', 'get-url', target) ?? target) ? target : (urls[0] ?? target);
  const address = withoutLogin(urls.join(', '));
  return { target, source, name: withoutLogin(target), address, refs: `refs/carryover/${shortHash(address, 12)}` };
}

/** A yes to sharing all covers the facts, and not the reverse. Each yes takes the place of the one before. */
export function consent(project: Project, remote: Remote | undefined, yes?: boolean) {
  // An address with a login in it is not written down.
  const isPlain = remote?.target === remote?.name;
  const { agreed = [], usual = isPlain ? remote?.target : undefined } = readAgreements(project) ?? {};
  const agreementTo = (level: string): string => shortHash(`${project.root}\n${remote?.address}\n${level}`, 16);
  const [all, facts] = [agreementTo('all'), agreementTo('facts')];
  const { chosen, warnings } = loadSettings(project);
  // It was the default once, and whoever agreed to it keeps it.
  const keepsAll = !chosen['sync.share'] && warnings.length === 0 && agreed.includes(all);
  if (keepsAll) saveSetting(project, 'sync.share', 'all');
  const sharesAll = keepsAll || chosen['sync.share'] === 'all';
  const hadAgreed = agreed.includes(all) || (!sharesAll && agreed.includes(facts));
  const now = [...agreed.filter((each) => each !== all && each !== facts), sharesAll ? all : facts];
  if (remote && (yes || hadAgreed)) project.gitFolder?.writeState(AGREEMENTS, { agreed: now, usual });
  return { sharesAll, hadAgreed };
}

/** Neither is there if the remote has no memory yet. */
export function fetchTip(git: Git, { source, refs }: Remote): { tip?: string; complaint?: string } {
  const fetch = ['fetch', '--quiet', '--no-tags', '--no-write-fetch-head', '--no-recurse-submodules', '--no-auto-gc'];
  const { complaint } = git.attempt([...fetch, '--no-prune', source, `+${BRANCH_REF}:${refs}/fetched`]);
  if (complaint) return /couldn't find remote ref/i.test(complaint) ? {} : { complaint };
  // A partial clone would otherwise connect once for each file.
  const objects = git.run(['rev-list', '--objects', '--missing=print', '--no-walk', `${refs}/fetched`]).toString();
  const missing = objects.match(/(?<=^\?)\w+\n?/gm)?.join('');
  const whole = ['-c', 'fetch.negotiationAlgorithm=noop', ...fetch, '--no-filter', '--stdin', source];
  if (missing) git.attempt(whole, missing);
  return { tip: objects.split('\n')[0] };
}
