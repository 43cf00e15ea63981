import { type Activity, checkRef, finalChecks, type Run, settles } from '../../core/diary/activity.ts';
import type { Step, Turn } from '../../core/hosts/turn.ts';
import { commandLabel, isSlip } from '../../core/shell/commands.ts';
import { environmentFault, errorLines } from '../../core/shell/results.ts';
// Commands that failed: what they said, and what put it right.
import { asSentence, code, listSome } from '../../core/text/cut.ts';
import type { Draft } from '../draft.ts';

const FAILURES_KEPT = 3;
const FAILURES_WEIGHED = 30;

/** The files that were edited between a failure and its pass, or else the commands that ran. */
function remedy(between: readonly Step[]): string {
  const files = new Set(between.flatMap((step) => (step.kind === 'edit' ? step.path : [])));
  const commands = between.flatMap((step) => (step.kind === 'tool' && step.ran ? code(commandLabel(step.ran)) : []));
  if (files.size > 0) return `after the fix in ${listSome([...files], 3)}`;
  return commands.length > 0 ? `after ${commands.slice(-2).join(' and ')}` : 'on a later run';
}

/** Repeats of one failure collapse into one item, which says how it ended. */
function failureDraft(failures: readonly Run[], runs: readonly Run[], turn: Turn): (Draft & { error: string }) | [] {
  const [first, last] = [failures[0] as Run, failures.at(-1) as Run];
  const { label, check } = last;
  const isAnswer = (run: Run): boolean =>
    run.label === label || (!!run.check && !!check && settles(run.check, checkRef(check)));
  const pass = runs.find((run) => run.passed && run.step > last.step && isAnswer(run));
  const error = errorLines(pass ? first.output : last.output) || last.summary;
  const fault = environmentFault(error);
  // A lint warning that was put right on the spot, or a mistyped command, teaches nothing.
  if (!fault && (check ? pass && (check.kind === 'lint' || !error) : !error || isSlip(label, error))) return [];
  const times = failures.length > 1 ? ` ${failures.length} times` : '';
  const ending = pass ? `; passed ${remedy(turn.steps.slice(first.step, pass.step))}` : '';
  const tag = fault ? ` (environment: ${fault})` : '';
  return {
    section: 'encountered',
    text: asSentence(`${code(label)} failed${times}${tag}${error && `: ${error.replace(/\.$/, '')}`}${ending}`),
    by: 'tool',
    kind: fault ? 'environment' : 'failure',
    weight: pass ? 1 : check ? 3 : 2,
    source: `failed ${label}`,
    step: first.step,
    ref: !pass && check ? checkRef(check) : undefined,
    error,
  };
}

/** A check that the turn left failing is open work too, unless the surroundings were at fault. */
export function failureDrafts(activity: Activity, turn: Turn): Draft[] {
  const failed = activity.runs.filter(({ passed, isUnknown }) => !passed && !isUnknown);
  const labels = [...new Set(failed.map(({ label }) => label))].slice(-FAILURES_WEIGHED);
  const failures = labels
    .flatMap((label) =>
      failureDraft(
        failed.filter((run) => run.label === label),
        activity.runs,
        turn,
      ),
    )
    .filter(({ error, ref }, at, all) => ref || all.findIndex((other) => other.error === error) === at)
    .sort((a, b) => b.weight - a.weight)
    .slice(0, FAILURES_KEPT);
  const open = finalChecks(activity)
    .filter((run) => !run.passed && !environmentFault(errorLines(run.output)))
    .map(({ label, summary, check, step }): Draft => {
      const result = `${check.folder && ` in ${check.folder}`}${summary && ` (${summary})`}`;
      const state =
        step > activity.lastEdit ? `still fails${result}` : `failed${result}, and has not run since the edits`;
      const [text, source] = [`${code(label)} ${state}.`, `fails ${label}`];
      return { section: 'pending', text, by: 'tool', kind: 'check', weight: 6, source, step, ref: checkRef(check) };
    });
  return [...failures.map(({ error: _error, ...draft }) => draft), ...open];
}

/** An approach that failed for lack of network or disk was not ruled out, and teaches nothing. */
export function withEnvironmentTag(draft: Draft, { runs, lastEdit }: Activity): Draft {
  // What an edit put right was the project's fault, however it looked.
  if (draft.section !== 'encountered' || (draft.kind === 'cause' && lastEdit >= 0 && runs.at(-1)?.passed)) return draft;
  const run = runs.find(({ step, passed }) => step === draft.step - 1 && !passed);
  return environmentFault(`${draft.text} ${errorLines(run?.output ?? '')}`) ? { ...draft, kind: 'environment' } : draft;
}
