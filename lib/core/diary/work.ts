// The state of the work on one branch in one worktree, and how a turn moves it along.
import * as v from 'valibot';
import { unique } from '#text';
import type { Redacted, Redactor } from '../redact/redact.ts';
import { type Activity, finalChecks } from './activity.ts';
import { editedFiles, type Turn } from './turn.ts';

const [text, flag] = [v.string(), v.boolean()];
const redacted = text as unknown as v.GenericSchema<Redacted>;
const optionalText = v.optional(text);

const checkSchema = v.object({
  turn: text,
  /** test, lint or build */
  kind: text,
  /** From the project's root; empty for the root itself. */
  folder: text,
  command: redacted,
  passed: flag,
  summary: redacted,
  date: text,
  /** When it had ended. */
  at: v.optional(v.number()),
  commit: optionalText,
  isEditedSince: flag,
  /** It ran on changes that the commit lacks. Only `verify` asks git. */
  wasDirty: v.optional(flag),
});

export const workSchema = v.object({
  branch: optionalText,
  worktree: text,
  /** When the last turn began and ended, and its session. */
  at: v.number(),
  endedAt: v.optional(v.number()),
  session: optionalText,
  /** The session that ended last, which a start after `/clear` goes on from. */
  closed: v.optional(v.object({ session: text, at: v.number() })),
  isScripted: flag,
  /** HEAD, as memory last saw it. */
  commit: optionalText,
  checks: v.array(checkSchema),
  /** Files edited since the last commit. */
  uncommitted: v.array(redacted),
  /** Files edited lately, committed or not. */
  files: v.array(redacted),
});

export type CheckRecord = v.InferOutput<typeof checkSchema>;
export type Work = v.InferOutput<typeof workSchema>;

const CHECKS_KEPT = 8;
const FILES_KEPT = 20;

export const atCommit = ({ commit, wasDirty }: CheckRecord): string =>
  commit ? ` at ${commit.slice(0, 7)}${wasDirty ? ' with uncommitted changes' : ''}` : '';

/** The last result of each kind is kept for each folder. */
export function withCheck(checks: readonly CheckRecord[], check: CheckRecord): CheckRecord[] {
  const others = checks.filter(({ kind, folder }) => kind !== check.kind || folder !== check.folder);
  return [check, ...others].slice(0, CHECKS_KEPT);
}

export const isSameCommit = (first?: string, second?: string): boolean =>
  !first || !second || first.startsWith(second) || second.startsWith(first);

/** `head` is the commit that is checked out, if the turn has only just ended. By `endedAt` the turn was over. */
type Moment = { date: string; head?: string; endedAt: number; redact: Redactor };

function checksAfter(work: Work, turn: Turn, activity: Activity, moment: Moment, commit?: string): CheckRecord[] {
  const { date, endedAt, redact } = moment;
  const earlier = work.checks.map((check) => {
    const isEditedSince = check.isEditedSince || (activity.lastEdit >= 0 && check.turn !== turn.id);
    // Committing what was just checked does not make the result old.
    const isCarried = activity.lastCommit >= 0 && !isEditedSince && check.commit === work.commit;
    return isCarried ? { ...check, commit, wasDirty: undefined } : { ...check, isEditedSince };
  });
  return finalChecks(activity).reduce((checks, { check: { kind, folder }, label, passed, summary, step }) => {
    const isEditedSince = activity.lastEdit > step;
    const result = { command: redact(label), passed, summary: redact(summary), isEditedSince };
    return withCheck(checks, { turn: turn.id, kind, folder, date, at: endedAt, commit, ...result });
  }, earlier);
}

export function advanceWork(work: Work, turn: Turn, activity: Activity, moment: Moment): Work {
  const commit = moment.head ?? activity.commits.at(-1)?.sha ?? work.commit;
  const wasCommitted = activity.lastCommit >= 0 || (work.commit !== undefined && !commit?.startsWith(work.commit));
  const edited = turn.steps.slice(activity.lastCommit + 1).flatMap((step) => (step.kind === 'edit' ? step.path : []));
  const recent = (files: Redacted[]): Redacted[] => unique(files).slice(0, FILES_KEPT);
  return {
    ...work,
    at: turn.at,
    endedAt: moment.endedAt,
    session: turn.session,
    isScripted: turn.isScripted,
    commit,
    checks: checksAfter(work, turn, activity, moment, commit),
    uncommitted: recent([...edited, ...(turn.changedOnDisk ?? []), ...(wasCommitted ? [] : work.uncommitted)]),
    files: recent([...editedFiles(turn), ...work.files]),
  };
}
