// Which open items a turn has finished.
import type { Item } from '../memory/item.ts';
import { coverage, sharedCount, wordSet } from '../text/words.ts';
import { type Activity, settles } from './activity.ts';
import type { Cue } from './cue.ts';
import { cuesIn, hasAny, withoutCues } from './cues.ts';
import type { Dialogue } from './dialogue.ts';
import { sentencesOf } from './paragraphs.ts';
import type { Sentence } from './sentences.ts';
import { editedFiles, isAnswered, type Turn } from './turn.ts';

/** Words that mark work as open, and say nothing of which work it is. */
const MARKERS = new Set(
  'todo need ne next step remain left open pend later not want lik shall follow fix add fail must work tomorrow haven'.split(
    ' ',
  ),
);

const subjectOf = (text: string): Set<string> => new Set([...wordSet(text)].filter((word) => !MARKERS.has(word)));
const mentionsSome = (text: string, words: readonly string[]): boolean => words.some((word) => text.includes(word));

const LEFT_BY_AGENT: Cue[] = ['openWork', 'deferral', 'postponing', 'offer', 'blocker'];
/** A person who says "we still need…" is asking for it. */
const LEFT_BY_PERSON: Cue[] = ['postponing'];
const CLAUSE = /(?<=[,;，、])| (?=but |and |except )/;

/** What these sentences take up, and what they leave. One may do both: "add A, but skip B". */
function sidesOf(sentences: readonly Sentence[], leaving: Cue[]): { taken: string; left: string } {
  const sides = { taken: '', left: '' };
  for (const { text, cues, headingCues } of sentences) {
    const clauses = cues.has('sparing') ? text.split(CLAUSE) : [text];
    const spared = clauses.length > 1 ? clauses.findIndex((clause) => cuesIn(clause).has('sparing')) : 0;
    // Alone, "skip empty rows" is the work itself.
    const isLeft = hasAny(cues, ...leaving) || (cues.has('sparing') && sides.taken !== '');
    const leftFrom = hasAny(headingCues, ...leaving) ? 0 : spared > 0 ? spared : isLeft ? 0 : clauses.length;
    for (const [at, clause] of clauses.entries()) sides[at < leftFrom ? 'taken' : 'left'] += ` ${clause}`;
  }
  return sides;
}

/** The request has the item's words with one exchanged in place: the same work, on something else. */
const isSibling = (subject: readonly string[], request: readonly string[], achieved: ReadonlySet<string>): boolean =>
  subject.some((word, at) => {
    const place = request.indexOf(subject[at - 1] ?? '') + 1;
    if (achieved.has(word) || place === 0 || subject.includes(request[place] ?? word)) return false;
    return at + 1 < subject.length
      ? request[place + 1] === subject[at + 1]
      : at > 1 && request[place - 2] === subject[at - 2];
  });

export interface Progress {
  finished: Item[];
  /** Worked on, but still open. */
  touched: Item[];
}

/** `open` holds the open items of the turn's own branch, from earlier turns. */
export function progressOn(
  open: readonly Item[],
  turn: Turn,
  { request, closing }: Dialogue,
  activity: Activity,
  finishedTasks: readonly string[],
): Progress {
  const progress: Progress = { finished: [], touched: [] };
  if (open.length === 0) return progress;
  const lastRun = activity.runs.findLast((run) => run.check);
  const didWork = activity.lastEdit >= 0 || activity.commits.length > 0 || activity.runs.some((run) => run.passed);
  const [asked, told] = [sidesOf(request, LEFT_BY_PERSON), sidesOf(closing, LEFT_BY_AGENT)];
  const subjects = activity.commits.map(({ subject }) => subject);
  const achieved = subjectOf(
    [asked.taken.slice(0, 600), told.taken.slice(0, 1200), ...editedFiles(turn), ...subjects].join(' '),
  );
  const clues = [...achieved];
  const leftOpen = subjectOf(`${asked.left} ${told.left}`);
  const requested = [...subjectOf(asked.taken.slice(0, 600))];
  const succeeded =
    isAnswered(turn) &&
    lastRun?.passed !== false &&
    (didWork || /(?:\b(?:is|are|now)|['’]s) (?:done|fixed|finished|resolved)\b(?!\?)/i.test(turn.request));

  for (const item of open) {
    // A cheap test first: most items have nothing to do with this turn.
    const isNear = mentionsSome(item.text.toLowerCase(), clues);
    const subject = subjectOf(
      isNear ? withoutCues(sentencesOf(item.text)[0] ?? '', ['openWork', 'workLabel', 'deferral', 'postponing']) : '',
    );
    const isAbout =
      subject.size > 0 &&
      sharedCount(subject, achieved) >= Math.min(2, subject.size) &&
      coverage(subject, achieved) >= 0.55 &&
      !isSibling([...subject], requested, achieved);
    const isFinished =
      item.kind === 'check'
        ? activity.runs.findLast((run) => run.check && settles(run.check, item.ref ?? ''))?.passed === true
        : finishedTasks.includes(item.ref ?? '') ||
          (isAbout && succeeded && !item.ref?.includes('+') && coverage(subject, leftOpen) < 0.5);
    if (isFinished) progress.finished.push(item);
    else if (isAbout && didWork) progress.touched.push(item);
  }
  return progress;
}
