// Commands that failed: what they said, and what put it right.
import type { Step, Turn } from '../hosts/turn.ts';
import { commandLabel, isSlip } from '../shell/commands.ts';
import { errorLines } from '../shell/results.ts';
import { asSentence, code, listSome } from '../text/cut.ts';
import { type Activity, checkRef, finalChecks, type Run, settles } from './activity.ts';
import type { Draft } from './exchange.ts';

const FAILURES_KEPT = 3;
const COMMANDS_WEIGHED = 30;

interface Failure {
  draft: Draft;
  error: string;
  wasPutRight: boolean;
}

/** The files that were edited between a failure and its pass, or else the commands that ran. */
function remedy(between: readonly Step[]): string {
  const files = new Set(between.flatMap((step) => (step.kind === 'edit' ? step.path : [])));
  const commands = between.flatMap((step) => (step.kind === 'tool' && step.ran ? code(commandLabel(step.ran)) : []));
  if (files.size > 0) return `after the fix in ${listSome([...files], 3)}`;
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
  if (check ? pass && (check.kind === 'lint' || !error) : !error || isSlip(label, error)) return [];
  const times = failures.length > 1 ? ` ${failures.length} times` : '';
  const ending = pass ? `; passed ${remedy(turn.steps.slice(first.step, pass.step))}` : '';
  const text = asSentence(`${code(label)} failed${times}${error && `: ${error.replace(/\.$/, '')}`}${ending}`);
  const draft: Draft = { section: 'encountered', text, by: 'tool', kind: 'failure', source: `failed ${label}` };
  return { draft, error, wasPutRight: !!pass };
}

/** A check that the turn left failing is open work too. */
export function failureDrafts(activity: Activity, turn: Turn): Draft[] {
  const failed = activity.runs.filter(({ passed, isUnknown }) => !passed && !isUnknown);
  const failures = [...new Set(failed.map(({ label }) => label))]
    .slice(-COMMANDS_WEIGHED)
    .flatMap((label) =>
      failureOf(
        failed.filter((run) => run.label === label),
        activity.runs,
        turn,
      ),
    )
    .filter(({ error }, at, all) => all.findIndex((other) => other.error === error) === at)
    .sort((a, b) => Number(a.wasPutRight) - Number(b.wasPutRight))
    .slice(0, FAILURES_KEPT);
  const open = finalChecks(activity)
    .filter(({ passed }) => !passed)
    .map(({ label, summary, check, step }): Draft => {
      const result = `${check.folder && ` in ${check.folder}`}${summary && ` (${summary})`}`;
      const state =
        step > activity.lastEdit ? `still fails${result}` : `failed${result}, and has not run since the edits`;
      const [text, source] = [`${code(label)} ${state}.`, `fails ${label}`];
      return { section: 'pending', text, by: 'tool', kind: 'check', source, ref: checkRef(check) };
    });
  return [...failures.map(({ draft }) => draft), ...open];
}
