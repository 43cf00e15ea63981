// What a turn did, as opposed to what it said: checks, other commands and commits.
import { asSentence, code, groupBy, listSome, type Redacted, shortHash, unique, uniqueBy } from '#text';
import type { CheckCommand } from '../shell/commands.ts';
import * as shell from '../shell/commands.ts';
import { errorLines, type Result, readResult } from '../shell/results.ts';
import type { Draft } from './exchange.ts';
import { type Step, stepsOf, type Turn } from './turn.ts';

type Run = Result & { step: number; label: string; check?: CheckCommand; output: string };

export type CheckRun = Pick<Run, 'label' | 'passed' | 'summary'> & { check: CheckCommand; isEditedSince: boolean };

export interface Activity {
  files: Redacted[];
  runs: Run[];
  /** The last run of each kind of check in each folder, if its result is known. */
  checks: CheckRun[];
  commits: { sha: string; subject: string }[];
  /** The index of the last step that changed a file; -1 if there was none. */
  lastEdit: number;
  /** The index of the last commit, also of one that printed no hash; -1 if there was none. */
  lastCommit: number;
}

function runsOf({ command, folder, output, failed }: Step & { kind: 'command' }, step: number, root: string): Run[] {
  const checks = shell.checksOf(command, folder, root);
  const whole = { step, label: shell.commandLabel(command), output };
  if (checks.length === 0) return shell.isLookingAround(command) ? [] : [{ ...whole, passed: !failed, summary: '' }];
  const result = readResult(output, failed, shell.hidesExitCode(command));
  const main = shell.mainCheck(checks);
  const asPassed = (check: CheckCommand): Run => ({ ...whole, passed: true, label: check.label, check, summary: '' });
  if (result.passed) return checks.map((check) => ({ ...asPassed(check), ...(check === main && result) }));
  // Of several checks on one line, only counts of tests tell which one failed.
  const check = result.summary.includes('failed') ? main : checks[0];
  return [{ ...whole, ...result, check, label: checks.length === 1 && check ? check.label : whole.label }];
}

const madeCommit = (step: Step): boolean =>
  step.kind === 'command' && (step.failed ? !!shell.commitOf(step) : shell.isCommit(step.command));

export function activityOf(turn: Turn, root: string): Activity {
  const { steps, changedOnDisk = [] } = turn;
  const byTools = unique(stepsOf(turn, 'edit').map(({ path }) => path));
  const byScripts = changedOnDisk.filter((path) => !byTools.includes(path));
  const isEdit = (step: Step) => step.kind === 'edit' || (step.kind === 'tool' && step.mayWrite && byScripts[0]);
  const lastEdit = steps.findLastIndex(isEdit);
  const runs = steps.flatMap((step, index) => (step.kind === 'command' ? runsOf(step, index, root) : []));
  const ran = runs.flatMap(({ check, ...run }) => (check ? { ...run, check, isEditedSince: lastEdit > run.step } : []));
  const checks = uniqueBy(ran, ({ check }) => familyOf(check)).filter(({ isUnknown }) => !isUnknown);
  const commits = stepsOf(turn, 'command').flatMap((step) => shell.commitOf(step) ?? []);
  const lastCommit = steps.findLastIndex(madeCommit);
  return { files: [...byTools, ...byScripts], runs, checks, commits, lastEdit, lastCommit };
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

/** The files that were edited between a failure and its pass, or else the commands that ran. */
function remedy(between: readonly Step[]): string {
  const files = unique(between.flatMap((step) => (step.kind === 'edit' ? step.path : [])));
  const commands = between.flatMap((step) => (step.kind === 'tool' && step.ran) || []).map(shell.commandLabel);
  if (files.length > 0) return `after the fix in ${listSome(files, 3)}`;
  return commands.length > 0 ? `after ${commands.slice(-2).map(code).join(' and ')}` : 'on a later run';
}

/** Repeats of one failure are one line, which says how it ended. */
export function failureDrafts({ runs }: Activity, turn: Turn): Draft[] {
  const failed = runs.filter(({ passed, isUnknown }) => !passed && !isUnknown);
  const [mended, unmended] = [new Map<string, Draft>(), new Map<string, Draft>()];
  for (const [label, failures] of [...groupBy(failed, (run) => run.label)].slice(-COMMANDS_WEIGHED)) {
    const [first, { check, ...last }] = [failures[0] as Run, failures.at(-1) as Run];
    const isAnswer = (run: Run) => run.label === label || (run.check && check && settles(run.check, checkRef(check)));
    const pass = runs.find((run) => run.passed && run.step > last.step && isAnswer(run));
    const error = errorLines(pass ? first.output : last.output) || last.summary;
    // A lint warning that was put right on the spot, or a mistyped command, teaches nothing.
    if (check ? pass && (check.kind === 'lint' || !error) : !error || shell.isSlip(label, error)) continue;
    const times = failures.length > 1 ? ` ${failures.length} times` : '';
    const ending = pass ? `; passed ${remedy(turn.steps.slice(first.step, pass.step))}` : '';
    const text = asSentence(`${code(label)} failed${times}${error && `: ${error.replace(/\.$/, '')}`}${ending}`);
    const draft: Draft = { section: 'encountered', text, by: 'tool', kind: 'failure', source: `failed ${label}` };
    (pass ? mended : unmended).set(error, draft);
  }
  return [...new Map([...mended, ...unmended]).values()].slice(-FAILURES_KEPT);
}

export function openCheckDraft({ label, summary, check, isEditedSince }: CheckRun): Draft {
  const result = `${check.folder && ` in ${check.folder}`}${summary && ` (${summary})`}`;
  const text = `${code(label)} ${isEditedSince ? `failed${result}, and has not run since the edits` : `still fails${result}`}.`;
  return { section: 'pending', text, by: 'tool', kind: 'check', source: `fails ${label}`, ref: checkRef(check) };
}
