// How a turn moves the state of the work along.

import { editedFiles, type Turn } from '../hosts/turn.ts';
import type { Redacted, Redactor } from '../redact/redact.ts';
import { type Activity, finalChecks } from './activity.ts';
import { type CheckRecord, type Work, withCheck } from './work.ts';

const FILES_KEPT = 20;

export interface Moment {
  date: string;
  /** The commit that is checked out now, if the turn has only just ended. */
  head?: string;
  /** When the turn is known to have been over. */
  endedAt: number;
  redact: Redactor;
}

function checksAfter(work: Work, turn: Turn, activity: Activity, moment: Moment, commit?: string): CheckRecord[] {
  const { date, endedAt, redact } = moment;
  const earlier = work.checks.map((check) => {
    const isEditedSince = check.isEditedSince || (activity.lastEdit >= 0 && check.turn !== turn.id);
    // Committing what was just checked does not make the result old.
    const isCarried = activity.lastCommit >= 0 && !isEditedSince && check.commit === work.commit;
    return isCarried ? { ...check, commit, wasDirty: undefined } : { ...check, isEditedSince };
  });
  return finalChecks(activity).reduce((checks, { check: { kind, folder }, label, passed, summary, step }) => {
    const result = {
      command: redact(label),
      passed,
      summary: redact(summary),
      isEditedSince: activity.lastEdit > step,
    };
    return withCheck(checks, { turn: turn.id, kind, folder, date, at: endedAt, commit, ...result });
  }, earlier);
}

export function advanceWork(work: Work, turn: Turn, activity: Activity, moment: Moment): Work {
  const commit = moment.head ?? activity.commits.at(-1)?.sha ?? work.commit;
  const wasCommitted = activity.lastCommit >= 0 || (work.commit !== undefined && !commit?.startsWith(work.commit));
  const edited = turn.steps.flatMap((step, index) =>
    step.kind === 'edit' && index > activity.lastCommit ? step.path : [],
  );
  const recent = (files: Redacted[]): Redacted[] => [...new Set(files)].slice(0, FILES_KEPT);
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
