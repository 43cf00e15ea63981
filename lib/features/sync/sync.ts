// Fetch, merge, commit, push. The store's lock is held for the merge alone, never while git is at work.
import { setTimeout as pause } from 'node:timers/promises';
import { refreshBackup } from '../../core/store/backup.ts';
import { reportProblem, resolveProblem } from '../../core/store/health.ts';
import { LEDGER, LOCAL } from '../../core/store/layout.ts';
import { acquireLock, type Lock } from '../../core/store/lock.ts';
import type { Project } from '../../core/store/project.ts';
import type { Settings } from '../../core/store/settings.ts';
import { listSome } from '../../core/text/cut.ts';
import { Problem } from '../../core/text/problem.ts';
import { transact } from '../../old/store/transaction.ts';
import { readVersion, type Version, writeVersion } from './commits.ts';
import { changesFrom, type Files } from './files.ts';
import { GIT_TIMEOUT_MS, Git } from './git.ts';
import { mergeIncoming, sharedEntries } from './incoming.ts';
import { filesToShare, worthCommitting } from './outgoing.ts';
import {
  BRANCH,
  chooseRemote,
  fetchTip,
  hasAgreed,
  LOCAL_REF,
  push,
  type Remote,
  RemoteProblem,
  recordAgreement,
  retireLocalBranch,
} from './remote.ts';
import { removeStaleRefLocks } from './stale-locks.ts';

const PUSH_TRIES = 8;
const WAIT_MS = 120_000;

export interface SyncOptions {
  remote?: string;
  /** The person agrees to a first push. */
  yes?: boolean;
  /** Git may ask for a login. */
  mayPrompt?: boolean;
}

export interface Outcome {
  status: 'local' | 'unchanged' | 'pushed' | 'needs-yes' | 'failed';
  remote?: Remote;
  /** The latest local version. */
  commit?: string;
  isFirstPush: boolean;
  /** The files that changed here. */
  received: Set<string>;
  /** What was committed, or would be pushed after a yes. */
  changes: Files;
  /** What the branch held before those changes. */
  before: Files;
  warnings: Problem[];
  /** Why the remote was not brought up to date. The memory was still saved locally. */
  failure?: Problem;
}

interface Run {
  project: Project;
  settings: Settings;
  git: Git;
  lock: Lock;
  outcome: Outcome;
}

export async function sync(project: Project, settings: Settings, options: SyncOptions): Promise<Outcome> {
  if (!project.checkout) throw new Problem('Sync needs a git repository.', `Run \`git init\` in ${project.root}.`);
  const git = new Git(project.root, options);
  const remote = await chooseRemote(git, project, options.remote);
  const none = new Map();
  const outcome: Outcome = {
    status: 'local',
    remote,
    isFirstPush: false,
    received: new Set(),
    changes: none,
    before: none,
    warnings: [],
  };
  const lock = acquireLock(project.memory, LOCAL.syncLock, WAIT_MS, 3 * GIT_TIMEOUT_MS);
  const run = { project, settings, git, lock, outcome };
  try {
    await removeStaleRefLocks(project.checkout, remote);
    retireLocalBranch(project);
    if (remote) await exchange(run, remote, options.yes === true);
    else await saveLocally(run);
  } catch (error) {
    if (!(error instanceof RemoteProblem)) throw error;
    await saveLocally(run);
    Object.assign(outcome, { status: 'failed', failure: error });
  } finally {
    lock.release();
  }
  outcome.warnings = [...new Map(outcome.warnings.map((warning) => [warning.message, warning])).values()];
  return outcome;
}

async function exchange(run: Run, remote: Remote, yes: boolean): Promise<void> {
  const { project, git, outcome } = run;
  const share = run.settings['sync.share'];
  outcome.isFirstPush = !hasAgreed(project, remote, share);
  for (let tries = 1, refusedAt: string | undefined; ; tries++) {
    const theirs = await readVersion(git, await fetchTip(git, remote));
    if (yes || !outcome.isFirstPush) recordAgreement(project, remote, share);
    // The last commit made here counts only as far as the remote has it: its push may have failed.
    const ancestor = theirs.commit && (await git.ask('merge-base', remote.mergedRef, theirs.commit));
    const base = ancestor === theirs.commit ? theirs : await readVersion(git, ancestor);
    outcome.warnings.push(...warningsAbout(theirs, base, remote));
    const files = merge(run, base, theirs);
    // Only now, with the files written: what they lack of this commit is from here on a deletion.
    if (theirs.commit) await git.setRef(remote.mergedRef, theirs.commit);
    const changes = worthCommitting(theirs.files, files);
    Object.assign(outcome, { changes, before: theirs.files });
    if (theirs.commit && changes.size === 0) return finish(run, 'unchanged', theirs.commit);
    if (outcome.isFirstPush && !yes) {
      outcome.status = 'needs-yes';
      await commitLocally(run, await readVersion(git, await git.commitAt(LOCAL_REF)), files);
      return;
    }
    // Its only parent is the remote's tip, so no earlier local version, and nothing forgotten since, goes with it.
    const commit = await writeVersion(git, remote.mergedRef, theirs, files);
    run.lock.assertHeld();
    const { isOk, complaint } = await push(git, remote, commit);
    if (isOk) {
      await git.setRef(remote.fetchedRef, commit);
      return finish(run, 'pushed', commit);
    }
    // Twice on the same tip is a refusal, not a race.
    if (tries === PUSH_TRIES || (tries > 1 && refusedAt === theirs.commit)) {
      const fix = `Nothing is lost. Check that you may push the branch ${BRANCH} there, then run \`carryover sync\` again.`;
      throw new RemoteProblem(`${remote.name} did not take the push: ${complaint}`, fix);
    }
    refusedAt = theirs.commit;
    await pause(Math.random() * 100 * tries);
  }
}

async function finish({ git, outcome }: Run, status: Outcome['status'], commit: string): Promise<void> {
  await git.setRef(LOCAL_REF, commit);
  Object.assign(outcome, { status, commit });
}

/** Returns what the branch should hold. */
function merge({ project, settings, lock, outcome }: Run, base: Version, theirs: Version): Files {
  lock.assertHeld();
  return transact(project.memory, (opened) => {
    const { store, cap, received } = mergeIncoming(opened, project, settings, {
      base: base.files,
      theirs: theirs.files,
    });
    const files = filesToShare(store, theirs, cap, settings['sync.share'] === 'knowledge');
    // Restoring an older copy would look like undoing what has just come in.
    refreshBackup(project);
    for (const name of received) outcome.received.add(name);
    outcome.warnings.push(...store.warnings);
    return files;
  });
}

/** Merging with the latest local version brings back files that have gone missing. */
async function saveLocally(run: Run): Promise<void> {
  const tip = await readVersion(run.git, await run.git.commitAt(LOCAL_REF));
  // A file that only a local version had was out of reach of a forget since.
  const isStale = forgottenIn(run.project.memory.read(LEDGER)?.text) > forgottenIn(tip.files.get(LEDGER));
  const safe = isStale ? await lastShared(run) : tip;
  const restorable = new Map([...tip.files].filter(([name]) => safe.files.has(name) || run.project.memory.stat(name)));
  const files = merge(run, { ...tip, files: restorable }, { ...tip, files: restorable });
  const changes = worthCommitting(tip.files, files);
  Object.assign(run.outcome, { changes, before: tip.files, commit: tip.commit });
  if (changes.size > 0) await commitLocally(run, tip, files);
}

const forgottenIn = (ledger?: string): number => sharedEntries(ledger).filter(({ op }) => op === 'forgotten').length;

const lastShared = async ({ git, outcome }: Run): Promise<Version> =>
  readVersion(git, outcome.remote && (await git.commitAt(outcome.remote.fetchedRef)));

async function commitLocally(run: Run, tip: Version, files: Files): Promise<void> {
  const { git, outcome } = run;
  // Local versions from before something was forgotten still hold it, so they are let go.
  const isClean = forgottenIn(files.get(LEDGER)) <= forgottenIn(tip.files.get(LEDGER));
  const parent = tip.commit && isClean ? tip : await lastShared(run);
  const isSaved = tip.files.size === files.size && changesFrom(tip.files, files).size === 0;
  outcome.commit = isSaved ? tip.commit : await writeVersion(git, LOCAL_REF, parent, files);
}

function warningsAbout({ refused, newer }: Version, base: Version, { name }: Remote): Problem[] {
  const warnings: Problem[] = [];
  const fresh = refused.filter((path) => !base.refused.includes(path)).map((path) => JSON.stringify(path));
  if (fresh.length > 0) {
    const cause = `From ${name}, these were not taken: ${listSome(fresh, 5)}.`;
    warnings.push(new Problem(cause, 'Only memory files are: as plain text, of up to 16 MB, and not as links.'));
  }
  if (newer.length > 0) {
    const cause = `On ${name}, these have a newer format, and were not synced: ${listSome(newer, 5)}.`;
    warnings.push(new Problem(cause, 'Upgrade Carryover, then run `carryover init`.'));
  }
  return warnings;
}

/** `sync.auto`: nobody is there to ask, so it never prompts and never makes a first push. */
export async function syncInBackground(project: Project, settings: Settings): Promise<void> {
  if (!settings['sync.auto']) return;
  const { status, remote, failure, warnings } = await sync(project, settings, {});
  const unasked = new Problem(
    `The memory has not been pushed to ${remote?.name}: the first push needs your yes.`,
    'Run `carryover sync` to see what would be shared.',
  );
  const problem = failure ?? (status === 'needs-yes' ? unasked : warnings[0]);
  if (problem) reportProblem(project, 'sync', problem);
  else resolveProblem(project, 'sync');
}
