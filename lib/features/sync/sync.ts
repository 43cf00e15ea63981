// Fetch, merge, commit, push. The store's lock is held for the merge alone, never while git is at work.
import { resolve } from 'node:path';
import * as v from 'valibot';
import { splitRecentWork } from '#facts';
import { Ledger } from '#format';
import { type Project, readSettings, refreshBackup } from '#store';
import { acquireLock, branchTip, Folder, sleep, statOf, versionOf } from '#system';
import { ifPossible, Problem, shortHash, UsageProblem, unique } from '#text';
import { CONFIG, CRITERIA, DAYS, HANDOFFS, LEDGER, LOCAL, LONG_MEMORY, REVISIONS } from '../../core/system/layout.ts';
import { withoutErased } from '../forget/erase.ts';
import { eraseForgotten } from '../forget/forget.ts';
import { convertFiles } from '../migrate/convert.ts';
import { isOldFile } from '../migrate/is-due.ts';
import { GIT_TIMEOUT_MS, Git, type Version, withoutLogin } from './git.ts';
import { kindOf, ledgerOf, mergeIncoming, STATE_FILES } from './merge.ts';

export const BRANCH = 'carryover-memory';
export const BRANCH_REF = `refs/heads/${BRANCH}`;
/** Git knows it by the branch's name too. It is no branch here, so that `git push --all` does not publish it. */
const LOCAL_REF = `refs/${BRANCH}`;
/** In git's folder, so that no clone or merge can bring someone's agreement along. */
const AGREEMENTS = 'sync.json';
const agreementsSchema = v.object({ agreed: v.array(v.string()), usual: v.optional(v.string()) });
const PUSH_TRIES = 8;
const PUSH = ['push', '--quiet', '--no-follow-tags', '--no-signed', '--recurse-submodules=no'];
/** By remote, the last commit that was merged. By file, its versions here and in git when the two were last in step. */
const stateSchema = v.object({ bases: v.record(v.string(), v.string()), inStep: v.record(v.string(), v.string()) });

type Remote = NonNullable<ReturnType<typeof chooseRemote>>;
type Run = ReturnType<typeof consent> & { project: Project; git: Git; received: string[] };
type Result = ReturnType<typeof commitOn> & { status: string; failure?: Problem };

/** With `yes`, the person agrees to a first push. With `mayPrompt`, git may ask for a login. */
export function sync(project: Project, asked?: string, yes = false, mayPrompt = false) {
  if (!project.checkout) throw new Problem('Sync needs a git repository.', `Run \`git init\` in ${project.root}.`);
  const git = new Git(project.root, mayPrompt);
  const remote = chooseRemote(git, project, asked);
  const lock = acquireLock(project.memory, LOCAL.syncLock, GIT_TIMEOUT_MS, 3 * GIT_TIMEOUT_MS);
  try {
    // Only sync writes these refs, so a lock on one was left by a git that was killed.
    const gitFolder = new Folder(project.checkout.commonDir);
    for (const ref of [LOCAL_REF, `${remote?.refs}/fetched`]) ifPossible(() => gitFolder.remove(`${ref}.lock`));
    retireLocalBranch(project);
    const run: Run = { project, git, received: [], ...consent(project, remote, yes) };
    const result = remote ? exchange(run, remote, yes || run.hadAgreed) : saveLocally(run);
    if (project.memory.stat(LOCAL.forgetting)) eraseForgotten(project);
    return { ...run, ...result, remote };
  } finally {
    lock.release();
  }
}

function exchange(run: Run, remote: Remote, mayPush: boolean): Result {
  const fix = `Nothing is lost: it is saved here as ${BRANCH}. Run \`carryover sync\` again once that is put right.`;
  const failed = (cause: string) => ({ status: 'failed', failure: new Problem(cause, fix) });
  for (let tries = 1, refusedAt: string | undefined; ; tries++) {
    const { tip, complaint } = fetchTip(run.git, remote);
    if (complaint) return { ...saveLocally(run), ...failed(`Could not fetch from ${remote.name}: ${complaint}`) };
    // Its only parent is the remote's tip, so no earlier local version, and nothing forgotten since, goes with it.
    const committed = commitOn(run, run.git.version(tip), remote);
    if (committed.changes.size === 0) return { ...committed, status: 'unchanged' };
    const refusal = mayPush && run.git.attempt([...PUSH, remote.target, `${LOCAL_REF}:${BRANCH_REF}`]).complaint;
    if (!refusal) return { ...committed, status: mayPush ? 'pushed' : 'needs-yes' };
    // Twice on the same tip is a refusal, not a race.
    const isFinal = tries === PUSH_TRIES || (tries > 1 && refusedAt === tip);
    if (isFinal) return { ...committed, ...failed(`${remote.name} did not take the push: ${refusal}`) };
    refusedAt = tip;
    sleep(Math.random() * 100 * tries);
  }
}

const countTombstones = (ledger = ''): number => new Ledger(ledger).byId('forgotten').size;

/** Local versions from before something was forgotten still hold it, so they are let go. */
function saveLocally(run: Run): Result {
  const saved = countTombstones(run.git.ask('cat-file', 'blob', `${LOCAL_REF}:${LEDGER}`));
  const isClean = saved >= countTombstones(run.project.memory.read(LEDGER)?.text);
  const tip = isClean ? run.git.ask('rev-parse', '--verify', '--quiet', LOCAL_REF) : undefined;
  return { ...commitOn(run, run.git.version(tip)), status: 'local' };
}

/** The last merged commit counts only as far as the remote has it: its push may have failed, or been undone. */
function baseOf({ git, project: { memory } }: Run, tip: Version, remote: Remote, merged?: string): Version {
  // The release before kept it in a ref, which it also moved past files of a format that it could not read.
  const ref = `${remote.refs}/merged`;
  const wasRead = (): boolean => isOldFile(LONG_MEMORY, git.ask('cat-file', 'blob', `${ref}:${LONG_MEMORY}`) ?? '');
  const last = merged ?? (memory.stat(LOCAL.merged) && wasRead() ? ref : undefined);
  if (!last || !tip.commit || !memory.stat(LONG_MEMORY)) return git.version();
  return last === tip.commit ? tip : git.version(git.ask('merge-base', last, tip.commit));
}

/** Merges a remote's `parent` in, and commits what it lacks. Only files that changed on either side are read. */
function commitOn(run: Run, parent: Version, remote?: Remote) {
  const { project, git, sharesAll } = run;
  const { memory } = project;
  const { bases, inStep } = memory.readState(LOCAL.merged, stateSchema) ?? { bases: {}, inStep: {} };
  const base = remote ? baseOf(run, parent, remote, bases[remote.refs]) : parent;
  // When one of these changes, all files are looked at again.
  const terms = `${remote?.refs} ${sharesAll} ${countTombstones(memory.read(LEDGER)?.text)}`;
  // Recent work changes with every turn, and stays here.
  const pageHash = (): string => shortHash(splitRecentWork(memory.read(LONG_MEMORY)?.text ?? '').page, 16);
  const stampOf = (name: string) => `${terms} ${name === LONG_MEMORY ? pageHash() : versionOf(memory.stat(name))}`;
  const folders = [HANDOFFS, REVISIONS, ...(sharesAll ? [DAYS] : [])];
  const own = folders.flatMap((folder) => memory.list(folder).map((name) => `${folder}/${name}`));
  const isNews = (name: string): boolean => parent.objects.get(name) !== base.objects.get(name);
  const isDue = (name: string) => isNews(name) || inStep[name] !== `${stampOf(name)} ${parent.objects.get(name)}`;
  const due = [...STATE_FILES, CRITERIA, ...own, ...parent.objects.keys()].filter(kindOf).filter(isDue);
  // A day that comes in an older format brings facts along.
  const areFactsDue = due.some((name) => kindOf(name) === 'state' || isNews(name));
  const names = unique([...(areFactsDue ? STATE_FILES : [LEDGER, CONFIG]), ...due]);
  const before = git.read(parent, names);
  const theirs = convertFiles(before);
  theirs.set(LEDGER, ledgerOf(theirs.get(LEDGER)));
  const sides = remote && { theirs, base: base === parent ? theirs : convertFiles(git.read(base, names)) };
  const incoming = { theirs: new Map(), ...sides, names, sharesAll, author: remote && project.author };
  const { merged, store, stamps } = memory.transact((opened) => {
    const merge = mergeIncoming(opened, project, incoming);
    run.received.push(...merge.received);
    // Restoring an older copy would look like undoing what has just come in.
    if (merge.received.length > 0) refreshBackup(project);
    return { ...merge, stamps: names.map(stampOf) };
  });
  // What is held back or missing here stays as it is there.
  const shareable = [...merged].filter(([name]) => sharesAll || kindOf(name) !== 'day');
  const changes = new Map<string, string>();
  for (const [name, text] of new Map([...theirs, ...shareable])) {
    const kept = withoutErased(name, text, store.ledger) ?? '';
    if (kept !== (before.get(name) ?? '')) changes.set(name, kept);
  }
  const { commit, objects } = changes.size > 0 ? git.version(git.commit(LOCAL_REF, parent.commit, changes)) : parent;
  if (commit && changes.size === 0) git.run(['update-ref', '--no-deref', LOCAL_REF, commit]);
  for (const [index, name] of names.entries()) inStep[name] = `${stamps[index]} ${objects.get(name)}`;
  memory.writeState(LOCAL.merged, { bases: { ...bases, ...(remote && { [remote.refs]: commit }) }, inStep });
  return { commit, changes, before };
}

/** `sync.auto`: nobody is there to ask, so it never prompts and never makes a first push. */
export function syncInBackground(project: Project): void {
  if (!project.settings['sync.auto']) return;
  const { status, remote, failure } = sync(project);
  const cause = `The memory has not been pushed to ${remote?.name}: the first push needs your yes.`;
  const problem = status === 'needs-yes' ? new Problem(cause, 'Run `carryover sync` to see what it shares.') : failure;
  project.health.update('sync', problem);
}

/** For `init`. It goes by what git has fetched already. */
export function memoryToFetch({ git, checkout, memory }: Project): string[] {
  const refs = checkout && !memory.stat(LOCAL.merged) && git('for-each-ref', `refs/remotes/*/${BRANCH}`);
  return refs ? ['This repository has shared memory to fetch: run `carryover sync`.'] : [];
}

/** The first release kept local versions on a branch. One with a person's own commits stays, as does one in use. */
export function retireLocalBranch({ root, checkout }: Project): void {
  const git = new Git(root);
  if (!checkout || !branchTip(checkout, BRANCH)) return;
  git.ask('update-ref', LOCAL_REF, BRANCH_REF, '');
  if (git.ask('merge-base', '--is-ancestor', BRANCH_REF, LOCAL_REF) !== undefined) git.ask('branch', '-D', BRANCH);
}

const readAgreements = ({ gitFolder }: Project) => gitFolder?.readState(AGREEMENTS, agreementsSchema);

/** The one asked for; else the one first shared with, `origin`, or the only one. */
function chooseRemote(git: Git, project: Project, asked?: string) {
  const listed = [...`${git.run(['remote', '-v'])}`.matchAll(/^(.+?)\t(.*) \((fetch|push)\)/gm)];
  const names = unique(listed.map(([, name]) => name));
  const isKnown = (text = ''): boolean => names.includes(text) || text.includes(':') || (!!text && !!statOf(text));
  const obvious = names.find((name) => name === 'origin' || names.length === 1);
  const chosen = asked ?? [readAgreements(project)?.usual, obvious].find(isKnown);
  if (chosen === undefined && names.length === 0) return undefined;
  const fix = `Run \`carryover sync <remote>\` with one of ${[...names, 'a URL or a path'].join(', ')}.`;
  if (chosen === undefined) throw new UsageProblem('There are several remotes, and none is origin.', fix);
  const isUsable = isKnown(chosen) && chosen[0] !== '-';
  if (!isUsable) throw new Problem(`There is no remote called ${withoutLogin(chosen)}.`, fix);
  const target = names.includes(chosen) || !statOf(chosen) ? chosen : resolve(chosen);
  const urlsFor = (use: string) => listed.flatMap((it) => (it[1] === target && it[3] === use ? (it[2] ?? []) : []));
  const urls = names.includes(target) ? urlsFor('push') : [target];
  // Memory is fetched from where it is pushed, which a `pushurl` makes another place.
  const source = urls.includes(urlsFor('fetch')[0] ?? target) ? target : (urls[0] ?? target);
  const address = withoutLogin(urls.join(', '));
  return { target, source, name: withoutLogin(target), address, refs: `refs/carryover/${shortHash(address, 12)}` };
}

/** A yes to sharing all covers the facts, and not the reverse. Each yes takes the place of the one before. */
function consent(project: Project, remote: Remote | undefined, yes?: boolean) {
  // An address with a login in it is not written down.
  const isPlain = remote?.target === remote?.name;
  const { agreed = [], usual = isPlain ? remote?.target : undefined } = readAgreements(project) ?? {};
  const agreementTo = (level: string): string => shortHash(`${project.root}\n${remote?.address}\n${level}`, 16);
  const [all, facts] = [agreementTo('all'), agreementTo('facts')];
  const { chosen, warnings } = readSettings(project);
  // It was the default once, and whoever agreed to it keeps it.
  const keepsAll = !chosen['sync.share'] && warnings.length === 0 && agreed.includes(all);
  if (keepsAll) project.set('sync.share', 'all');
  const sharesAll = keepsAll || chosen['sync.share'] === 'all';
  const hadAgreed = agreed.includes(all) || (!sharesAll && agreed.includes(facts));
  const now = [...agreed.filter((each) => each !== all && each !== facts), sharesAll ? all : facts];
  if (remote && (yes || hadAgreed)) project.gitFolder?.writeState(AGREEMENTS, { agreed: now, usual });
  return { sharesAll, hadAgreed };
}

/** Neither is there if the remote has no memory yet. */
function fetchTip(git: Git, { source, refs }: Remote): { tip?: string; complaint?: string } {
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
