// What a turn did, as opposed to what it said: checks, other commands and commits.
import { asSentence, code, groupBy, listSome, shortHash, unique, uniqueBy } from '#text';
import type { CheckCommand } from '../shell/commands.ts';
import * as shell from '../shell/commands.ts';
import { errorLines, type Result, readResult } from '../shell/results.ts';
import type { Draft } from './exchange.ts';
import { type CommandStep, type Step, stepsOf, type Turn } from './turn.ts';

type Run = Result & { step: number; label: string; check?: CheckCommand; output: string };

export interface Activity {
  runs: Run[];
  commits: { sha: string; subject: string; step: number }[];
  /** The index of the last step that changed a file; -1 if there was none. */
  lastEdit: number;
  /** The index of the last commit, also of one that printed no hash; -1 if there was none. */
  lastCommit: number;
}

function runsOf({ command, folder, output, failed }: CommandStep, step: number, root: string): Run[] {
  const checks = shell.checksOf(command, folder, root);
  const whole = { step, label: shell.commandLabel(command), output };
  if (checks.length === 0) return shell.isLookingAround(command) ? [] : [{ ...whole, passed: !failed, summary: '' }];
  const result = readResult(output, failed, shell.hidesExitCode(command));
  const main = checks.findLast(({ kind }) => kind === 'test') ?? checks.at(-1);
  const asPassed = (check: CheckCommand): Run => ({ ...whole, passed: true, label: check.label, check, summary: '' });
  if (result.passed) return checks.map((check) => ({ ...asPassed(check), ...(check === main && result) }));
  // Of several checks on one line, only counts of tests tell which one failed.
  const check = result.summary.includes('failed') ? main : checks[0];
  return [{ ...whole, ...result, check, label: checks.length === 1 && check ? check.label : whole.label }];
}

export function activityOf(turn: Turn, root: string): Activity {
  const activity: Activity = { runs: [], commits: [], lastEdit: -1, lastCommit: -1 };
  const byTools = stepsOf(turn, 'edit').map(({ path }) => path);
  const hasScriptWritten = turn.changedOnDisk?.some((path) => !byTools.includes(path));
  turn.steps.forEach((step, index) => {
    if (step.kind === 'edit' || (step.kind === 'tool' && step.mayWrite && hasScriptWritten)) activity.lastEdit = index;
    if (step.kind !== 'command') return;
    const commit = shell.commitOf(step.command, step.output);
    if (commit) activity.commits.push({ ...commit, step: index });
    if (commit || (shell.isCommit(step.command) && !step.failed)) activity.lastCommit = index;
    activity.runs.push(...runsOf(step, index, root));
  });
  return activity;
}

/** The last run of each kind of check in each folder, if its result is known. */
export function finalChecks({ runs }: Activity): (Run & { check: CheckCommand })[] {
  const checks = runs.flatMap(({ check, ...run }) => (check ? { ...run, check } : []));
  return uniqueBy(checks, ({ check }) => familyOf(check)).filter(({ isUnknown }) => !isUnknown);
}

export const describeRun = ({ label, passed, summary }: Result & { label: string }): string =>
  `${code(label)} ${passed ? 'passed' : 'failed'}${summary && ` (${summary.replace(/^(\d+) passed$/, '$1')})`}`;

/** A linter's pass says nothing about types. */
const familyOf = ({ kind, folder, label }: CheckCommand): string =>
  shortHash(`${kind === 'lint' && /tsc|type-?check|mypy|pyright/.test(label) ? 'types' : kind} ${folder}`, 4);

export const checkRef = (check: CheckCommand): string => `${familyOf(check)}:${shortHash(check.label, 4)}`;

const SOME_TESTS =
  / (?:-[tk]|-run|--grep|--testNamePattern)\b| (?!\.\/\.\.\.)\S*(?:[\w-]\/|::|\.[a-z]{2,3}\b)| -- [^-]/;

/** A pass answers any failure of its kind in its folder, unless it ran only some of the tests. */
export const settles = (passing: CheckCommand, failedRef: string): boolean =>
  checkRef(passing) === failedRef ||
  (failedRef.startsWith(familyOf(passing)) && (passing.kind !== 'test' || !SOME_TESTS.test(passing.label)));

const FAILURES_KEPT = 3;
const COMMANDS_WEIGHED = 30;

type Failure = { draft: Draft; error: string; wasPutRight: boolean };

/** The files that were edited between a failure and its pass, or else the commands that ran. */
function remedy(between: readonly Step[]): string {
  const files = unique(between.flatMap((step) => (step.kind === 'edit' ? step.path : [])));
  const commands = between.flatMap((step) =>
    step.kind === 'tool' && step.ran ? code(shell.commandLabel(step.ran)) : [],
  );
  if (files.length > 0) return `after the fix in ${listSome(files, 3)}`;
  return commands.length > 0 ? `after ${commands.slice(-2).join(' and ')}` : 'on a later run';
}

/** Repeats of one failure are one line, which says how it ended. */
function failureOf(failures: readonly Run[], runs: readonly Run[], turn: Turn): Failure | [] {
  const [first, last] = [failures[0] as Run, failures.at(-1) as Run];
  const { label, check } = last;
  const isAnswer = (run: Run): boolean =>
    run.label === label || (!!run.check && !!check && settles(run.check, checkRef(check)));
  const pass = runs.find((run) => run.passed && run.step > last.step && isAnswer(run));
  const error = errorLines(pass ? first.output : last.output) || last.summary;
  // A lint warning that was put right on the spot, or a mistyped command, teaches nothing.
  if (check ? pass && (check.kind === 'lint' || !error) : !error || shell.isSlip(label, error)) return [];
  const times = failures.length > 1 ? ` ${failures.length} times` : '';
  const ending = pass ? `; passed ${remedy(turn.steps.slice(first.step, pass.step))}` : '';
  const text = asSentence(`${code(label)} failed${times}${error && `: ${error.replace(/\.$/, '')}`}${ending}`);
  const draft: Draft = { section: 'encountered', text, by: 'tool', kind: 'failure', source: `failed ${label}` };
  return { draft, error, wasPutRight: !!pass };
}

/** A check that the turn left failing is open work too. */
export function failureDrafts(activity: Activity, turn: Turn): Draft[] {
  const failed = activity.runs.filter(({ passed, isUnknown }) => !passed && !isUnknown);
  const failures = [...groupBy(failed, ({ label }) => label).values()]
    .slice(-COMMANDS_WEIGHED)
    .flatMap((runs) => failureOf(runs, activity.runs, turn))
    .filter(({ error }, at, all) => all.findIndex((other) => other.error === error) === at)
    .sort((a, b) => Number(a.wasPutRight) - Number(b.wasPutRight))
    .slice(0, FAILURES_KEPT);
  const open = finalChecks(activity).flatMap(({ passed, label, summary, check, step }): Draft | [] => {
    const result = `${check.folder && ` in ${check.folder}`}${summary && ` (${summary})`}`;
    const isCurrent = step > activity.lastEdit;
    const state = isCurrent ? `still fails${result}` : `failed${result}, and has not run since the edits`;
    const [text, source] = [`${code(label)} ${state}.`, `fails ${label}`];
    return passed ? [] : { section: 'pending', text, by: 'tool', kind: 'check', source, ref: checkRef(check) };
  });
  return [...failures.map(({ draft }) => draft), ...open];
}
