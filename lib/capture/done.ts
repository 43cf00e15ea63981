// The one Done item of a turn: "request → outcome. Files. Checks. Commits."
import { ITEM_LIMIT } from '../memory/item.ts';
import { asSentence, cut, listSome, oneLine } from '../text/cut.ts';
import { type Activity, describeRun, finalChecks } from './activity.ts';
import { cuesIn, isOnly } from './cues.ts';
import type { Draft } from './draft.ts';
import { passagesOf, sentencesOf } from './passages.ts';
import { closingText, editedFiles, isAnswered, stepsOf, type Turn } from './turn.ts';

const REQUEST_LIMIT = 160;
const FILES_LISTED = 12;

function requestText(turn: Turn): string {
  const words = [turn.request, ...stepsOf(turn, 'remark').map(({ text }) => text)].map(oneLine).filter(Boolean);
  const share = Math.max(60, Math.floor(REQUEST_LIMIT / words.length));
  return cut(words.map((text) => cut(text.replaceAll(' → ', ' -> '), share)).join(' / '), REQUEST_LIMIT * 1.5);
}

function ending(turn: Turn): string {
  if (isAnswered(turn)) return '';
  if (turn.isInProgress) return 'In progress.';
  const last = turn.steps.at(-1);
  return last?.kind === 'halt' && last.reason === 'error'
    ? 'Interrupted by an API error.'
    : 'Interrupted before it finished.';
}

function outcomeText(turn: Turn, taken: string): string {
  const said = closingText(turn) || (stepsOf(turn, 'reply').at(-1)?.text ?? '');
  const sentences = passagesOf(said)
    .flatMap(({ text }) => sentencesOf(text))
    .filter((sentence) => !isOnly(sentence, 'filler', 'yes') && !cuesIn(sentence).has('narration'));
  // What another item already says is not said twice, unless there is nothing else to say.
  const fresh = sentences.filter((sentence) => !taken.includes(sentence));
  return (fresh.length > 0 ? fresh : sentences.slice(0, 1)).map(asSentence).join(' ') || oneLine(said);
}

function factsText(turn: Turn, activity: Activity): string {
  const files = editedFiles(turn);
  const shortNames = files.join().length > 110 ? files.map((path) => path.split('/').at(-1) ?? path) : files;
  const commits = activity.commits.map(({ sha }) => sha.slice(0, 7));
  return [
    files.length > 0 && `Changed ${cut(listSome(shortNames, 5), 150)}.`,
    ...finalChecks(activity)
      .slice(-2)
      .map((run) => `${describeRun(run)}.`),
    commits.length > 0 && `Commit ${listSome(commits, 3)}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

export function doneDraft(turn: Turn, activity: Activity, others: readonly Draft[]): Draft {
  const lead = `${requestText(turn) || '(no text)'} →`;
  const tail = [ending(turn), factsText(turn, activity)].filter(Boolean).join(' ');
  const room = ITEM_LIMIT - 20 - lead.length - tail.length;
  const outcome = room > 30 ? cut(outcomeText(turn, others.map(({ text }) => text).join(' ')), room) : '';
  const files = editedFiles(turn).slice(0, FILES_LISTED);
  const commit = activity.commits.at(-1)?.sha.slice(0, 7);
  return {
    section: 'done',
    text: [lead, outcome, tail].filter(Boolean).join(' '),
    by: 'agent',
    weight: files.length > 0 || commit ? 5 : 3,
    step: -1,
    files: files.length > 0 ? files : undefined,
    commit,
  };
}
