// Fetch, merge, commit, push. The store's lock is held for the merge alone, never while git is at work.
import * as v from 'valibot';
import { Ledger } from '../../core/format/ledger.ts';
import { refreshBackup } from '../../core/store/backup.ts';
import { Folder, versionOf } from '../../core/store/folder.ts';
import { reportProblem, resolveProblem } from '../../core/store/health.ts';
import * as layout from '../../core/store/layout.ts';
import { acquireLock } from '../../core/store/lock.ts';
import type { Project } from '../../core/store/project.ts';
import type { Settings } from '../../core/store/settings.ts';
import { ifPossible, sleep } from '../../core/store/system.ts';
import { transact } from '../../core/store/transaction.ts';
import { listSome } from '../../core/text/cut.ts';
import { Problem } from '../../core/text/problem.ts';
import { eraseForgotten } from '../forget/forget.ts';
import { convertFiles } from '../migrate/convert.ts';
import { isOldFile } from '../migrate/is-due.ts';
import { kindOf, STATE_FILES } from './files.ts';
import { GIT_TIMEOUT_MS, Git, type Version } from './git.ts';
import { mergeIncoming } from './merge-store.ts';
import { filesToShare, ledgerOf } from './outgoing.ts';
import { BRANCH, chooseRemote, consent, fetchTip, LOCAL_REF, push, type Remote, retireLocalBranch } from './remote.ts';

const { LEDGER, LOCAL, LONG_MEMORY } = layout;
const PUSH_TRIES = 8;
const WAIT_MS = 120_000;

/** By remote, the last commit that was merged. By file, its version here and in git when the two were last in step. */
const stateSchema = v.object({ bases: v.record(v.string(), v.string()), inStep: v.record(v.string(), v.string()) });

interface Run extends ReturnType<typeof consent> {
  project: Project;
  settings: Settings;
  git: Git;
  remote?: Remote;
  /** The files that changed here. */
  received: string[];
  warnings: Problem[];
}

/** `before` is what the branch held before the changes. After a failure, the memory was still saved locally. */
type Result = ReturnType<typeof commitOn> & { status: string; failure?: Problem };
export type Outcome = Run & Result;

/** With `yes`, the person agrees to a first push. With `mayPrompt`, git may ask for a login. */
type Options = { remote?: string; yes?: boolean; mayPrompt?: boolean };

export async function sync(project: Project, settings: Settings, options: Options): Promise<Outcome> {
  if (!project.checkout) throw new Problem('Sync needs a git repository.', `Run \`git init\` in ${project.root}.`);
  const git = new Git(project.root, options.mayPrompt);
  const remote = chooseRemote(git, project, options.remote);
  const lock = acquireLock(project.memory, LOCAL.syncLock, WAIT_MS, 3 * GIT_TIMEOUT_MS);
  try {
    // Only sync writes these refs, so a lock on one was left by a git that was killed.
    const gitFolder = new Folder(project.checkout.commonDir);
    for (const ref of [LOCAL_REF, `${remote?.refs}/fetched`]) ifPossible(() => gitFolder.remove(`${ref}.lock`));
    retireLocalBranch(project);
    const run = {
      project,
      settings,
      git,
      remote,
      received: [],
      warnings: [],
      ...consent(project, remote, options.yes),
    };
    const result = remote ? exchange(run, remote, options.yes || run.hadAgreed) : saveLocally(run);
    if (project.memory.stat(LOCAL.forgetting)) await eraseForgotten(project, settings);
    return { ...run, ...result };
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
    const refusal = mayPush && push(run.git, remote);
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
  // The released version kept it in a ref, which it also moved past files of a format that it could not read.
  const ref = `${remote.refs}/merged`;
  const wasRead = (): boolean => isOldFile(LONG_MEMORY, git.ask('cat-file', 'blob', `${ref}:${LONG_MEMORY}`) ?? '');
  const last = merged ?? (memory.stat(LOCAL.merged) && wasRead() ? ref : undefined);
  const commit = last && tip.commit && memory.stat(LONG_MEMORY) && git.ask('merge-base', last, tip.commit);
  return commit === tip.commit ? tip : git.version(commit);
}

/** Merges a remote's `parent` in, and commits what it lacks. Only files that changed on either side are read. */
function commitOn(run: Run, parent: Version, remote?: Remote) {
  const { project, settings, git, sharesAll } = run;
  const { memory } = project;
  const { bases, inStep } = memory.readState(LOCAL.merged, stateSchema) ?? { bases: {}, inStep: {} };
  const base = remote ? baseOf(run, parent, remote, bases[remote.refs]) : parent;
  // When one of these changes, all files are looked at again.
  const terms = `${remote?.refs} ${sharesAll} ${tombstonesIn(memory.read(LEDGER)?.text)}`;
  const stampOf = (name: string): string => `${terms} ${versionOf(memory.stat(name))}`;
  const folders = [layout.HANDOFFS, layout.REVISIONS, ...(sharesAll ? [layout.DAYS] : [])];
  const own = folders.flatMap((folder) => memory.list(folder).map((name) => `${folder}/${name}`));
  const names = [...new Set([...STATE_FILES, layout.CRITERIA, ...own, ...parent.objects.keys()])].filter((name) => {
    const object = parent.objects.get(name);
    const isInStep = object === base.objects.get(name) && inStep[name] === `${stampOf(name)} ${object}`;
    return kindOf(name) === 'state' || (!isInStep && kindOf(name));
  });
  const before = git.read(parent, names);
  const theirs = convertFiles(before);
  theirs.set(LEDGER, ledgerOf(theirs.get(LEDGER)));
  const incoming = { theirs, base: base === parent ? theirs : convertFiles(git.read(base, names)) };
  const { files, stamps } = transact(memory, (opened) => {
    const unmerged = { store: opened, cap: settings.longMemoryBytes, received: [] };
    const { store, cap, received } = remote ? mergeIncoming(opened, project, settings, incoming) : unmerged;
    const sharing = { theirs, present: parent.objects, sharesAll, cap, author: project.marker?.author || undefined };
    const files = filesToShare(store, [...new Set([...names, ...received])], sharing);
    // Restoring an older copy would look like undoing what has just come in.
    if (received.length > 0) refreshBackup(project);
    run.received.push(...received);
    run.warnings.push(...store.warnings);
    return { files, stamps: names.map(stampOf) };
  });
  const changes = new Map([...files].filter(([name, text]) => text !== (before.get(name) ?? '')));
  const commit = changes.size > 0 ? git.commit(LOCAL_REF, parent.commit, changes) : parent.commit;
  if (commit && changes.size === 0) git.run(['update-ref', '--no-deref', LOCAL_REF, commit]);
  const { objects } = changes.size > 0 ? git.version(commit) : parent;
  for (const [index, name] of names.entries()) inStep[name] = `${stamps[index]} ${objects.get(name)}`;
  memory.writeState(LOCAL.merged, { bases: { ...bases, ...(remote && { [remote.refs]: commit }) }, inStep });
  const refused = parent.refused.flatMap((path) => (base.refused.includes(path) ? [] : JSON.stringify(path)));
  const cause = `From ${remote?.name}, these were not taken: ${listSome(refused, 5)}.`;
  if (refused.length > 0) run.warnings.push(new Problem(cause, 'Only memory files are, as text of up to 16 MB.'));
  return { commit, changes, before };
}

/** `sync.auto`: nobody is there to ask, so it never prompts and never makes a first push. */
export async function syncInBackground(project: Project, settings: Settings): Promise<void> {
  if (!settings['sync.auto']) return;
  const { status, remote, failure, warnings } = await sync(project, settings, {});
  const cause = `The memory has not been pushed to ${remote?.name}: the first push needs your yes.`;
  const unasked = status === 'needs-yes' && new Problem(cause, 'Run `carryover sync` to see what would be shared.');
  const problem = failure ?? (unasked || warnings[0]);
  if (problem) reportProblem(project, 'sync', problem);
  else resolveProblem(project, 'sync');
}
