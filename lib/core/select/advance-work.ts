// How a turn moves the state of the work along.
import { type CheckRecord, type Goal, type Work, withCheck } from '../memory/work.ts';
import type { Redacted, Redactor } from '../redact/redact.ts';
import { cut } from '../text/cut.ts';
import { contentWords } from '../text/words.ts';
import { type Activity, finalChecks } from './activity.ts';
import { cuesIn, opensWith, withoutCues } from './cues.ts';
import { requestLine } from './done.ts';
import type { Selection } from './select.ts';
import { isPlan } from './sentences.ts';
import { editedFiles, type Turn } from './turn.ts';

const REQUEST_LIMIT = 400;
const GOALS_KEPT = 4;
const CONSTRAINTS_KEPT = 3;
const FILES_KEPT = 20;

export interface Moment {
  date: string;
  /** The commit that is checked out now, if the turn has only just ended. */
  head?: string;
  /** When the turn is known to have been over. */
  endedAt: number;
  redact: Redactor;
}

/** Not a chore, a refusal or "go on". Nor a slash command: handed back as the task, it would be run again. */
const statesTask = (request: string, leastWords: number): boolean =>
  contentWords(withoutCues(request, 'chore', 'filler', 'yes')).length >= leastWords &&
  !/^[/$][\w:-]+(?:\s|$)/.test(request) &&
  !opensWith(request, 'carryOn', 'no', 'chore');

/**
 * A session's task is the request that it began with. Once that is committed, further edits may be a new task or an
 * afterthought, so none is named: only a new plan is sure to be one.
 */
function goalAfter(work: Work, turn: Turn, { activity }: Selection, { date, redact }: Moment): Goal | undefined {
  const [session, didEdit] = [turn.session ?? '', activity.lastEdit >= 0];
  const own = work.goals.find((goal) => goal.session === session);
  const request = redact(cut(requestLine(turn.request), REQUEST_LIMIT));
  const fresh = { session, turn: turn.id, date, request, constraints: [], isCommitted: false };
  if (own?.turn === turn.id) return own;
  if (isPlan(turn.request) || (!own && statesTask(turn.request, 2))) return fresh;
  if (own?.isCommitted && didEdit && statesTask(turn.request, 3)) return { ...fresh, request: redact('') };
  const [latest] = work.goals;
  if (own || (latest && opensWith(turn.request, 'carryOn'))) return own ?? (latest && { ...latest, session });
  return didEdit ? { ...fresh, request: redact('') } : undefined;
}

function goalsAfter(work: Work, turn: Turn, selection: Selection, moment: Moment): Goal[] {
  const goal = goalAfter(work, turn, selection, moment);
  if (!goal) return work.goals;
  const { lastEdit, lastCommit } = selection.activity;
  const added = selection.drafts
    .filter(
      ({ section, by, kind, text }) =>
        section === 'decided' && by === 'user' && !kind && opensWith(text, 'rule', 'standing'),
    )
    .filter(({ text }) => !cuesIn(text).has('passing') && !goal.constraints.some((old) => old.text === text))
    .map(({ text }) => ({ turn: turn.id, text: moment.redact(text) }));
  const constraints = [...goal.constraints, ...added].slice(-CONSTRAINTS_KEPT);
  const isCommitted = lastEdit === lastCommit ? goal.isCommitted : lastCommit > lastEdit;
  const others = work.goals.filter(({ session }) => session !== goal.session);
  return [{ ...goal, constraints, isCommitted }, ...others].slice(0, GOALS_KEPT);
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

export function advanceWork(work: Work, turn: Turn, selection: Selection, moment: Moment): Work {
  const { activity } = selection;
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
    goals: goalsAfter(work, turn, selection, moment),
    checks: checksAfter(work, turn, activity, moment, commit),
    uncommitted: recent([...edited, ...(turn.changedOnDisk ?? []), ...(wasCommitted ? [] : work.uncommitted)]),
    files: recent([...editedFiles(turn), ...work.files]),
  };
}
