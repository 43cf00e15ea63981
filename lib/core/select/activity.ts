// What a turn did, as opposed to what it said: checks, other commands and commits.
import { code } from '../text/cut.ts';
import { shortHash } from '../text/hash.ts';
import { type CheckCommand, checkOf, commandLabel, commitOf, isCommit, isLookingAround } from './commands.ts';
import { type Result, readResult } from './results.ts';
import type { Turn } from './turn.ts';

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
