// Fetch, merge, commit, push. The store's lock is held for the merge alone, never while git is at work.
import * as v from 'valibot';
import { Ledger } from '../../core/format/ledger.ts';
import { refreshBackup } from '../../core/store/backup.ts';
import { Folder, versionOf } from '../../core/store/folder.ts';
import { reportProblem, resolveProblem } from '../../core/store/health.ts';
import { CRITERIA, DAYS, HANDOFFS, LEDGER, LOCAL, LONG_MEMORY, REVISIONS } from '../../core/store/layout.ts';
import { acquireLock } from '../../core/store/lock.ts';
import type { Project } from '../../core/store/project.ts';
import { loadSettings, type Settings } from '../../core/store/settings.ts';
import { ifPossible, sleep } from '../../core/store/system.ts';
import { transact } from '../../core/store/transaction.ts';
import { Problem } from '../../core/text/problem.ts';
import { withoutErased } from '../forget/erase.ts';
import { eraseForgotten } from '../forget/forget.ts';
import { convertFiles } from '../migrate/convert.ts';
import { isOldFile } from '../migrate/is-due.ts';
import { kindOf, ledgerOf, STATE_FILES } from './files.ts';
import { GIT_TIMEOUT_MS, Git, type Version } from './git.ts';
import { mergeIncoming } from './merge-store.ts';
import { BRANCH, chooseRemote, consent, fetchTip, LOCAL_REF, type Remote, retireLocalBranch } from './remote.ts';

const PUSH_TRIES = 8;
const PUSH = ['push', '--quiet', '--no-follow-tags', '--no-signed', '--recurse-submodules=no'];
/** By remote, the last commit that was merged. By file, its versions here and in git when the two were last in step. */
const stateSchema = v.object({ bases: v.record(v.string(), v.string()), inStep: v.record(v.string(), v.string()) });

type Run = ReturnType<typeof consent> & { project: Project; git: Git; received: string[] };
type Result = ReturnType<typeof commitOn> & { status: string; failure?: Problem };

/** With `yes`, the person agrees to a first push. With `mayPrompt`, git may ask for a login. */
export async function sync(project: Project, asked?: string, yes = false, mayPrompt = false) {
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
    if (project.memory.stat(LOCAL.forgetting)) await eraseForgotten(project, loadSettings(project).settings);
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
    const refusal = mayPush && run.git.attempt([...PUSH, remote.target, `${LOCAL_REF}:refs/heads/${BRANCH}`]).complaint;
    if (!refusal) return { ...committed, status: mayPush ? 'pushed' : 'needs-yes' };
    // Twice on the same tip is a refusal, not a race.
    const isFinal = tries === PUSH_TRIES || (tries > 1 && refusedAt === tip);
    if (isFinal) return { ...committed, ...failed(`${remote.name} did not take the push: ${refusal}`) };
    refusedAt = tip;
    sleep(Math.random() * 100 * tries);
  }
}

const tombstonesIn = (ledger = ''): number => new Ledger(ledger).idsOf('forgotten').size;

/** Local versions from before something was forgotten still hold it, so they are let go. */
function saveLocally(run: Run): Result {
  const saved = tombstonesIn(run.git.ask('cat-file', 'blob', `${LOCAL_REF}:${LEDGER}`));
  const isClean = saved >= tombstonesIn(run.project.memory.read(LEDGER)?.text);
  const tip = isClean ? run.git.ask('rev-parse', '--verify', '--quiet', LOCAL_REF) : undefined;
  return { ...commitOn(run, run.git.version(tip)), status: 'local' };
}

/** The last merged commit counts only as far as the remote has it: its push may have failed, or been undone. */
function baseOf({ git, project: { memory } }: Run, tip: Version, remote: Remote, merged?: string): Version {
  // The release before kept it in a ref, which it also moved past files of a format that it could not read.
  const ref = `${remote.refs}/merged`;
  const wasRead = (): boolean => isOldFile(LONG_MEMORY, git.ask('cat-file', 'blob', `${ref}:${LONG_MEMORY}`) ?? '');
  const last = merged ?? (memory.stat(LOCAL.merged) && wasRead() ? ref : undefined);
  const commit = last && tip.commit && memory.stat(LONG_MEMORY) && git.ask('merge-base', last, tip.commit);
  return commit === tip.commit ? tip : git.version(commit);
}

/** Merges a remote's `parent` in, and commits what it lacks. Only files that changed on either side are read. */
function commitOn(run: Run, parent: Version, remote?: Remote) {
  const { project, git, sharesAll } = run;
  const { memory } = project;
  const { bases, inStep } = memory.readState(LOCAL.merged, stateSchema) ?? { bases: {}, inStep: {} };
  const base = remote ? baseOf(run, parent, remote, bases[remote.refs]) : parent;
  // When one of these changes, all files are looked at again.
  const terms = `${remote?.refs} ${sharesAll} ${tombstonesIn(memory.read(LEDGER)?.text)}`;
  const stampOf = (name: string): string => `${terms} ${versionOf(memory.stat(name))}`;
  const folders = [HANDOFFS, REVISIONS, ...(sharesAll ? [DAYS] : [])];
  const own = folders.flatMap((folder) => memory.list(folder).map((name) => `${folder}/${name}`));
  const names = [...new Set([...STATE_FILES, CRITERIA, ...own, ...parent.objects.keys()])].filter((name) => {
    const object = parent.objects.get(name);
    const isInStep = object === base.objects.get(name) && inStep[name] === `${stampOf(name)} ${object}`;
    return kindOf(name) === 'state' || (!isInStep && kindOf(name));
  });
  const before = git.read(parent, names);
  const theirs = convertFiles(before);
  theirs.set(LEDGER, ledgerOf(theirs.get(LEDGER)));
  const sides = remote && { theirs, base: base === parent ? theirs : convertFiles(git.read(base, names)) };
  const incoming = { theirs: new Map(), ...sides, names, sharesAll, author: remote && project.marker?.author };
  const { merged, store, stamps } = transact(memory, (opened) => {
    // An earlier try may have changed the cap.
    const merge = mergeIncoming(opened, project, loadSettings(project).settings, incoming);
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
  return { commit, changes, before, warnings: store.warnings };
}

/** `sync.auto`: nobody is there to ask, so it never prompts and never makes a first push. */
export async function syncInBackground(project: Project, settings: Settings): Promise<void> {
  if (!settings['sync.auto']) return;
  const { status, remote, failure } = await sync(project);
  const cause = `The memory has not been pushed to ${remote?.name}: the first push needs your yes.`;
  const problem = status === 'needs-yes' ? new Problem(cause, 'Run `carryover sync` to see what it shares.') : failure;
  if (problem) reportProblem(project, 'sync', problem);
  else resolveProblem(project, 'sync');
}
