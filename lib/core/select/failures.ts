// Commands that failed: what they said, how it ended, and what the agent made of it.
import { asSentence, code } from '../text/cut.ts';
import { type Activity, checkRef, finalChecks, type Run, settles } from './activity.ts';
import { isSlip } from './commands.ts';
import type { Draft } from './draft.ts';
import { environmentFault, errorLines } from './results.ts';
import type { Turn } from './turn.ts';

const FAILURES_KEPT = 3;
const FAILURES_WEIGHED = 30;

const errorOf = ({ text }: Draft): string => /` failed[^:]*: (.*)/.exec(text)?.[1]?.slice(0, 60) ?? text;
/** As when the whole suite is run, and then the one test that failed. */
const isSameError = (draft: Draft, other: Draft): boolean =>
  draft.ref === undefined && errorOf(draft) === errorOf(other);

/** Repeats of one failure collapse into one item, which says how it ended. */
export function failureDrafts({ runs, lastEdit }: Activity): Draft[] {
  const groups = new Map<string, Run[]>();
  for (const run of runs) if (!run.passed && !groups.get(run.label)?.push(run)) groups.set(run.label, [run]);
  const drafts = [...groups.values()].slice(-FAILURES_WEIGHED).flatMap((failures): Draft[] => {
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
    const weight = pass ? 1 : last.check ? 5 : 2;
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

/** An approach that failed for lack of network or disk was not ruled out, and teaches nothing. */
export function withEnvironmentTag(draft: Draft, { runs, lastEdit }: Activity): Draft {
  if (draft.section !== 'encountered') return draft;
  const run = runs.findLast(({ step }) => step < draft.step);
  // What an edit put right was the project's fault, however it looked.
  if (draft.kind === 'cause' && lastEdit >= 0 && runs.at(-1)?.passed) return draft;
  const followsFault = run && !run.passed && draft.step === run.step + 1 && environmentFault(errorLines(run.output));
  return followsFault || environmentFault(draft.text) ? { ...draft, kind: 'environment' } : draft;
}
