// The one Done item of a turn: "request → outcome. Files. Checks. Commits."
import { ITEM_LIMIT } from '../memory/item.ts';
import { NOT_COMMITTED } from '../memory/timeline.ts';
import { cut, listSome, oneLine } from '../text/cut.ts';
import { type Activity, describeRun, finalChecks } from './activity.ts';
import { isOnly } from './cues.ts';
import type { Dialogue } from './dialogue.ts';
import type { Draft } from './draft.ts';
import { offerIn } from './offers.ts';
import { isOption, joinSentences, lengthOf, type Sentence } from './sentences.ts';
import { isTelling, summarize } from './summary.ts';
import { editedFiles, isAnswered, stepsOf, type Turn } from './turn.ts';

const REQUEST_LIMIT = 160;
/** A turn that changed nothing gets this much, and more if its reply was long. */
const TALK_LIMIT = 320;
const SHORT_REMARK = 40;
const MANY_FILES = 3;
const FILES_LISTED = 12;
const SENTENCES_WEIGHED = 80;
const REPLIES_WEIGHED = 12;

function requestText(turn: Turn, dialogue: Dialogue): string {
  const words = [turn.request, ...stepsOf(turn, 'remark').map(({ text }) => text)].map(oneLine).filter(Boolean);
  const share = Math.max(50, Math.floor(REQUEST_LIMIT / words.length));
  const asked = cut(words.map((text) => cut(text, share)).join(' / '), REQUEST_LIMIT * 1.25);
  const offer = isOnly(turn.request, 'yes', 'no', 'filler') ? joinSentences(offerIn(dialogue.previous())) : '';
  return `${asked}${offer && ` (to: ${cut(offer, REQUEST_LIMIT)})`}`.replaceAll(' → ', ' -> ');
}

function ending(turn: Turn): string {
  if (isAnswered(turn)) return '';
  if (turn.isInProgress) return 'In progress.';
  const last = turn.steps.at(-1);
  return last?.kind === 'halt' && last.reason === 'error'
    ? 'Interrupted by an API error.'
    : 'Interrupted before it finished.';
}

function outcomeText(
  { closing, replies }: Dialogue,
  taken: string,
  room: number,
  isKnown: (text: string) => boolean,
  didWork: boolean,
): string {
  const told = closing.filter(isTelling).slice(0, SENTENCES_WEIGHED);
  const onTheWay = replies
    .filter(({ isClosing }) => !isClosing)
    .slice(-REPLIES_WEIGHED)
    // What the agent wondered on the way is no outcome, and may since have been ruled out.
    .flatMap(({ sentences }) => sentences.filter((sentence) => isTelling(sentence) && !sentence.cues.has('hedge')));
  const own = told.filter(({ text }) => !isKnown(text));
  if (told.length > 0 && own.length === 0 && replies.length === 1 && !didWork) return 'Answered from memory.';
  const isFresh = ({ text }: Sentence): boolean => !taken.includes(text.slice(8, -1));
  const outcome = summarize(own.filter(isFresh), room);
  // A turn that was cut short, or that ends with a bare "Done", is told by what was said on the way.
  const left = room - lengthOf(outcome);
  // Beside a real outcome, a few words such as "Running the tests first" add nothing.
  const least = outcome.length > 0 ? SHORT_REMARK : 0;
  const earlier =
    left > room / 2
      ? summarize(
          onTheWay
            .slice(-SENTENCES_WEIGHED)
            .filter(
              (sentence) =>
                isFresh(sentence) &&
                sentence.text.length >= least &&
                sentence.text.length < left &&
                !isKnown(sentence.text),
            ),
          left,
          { known: joinSentences(outcome) },
        )
      : [];
  const last = replies.at(-1)?.sentences ?? [];
  return cut(
    joinSentences(
      [[...outcome, ...earlier], own.slice(0, 1), last.slice(0, 2).filter((sentence) => !isOption(sentence))].find(
        (some) => some.length > 0,
      ) ?? [],
    ),
    room,
  );
}

function factsText(turn: Turn, activity: Activity): string {
  const files = editedFiles(turn);
  const names = files.join().length > 90 ? [...new Set(files.map((path) => path.split('/').at(-1) ?? path))] : files;
  const commits = activity.commits.map(({ sha }) => sha.slice(0, 7));
  const subject = commits.length === 1 ? oneLine(activity.commits[0]?.subject ?? '') : '';
  const checks = finalChecks(activity);
  const isLoose = turn.branch && !turn.isInProgress && activity.lastEdit > activity.lastCommit;
  return [
    files.length > 0 &&
      `Changed ${cut(listSome(names, names.join().length > 90 ? 3 : 6), 150)}${isLoose ? NOT_COMMITTED : ''}.`,
    // That the build passed goes without saying once the tests have.
    ...checks
      .filter(
        ({ passed, check }) => !passed || check.kind === 'test' || !checks.some((run) => run.check.kind === 'test'),
      )
      .slice(-2)
      .map((run) => `${describeRun(run)}.`),
    commits.length > 0 && `Commit ${listSome(commits, 3)}${subject && ` (${cut(subject, 70)})`}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

export function doneDraft(
  turn: Turn,
  dialogue: Dialogue,
  activity: Activity,
  others: readonly Draft[],
  isKnown: (sentence: string) => boolean,
): Draft {
  const files = editedFiles(turn).slice(0, FILES_LISTED);
  const commit = activity.commits.at(-1)?.sha.slice(0, 7);
  const didWork = files.length > 0 || commit !== undefined;
  const lead = `${requestText(turn, dialogue) || '(no text)'} →`;
  const tail = [ending(turn), factsText(turn, activity)].filter(Boolean).join(' ');
  const room =
    Math.min(ITEM_LIMIT - 2, didWork || tail ? Infinity : TALK_LIMIT + lengthOf(dialogue.closing) / 5) -
    lead.length -
    tail.length;
  const outcome =
    room > 30 ? outcomeText(dialogue, others.map(({ text }) => text).join(' '), room, isKnown, tail !== '') : '';
  return {
    section: 'done',
    text: [lead, outcome, tail].filter(Boolean).join(' '),
    by: 'agent',
    weight: files.length >= MANY_FILES ? 8 : didWork || /\/(?:pull|merge_requests)\/\d/.test(outcome) ? 5 : 3,
    step: -1,
    files: files.length > 0 ? files : undefined,
    commit,
  };
}
