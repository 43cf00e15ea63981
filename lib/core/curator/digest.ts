// A turn, shortened for the model. Of what tools printed it holds only the verdict, so none of that can be promoted.
import { activityOf, describeRun } from '../select/activity.ts';
import { environmentFault, errorLines } from '../select/results.ts';
import { select } from '../select/select.ts';
import { readMessage, withoutHearsay } from '../select/sentences.ts';
import { editedFiles, isClosingReply, type Step, type Turn } from '../select/turn.ts';
import { keepEnds, listSome, oneLine } from '../text/cut.ts';

const DIGEST_LIMIT = 6000;
const MOST_LINES = 40;
const FILES_SHOWN = 12;

export interface DigestLine {
  who: 'user' | 'agent' | 'observed';
  text: string;
}

export interface Digest {
  lines: DigestLine[];
  /** What the rules select from it. One that the log lacks was deleted by a person, or known already. */
  picks: string[];
}

interface Sized extends DigestLine {
  /** Its claim on the room, when not everything fits. */
  share: number;
}

/** Without code blocks, quotations and hearsay, which is where an agent repeats files, pages and output. */
const ownWords = (reply: string): string =>
  withoutHearsay(readMessage(reply))
    .map(({ text, passage, opensPassage }) => (opensPassage && passage.marker ? `(${passage.marker}) ${text}` : text))
    .join(' ');

function spoken(step: Step, isClosing: boolean): Sized[] {
  switch (step.kind) {
    case 'reply':
      return [{ who: 'agent', text: ownWords(step.text), share: isClosing ? 6 : 1 }];
    case 'plan':
      return [{ who: 'agent', text: `Approved plan: ${ownWords(step.text)}`, share: 3 }];
    case 'remark':
      return [{ who: 'user', text: step.text, share: 3 }];
    case 'answer':
      return [
        { who: 'agent', text: [step.question, ...step.passedOver].join(' | '), share: 1 },
        { who: 'user', text: step.answer, share: 2 },
      ];
    case 'halt':
      return [{ who: 'observed', text: `The turn stopped early (${step.reason}).`, share: 1 }];
    default:
      return [];
  }
}

export function digestOf(turn: Turn, root: string): Digest {
  const activity = activityOf(turn, root);
  const observed = (text: string): Sized => ({ who: 'observed', text, share: 1 });
  const byStep = turn.steps.map((step, index) => spoken(step, step.kind === 'reply' && isClosingReply(turn, index)));
  for (const run of activity.runs) {
    const fault = run.passed ? undefined : environmentFault(errorLines(run.output));
    byStep[run.step]?.push(observed(`${describeRun(run)}${fault ? ` (environment: ${fault})` : ''}`));
  }
  for (const { sha, step } of activity.commits) byStep[step]?.push(observed(`Commit ${sha}`));
  const files = editedFiles(turn);
  const lines: Sized[] = [
    { who: 'user', text: turn.request, share: 4 },
    ...byStep.flat(),
    ...(files.length > 0 ? [observed(`Changed ${listSome(files, FILES_SHOWN)}`)] : []),
  ];
  const picks = select(turn, root)?.drafts.map(({ text }) => text) ?? [];
  return {
    lines: shortened(lines.map((line) => ({ ...line, text: oneLine(line.text) })).filter(({ text }) => text)),
    picks,
  };
}

/** Keeps the weightiest lines in their order, and passes the room that short ones leave on to the long ones. */
function shortened(all: readonly Sized[]): DigestLine[] {
  const kept = all.toSorted((a, b) => b.share - a.share || b.text.length - a.text.length).slice(0, MOST_LINES);
  let room = DIGEST_LIMIT;
  let shares = kept.reduce((sum, { share }) => sum + share, 0);
  const texts = new Map<Sized, string>();
  for (const line of kept.sort((a, b) => a.text.length / a.share - b.text.length / b.share)) {
    const text = keepEnds(line.text, Math.floor((room * line.share) / shares));
    texts.set(line, oneLine(text));
    room -= text.length;
    shares -= line.share;
  }
  return all.flatMap((line) => (texts.has(line) ? { who: line.who, text: texts.get(line) ?? '' } : []));
}
