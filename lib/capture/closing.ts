// Which open items a turn has finished.
import type { Item } from '../memory/item.ts';
import { coverage, sharedCount, wordSet } from '../text/words.ts';
import { type Activity, settles } from './activity.ts';
import { cuesIn, hasAny } from './cues.ts';
import type { Dialogue } from './dialogue.ts';
import { sentencesOf } from './passages.ts';
import { editedFiles, isAnswered, type Turn } from './turn.ts';

/** Words that mark work as open, and say nothing of which work it is. */
const MARKERS = wordSet(
  'todo need needs next step steps remaining remains left open pending later not want like shall follow fix add fails failing must work tomorrow haven',
);

const subjectOf = (text: string): Set<string> => new Set([...wordSet(text)].filter((word) => !MARKERS.has(word)));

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
  const sentences = closing.map(({ text, passage }) => ({
    sentence: text,
    cues: cuesIn(`${passage.heading} ${text}`),
  }));
  const said = (isOpen: boolean): string =>
    sentences
      .filter(({ cues }) => isOpen === hasAny(cues, 'openWork', 'deferral', 'offer', 'blocker'))
      .map(({ sentence }) => sentence)
      .join(' ');
  const achieved = subjectOf(
    [
      turn.request.slice(0, 600),
      said(false).slice(0, 1200),
      ...editedFiles(turn),
      ...activity.commits.map(({ subject }) => subject),
    ].join(' '),
  );
  const leftOpen = subjectOf(said(true));
  const succeeded =
    isAnswered(turn) &&
    lastRun?.passed !== false &&
    (didWork || /\b(?:is|are|now) (?:done|fixed|finished|resolved)\b/i.test(turn.request));

  for (const item of open) {
    const subject = subjectOf(sentencesOf(item.text).slice(0, 2).join(' '));
    const isAbout = sharedCount(subject, achieved) >= Math.min(2, subject.size) && coverage(subject, achieved) >= 0.55;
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
