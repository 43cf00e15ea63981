// What a turn did, as opposed to what it said: checks, other commands and commits.

import { type CommandStep, stepsOf, type Turn } from '../hosts/turn.ts';
import {
  type CheckCommand,
  checksOf,
  commandLabel,
  commitOf,
  hidesExitCode,
  isCommit,
  isLookingAround,
} from '../shell/commands.ts';
import { type Result, readResult } from '../shell/results.ts';
import { code } from '../text/cut.ts';
import { shortHash } from '../text/hash.ts';

export interface Run extends Result {
  step: number;
  label: string;
  check?: CheckCommand;
  output: string;
}

export interface Activity {
  runs: Run[];
  commits: { sha: string; subject: string; step: number }[];
  /** The index of the last step that changed a file; -1 if there was none. */
  lastEdit: number;
  /** The index of the last commit, also of one that printed no hash; -1 if there was none. */
  lastCommit: number;
}

function runsOf({ command, folder, output, failed }: CommandStep, step: number, root: string): Run[] {
  const checks = checksOf(command, folder, root);
  const whole = { step, label: commandLabel(command), output };
  if (checks.length === 0) return isLookingAround(command) ? [] : [{ ...whole, passed: !failed, summary: '' }];
  const result = readResult(output, failed, hidesExitCode(command));
  const main = checks.findLast(({ kind }) => kind === 'test') ?? checks.at(-1);
  if (result.passed)
    return checks.map((check) => ({
      ...whole,
      ...result,
      label: check.label,
      check,
      ...(check !== main && { summary: '' }),
    }));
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
    const commit = commitOf(step);
    if (commit) activity.commits.push({ ...commit, step: index });
    if (commit || (isCommit(step.command) && !step.failed)) activity.lastCommit = index;
    activity.runs.push(...runsOf(step, index, root));
  });
  return activity;
}

/** The last run of each kind of check in each folder, if its result is known. */
export function finalChecks({ runs }: Activity): (Run & { check: CheckCommand })[] {
  const checks = runs.flatMap(({ check, ...run }) => (check ? { ...run, check } : []));
  return [...new Map(checks.map((run) => [familyOf(run.check), run])).values()].filter(({ isUnknown }) => !isUnknown);
}

export function describeRun({ label, passed, summary, isUnknown }: Result & { label: string }): string {
  if (isUnknown) return `${code(label)} ran, with no result shown`;
  return `${code(label)} ${passed ? 'passed' : 'failed'}${summary && ` (${passed ? summary.replace(/^(\d+) passed$/, '$1') : summary})`}`;
}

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
