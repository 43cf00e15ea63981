// What a turn did, as opposed to what it said: checks, failures, commits and tasks.
import { asSentence, code } from '../text/cut.ts';
import { shortHash } from '../text/hash.ts';
import { type CheckCommand, checkOf, commandLabel, commitOf, isCommit, isLookingAround, isSlip } from './commands.ts';
import type { Draft } from './draft.ts';
import { environmentFault, errorLines, type Result, readResult } from './results.ts';
import type { Turn } from './turn.ts';

const FAILURES_KEPT = 2;

export interface Run extends Result {
  step: number;
  label: string;
  check?: CheckCommand;
  output: string;
}

export interface Activity {
  runs: Run[];
  commits: { sha: string; subject: string; step: number }[];
  /** The index of the last edit; -1 if there was none. */
  lastEdit: number;
  /** The index of the last commit, also of one that printed no hash; -1 if there was none. */
  lastCommit: number;
}

export function activityOf(turn: Turn, root: string): Activity {
  const activity: Activity = { runs: [], commits: [], lastEdit: -1, lastCommit: -1 };
  turn.steps.forEach((step, index) => {
    if (step.kind === 'edit') activity.lastEdit = index;
    if (step.kind !== 'command') return;
    const commit = commitOf(step);
    if (commit) activity.commits.push({ ...commit, step: index });
    if (commit || (isCommit(step.command) && !step.failed)) activity.lastCommit = index;
    const check = checkOf(step.command, step.folder, root);
    if (!check && isLookingAround(step.command)) return;
    const result = check ? readResult(step.output, step.failed) : { passed: !step.failed, summary: '' };
    activity.runs.push({
      ...result,
      step: index,
      label: check?.label ?? commandLabel(step.command),
      check,
      output: step.output,
    });
  });
  return activity;
}

/** The last run of each kind of check in each folder. */
export const finalChecks = ({ runs }: Activity): (Run & { check: CheckCommand })[] => [
  ...new Map(
    runs.flatMap((run) =>
      run.check ? [[`${run.check.kind} ${run.check.folder}`, { ...run, check: run.check }] as const] : [],
    ),
  ).values(),
];

export const describeRun = ({ label, passed, summary }: Pick<Run, 'label' | 'passed' | 'summary'>): string =>
  `${code(label)} ${passed ? 'passed' : 'failed'}${summary && ` (${passed ? summary.replace(/^(\d+) passed$/, '$1') : summary})`}`;

/** Names a check as "kind and folder", a colon, then the exact command. */
export const checkRef = ({ kind, folder, label }: CheckCommand): string =>
  `${shortHash(`${kind} ${folder}`, 4)}:${shortHash(label, 4)}`;

/** A pass answers a failure of the same command; a run of the whole suite answers any of its kind. */
export function settles(passing: CheckCommand, failedRef: string): boolean {
  const ref = checkRef(passing);
  const isWholeSuite =
    !/ (?:-[tk]|-run|--grep|--testNamePattern)\b| (?!\.\/\.\.\.)\S*(?:[\w-]\/|::|\.[a-z]{2,3}\b)| -- [^-]/.test(
      passing.label,
    );
  return ref === failedRef || (isWholeSuite && ref.slice(0, 4) === failedRef.slice(0, 4));
}

const errorOf = ({ text }: Draft): string => /` failed[^:]*: (.*)/.exec(text)?.[1]?.slice(0, 60) ?? text;
/** As when the whole suite is run, and then the one test that failed. */
const isSameError = (draft: Draft, other: Draft): boolean =>
  draft.ref === undefined && errorOf(draft) === errorOf(other);

/** Repeats of one failure collapse into one item, which says how it ended. */
export function failureDrafts({ runs, lastEdit }: Activity): Draft[] {
  const groups = new Map<string, Run[]>();
  for (const run of runs) if (!run.passed) groups.set(run.label, [...(groups.get(run.label) ?? []), run]);
  const drafts = [...groups.values()].flatMap((failures): Draft[] => {
    const [first] = failures;
    const last = failures.at(-1);
    if (!first || !last) return [];
    const isAnswer = (run: Run): boolean =>
      run.label === last.label || (!!run.check && !!last.check && settles(run.check, checkRef(last.check)));
    const pass = runs.find((run) => run.passed && run.step > last.step && isAnswer(run));
    const error = errorLines(pass ? first.output : last.output) || last.summary;
    const fault = environmentFault(error);
    // A lint warning that was put right on the spot, or a mistyped command, teaches nothing.
    const isPutRight =
      pass &&
      last.check &&
      last.check.kind !== 'test' &&
      (last.check.kind === 'lint' || runs.some((run) => run.check?.kind === 'test'));
    if (!fault && (isPutRight || (!last.check && isSlip(last.label, error)))) return [];
    const times = failures.length > 1 ? ` ${failures.length} times` : '';
    const ending = pass ? `; passed ${lastEdit > first.step ? 'after the fix' : 'on a later run'}` : '';
    const tag = fault ? ` (environment: ${fault})` : '';
    const text = asSentence(
      `${code(last.label)} failed${times}${tag}${error && `: ${error.replace(/\.$/, '')}`}${ending}`,
    );
    const kind = fault ? 'environment' : 'failure';
    const ref = !pass && last.check ? checkRef(last.check) : undefined;
    const weight = pass || !last.check ? 2 : 5;
    return [
      { section: 'encountered', text, by: 'tool', kind, weight, source: `failed ${last.label}`, step: first.step, ref },
    ];
  });
  const kept = drafts
    .filter((draft, at) => !drafts.slice(0, at).some((other) => isSameError(draft, other)))
    .sort((a, b) => b.weight - a.weight)
    .slice(0, FAILURES_KEPT);
  return drafts.filter((draft) => kept.includes(draft));
}

/** A check that the turn left failing is open work, unless the surroundings were at fault. */
export const failingCheckDrafts = (activity: Activity): Draft[] =>
  finalChecks(activity)
    .filter((run) => !run.passed && !environmentFault(errorLines(run.output)))
    .map(({ label, summary, check, step }) => ({
      section: 'pending',
      text: `${code(label)} still fails${check.folder && ` in ${check.folder}`}${summary && ` (${summary})`}.`,
      by: 'tool',
      kind: 'check',
      weight: 6,
      source: `fails ${label}`,
      step,
      ref: checkRef(check),
    }));

/** What the agent says between a failed test or command and the edit that mends it explains the failure, in any language. */
export function mendingReplies(turn: Turn, { runs }: Activity): Set<number> {
  const replies = new Set<number>();
  const lastPass = runs.findLast((run) => run.passed)?.step ?? -1;
  runs.forEach(({ passed, check, step }, index) => {
    if (passed || step > lastPass || (check && check.kind !== 'test')) return;
    const between = turn.steps.slice(step, runs[index + 1]?.step);
    const edit = between.findIndex(({ kind }) => kind === 'edit');
    const reply = between.slice(0, Math.max(0, edit)).findLastIndex(({ kind }) => kind === 'reply');
    if (reply >= 0) replies.add(step + reply);
  });
  return replies;
}
