// Which open items a turn has finished.
import type { Item } from '../memory/item.ts';
import { coverage, sharedCount, wordSet } from '../text/words.ts';
import { type Activity, settles } from './activity.ts';
import { hasAny, withoutCues } from './cues.ts';
import type { Dialogue } from './dialogue.ts';
import { sentencesOf } from './passages.ts';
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

export interface Progress {
  finished: Item[];
  /** Worked on, but still open. */
  touched: Item[];
}

/** `open` holds the open items of the turn's own branch, from earlier turns. */
export function progressOn(
  open: readonly Item[],
  turn: Turn,
  { closing }: Dialogue,
  activity: Activity,
  finishedTasks: readonly string[],
): Progress {
  const progress: Progress = { finished: [], touched: [] };
  if (open.length === 0) return progress;
  const lastRun = activity.runs.findLast((run) => run.check);
  const didWork = activity.lastEdit >= 0 || activity.commits.length > 0 || activity.runs.some((run) => run.passed);
  const leavesOpen = ({ cues, headingCues }: Sentence): boolean =>
    [cues, headingCues].some((some) => hasAny(some, 'openWork', 'deferral', 'postponing', 'offer', 'blocker'));
  const said = (isOpen: boolean): string =>
    closing
      .filter((sentence) => isOpen === leavesOpen(sentence))
      .map(({ text }) => text)
      .join(' ');
  const achieved = subjectOf(
    [
      turn.request.slice(0, 600),
      said(false).slice(0, 1200),
      ...editedFiles(turn),
      ...activity.commits.map(({ subject }) => subject),
    ].join(' '),
  );
  const clues = [...achieved];
  const leftOpen = subjectOf(said(true));
  const succeeded =
    isAnswered(turn) &&
    lastRun?.passed !== false &&
    (didWork || /\b(?:is|are|now) (?:done|fixed|finished|resolved)\b/i.test(turn.request));

  for (const item of open) {
    // A cheap test first: most items have nothing to do with this turn.
    const isNear = mentionsSome(item.text.toLowerCase(), clues);
    const subject = subjectOf(
      isNear ? withoutCues(sentencesOf(item.text)[0] ?? '', ['openWork', 'workLabel', 'deferral', 'postponing']) : '',
    );
    const isAbout =
      subject.size > 0 &&
      sharedCount(subject, achieved) >= Math.min(2, subject.size) &&
      coverage(subject, achieved) >= 0.55;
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
