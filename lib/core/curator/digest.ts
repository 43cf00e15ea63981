// A turn, shortened for the model. Of what tools printed it holds only the verdict, so none of that can become a fact.

import { readMessage, withoutHearsay } from '../../old/select/sentences.ts';
import { activityOf, describeRun } from '../diary/activity.ts';
import { editedFiles, isClosingReply, type Step, type Turn } from '../hosts/turn.ts';
import { environmentFault, errorLines } from '../shell/results.ts';
import { keepEnds, listSome, oneLine } from '../text/cut.ts';

const FILES_SHOWN = 12;
const RUNS_SHOWN = 8;
/** Past this, a message is a pasted log or a listing. */
const LINE_LIMIT = 7000;
/** For all that the agent said in mid-turn. */
const FINDINGS_LIMIT = 3000;
const FINDING_LIMIT = 700;
const NARRATION =
  /^(?:(?:now|next|first|ok|good|great|perfect)\W+)*(?:let me|let's|i'll|i will|i need to)\b|^now\b.*:$/i;

export interface DigestLine {
  who: 'user' | 'agent' | 'observed';
  text: string;
  /** Said by the agent in mid-turn. */
  isAside?: boolean;
}

/** Without code blocks, quotations and hearsay, which is where an agent repeats files, pages and output. */
export const ownWords = (reply: string, { isAside = false } = {}): string =>
  withoutHearsay(readMessage(reply))
    .filter(({ text }) => !isAside || !NARRATION.test(text))
    .map(({ text, passage, opensPassage }) => (opensPassage && passage.marker ? `(${passage.marker}) ${text}` : text))
    .join(' ');

function spoken(step: Step, isClosing: boolean): DigestLine[] {
  switch (step.kind) {
    case 'reply':
      return [{ who: 'agent', text: ownWords(step.text, { isAside: !isClosing }), isAside: !isClosing }];
    case 'plan':
      return [{ who: 'agent', text: `A plan that the user approved: ${ownWords(step.text)}` }];
    case 'remark':
      return [{ who: 'user', text: step.text }];
    case 'answer':
      return [
        { who: 'agent', text: [step.question, ...step.passedOver].join(' | ') },
        { who: 'user', text: step.answer },
      ];
    case 'halt':
      return [{ who: 'observed', text: `The turn stopped early (${step.reason}).` }];
    default:
      return [];
  }
}

/** About `limit` characters at most. */
export function digestOf(turn: Turn, root: string, limit: number): DigestLine[] {
  const activity = activityOf(turn, root);
  const observed = (text: string): DigestLine => ({ who: 'observed', text });
  const byStep = turn.steps.map((step, index) => spoken(step, step.kind === 'reply' && isClosingReply(turn, index)));
  const lastRuns = [...new Map(activity.runs.map((run) => [run.label, run])).values()].slice(-RUNS_SHOWN);
  for (const run of lastRuns) {
    const fault = run.passed ? undefined : environmentFault(errorLines(run.output));
    byStep[run.step]?.push(observed(`${describeRun(run)}${fault ? ` (environment: ${fault})` : ''}`));
  }
  for (const { sha, step } of activity.commits) byStep[step]?.push(observed(`Commit ${sha}`));
  const files = editedFiles(turn);
  const lines = [
    { who: 'user' as const, text: turn.request },
    ...byStep.flat(),
    ...(files.length > 0 ? [observed(`Changed ${listSome(files, FILES_SHOWN)}`)] : []),
  ].filter(({ text }) => text.trim());
  return shortened(withFewerAsides(lines, Math.min(FINDINGS_LIMIT, limit / 4)), limit);
}

/** The longest stay: a finding takes more words than an announcement. */
function withFewerAsides(lines: readonly DigestLine[], limit: number): DigestLine[] {
  let room = limit;
  const asides = lines.filter(({ isAside }) => isAside).sort((a, b) => b.text.length - a.text.length);
  const kept = asides.filter(({ text }) => {
    room -= Math.min(text.length, FINDING_LIMIT);
    return room >= 0;
  });
  return lines.filter((line) => !line.isAside || kept.includes(line));
}

/** Short lines stay whole, and the room that they leave is shared among the long ones. */
function shortened(lines: readonly DigestLine[], limit: number): DigestLine[] {
  let room = limit;
  const texts = new Map<DigestLine, string>();
  for (const line of lines.toSorted((a, b) => a.text.length - b.text.length)) {
    const most = Math.min(line.isAside ? FINDING_LIMIT : LINE_LIMIT, room / (lines.length - texts.size));
    const text = oneLine(keepEnds(oneLine(line.text), Math.max(20, Math.floor(most))));
    texts.set(line, text);
    room -= text.length;
  }
  return lines.map((line) => ({ who: line.who, text: texts.get(line) ?? '' }));
}
