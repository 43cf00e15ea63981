// How a turn moves the state of the work along.
import { type Goal, type Work, withCheck } from '../memory/work.ts';
import type { Redacted, Redactor } from '../redact/redact.ts';
import { cut, oneLine } from '../text/cut.ts';
import { contentWords } from '../text/words.ts';
import { type Activity, finalChecks } from './activity.ts';
import { cuesIn, hasAny, isOnly, openingCues } from './cues.ts';
import { sentencesOf } from './paragraphs.ts';
import { editedFiles, stepsOf, type Turn } from './turn.ts';

const REQUEST_LIMIT = 400;
const GOALS_KEPT = 4;
const CONSTRAINTS_KEPT = 3;
const FILES_KEPT = 20;
const SENTENCES_READ = 60;

const statesTask = (request: string): boolean =>
  contentWords(request.slice(0, 200)).length >= 2 &&
  // Handed back as the task, a slash command would be run again.
  !/^[/$][\w:-]+(?:\s|$)/.test(request) &&
  !isOnly(request, 'filler', 'yes') &&
  !hasAny(openingCues(request), 'carryOn', 'no') &&
  !(request.length < 60 && openingCues(request).has('yes'));

function isConstraint(sentence: string, isOpening: boolean): boolean {
  const cues = cuesIn(sentence);
  // "Without" and "only" limit a task where it is set; later they are mostly just words.
  if (cues.has('demand') || (isOpening && cues.has('constraint'))) return !hasAny(cues, 'trouble', 'obstacle', 'chore');
  return cues.has('rule') && sentence.split(/[,:;] | but | and /, 4).some((clause) => openingCues(clause).has('rule'));
}

/** A question, an answer, a long paste or "it still fails" belongs to the task in hand. */
const opensNewTask = ({ request, previousReply }: Turn): boolean =>
  !/^\W*[1-9A-D][).]/.test(request) &&
  !(/[?？]$/.test(previousReply) && openingCues(request).has('yes')) &&
  request.length < 2 * REQUEST_LIMIT &&
  contentWords(request).length >= 5 &&
  !/[?？]|\bstill\b/i.test(request);

function constraintsIn(turn: Turn, isOpening: boolean): string[] {
  const words = [turn.request, ...stepsOf(turn, 'remark').map(({ text }) => text)];
  return words
    .flatMap((text) => text.split('\n').flatMap((line) => sentencesOf(oneLine(line))))
    .filter((sentence) => sentence.length < 200 && !sentence.endsWith('?'))
    .slice(0, SENTENCES_READ)
    .filter((sentence) => isConstraint(sentence, isOpening));
}

/** A session keeps its first real request as its goal, until that work is committed and another is asked for. */
function goalsAfter(work: Work, turn: Turn, date: string, redact: Redactor): Goal[] {
  const session = turn.session ?? '';
  const own = work.goals.find((goal) => goal.session === session);
  const isWrappedUp = own?.isCommitted === true && work.uncommitted.length === 0 && opensNewTask(turn);
  const isNew = statesTask(turn.request) && own?.turn !== turn.id && (!own || isWrappedUp);
  const request = redact(cut(oneLine(turn.request), REQUEST_LIMIT));
  const goal = isNew
    ? { session, turn: turn.id, date, request, constraints: [], isCommitted: false }
    : (own ?? work.goals[0]);
  if (!goal) return [];
  const added = constraintsIn(turn, goal.turn === turn.id).filter(
    (text) => !goal.request.includes(text) && !goal.constraints.some((old) => old.text === text),
  );
  const constraints = [...goal.constraints, ...added.map((text) => ({ turn: turn.id, text: redact(text) }))].slice(
    -CONSTRAINTS_KEPT,
  );
  return [{ ...goal, session, constraints }, ...work.goals.filter((other) => other.session !== session)].slice(
    0,
    GOALS_KEPT,
  );
}

interface Moment {
  date: string;
  /** The commit that is checked out now, if the turn has only just ended. */
  head?: string;
  redact: Redactor;
}

export function advanceWork(work: Work, turn: Turn, activity: Activity, { date, head, redact }: Moment): Work {
  const lastCommit = activity.commits.at(-1);
  const commit = head ?? lastCommit?.sha ?? work.commit;
  const wasCommittedElsewhere = !lastCommit && work.commit !== undefined && commit?.startsWith(work.commit) === false;
  const editedAfterCommit = turn.steps.flatMap((step, index) =>
    step.kind === 'edit' && index > activity.lastCommit ? step.path : [],
  );
  let checks = work.checks.map((check) => ({
    ...check,
    isEditedSince: check.isEditedSince || (activity.lastEdit >= 0 && check.turn !== turn.id),
  }));
  // Committing what was just checked does not make the result old.
  if (lastCommit)
    checks = checks.map((check) =>
      check.isEditedSince || check.commit !== work.commit ? check : { ...check, commit, wasDirty: undefined },
    );
  for (const { check, passed, summary, step } of finalChecks(activity)) {
    const { kind, folder, label } = check;
    checks = withCheck(checks, {
      turn: turn.id,
      kind,
      folder,
      command: redact(label),
      passed,
      summary: redact(summary),
      date,
      commit,
      isEditedSince: activity.lastEdit > step,
    });
  }
  const goals = goalsAfter(work, turn, date, redact);
  if (goals[0] && lastCommit) goals[0].isCommitted = true;
  const recent = (files: Redacted[]): Redacted[] => [...new Set(files)].slice(0, FILES_KEPT);
  return {
    ...work,
    at: turn.at,
    isScripted: turn.isScripted,
    commit,
    goals,
    checks,
    uncommitted: recent([
      ...editedAfterCommit,
      ...(activity.lastCommit >= 0 || wasCommittedElsewhere ? [] : work.uncommitted),
    ]),
    files: recent([...editedFiles(turn), ...work.files]),
  };
}
