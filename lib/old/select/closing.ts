// Which open items a turn has finished.

import { settles } from '../../core/diary/activity.ts';
import { editedFiles, isAnswered, type Turn } from '../../core/hosts/turn.ts';
import { coverage, sharedCount, wordSet } from '../../core/text/words.ts';
import { memoized } from '../memo.ts';
import type { Item } from '../memory/item.ts';
import { isAboutCommitting } from '../work.ts';
import { cuesIn, hasAny, withoutCues } from './cues.ts';
import { sentencesOf } from './paragraphs.ts';
import type { Selection } from './select.ts';

/** The share of an item's words that a turn must use to be about it. */
const SAME_WORK = 0.7;
const CLAUSE = /[,;，、]| but | except /;

const subjectOf = memoized((text) =>
  wordSet(withoutCues(text, 'openWork', 'workLabel', 'postponing').replace(/\b(?:add|fix|need|put off)\b/g, '')),
);

/** `open` holds the open items of the turn's own branch, from earlier turns. `touched` were worked on, and stay open. */
export function progressOn(
  open: readonly Item[],
  turn: Turn,
  { messages, activity, drafts }: Selection,
  finishedTasks: readonly string[],
): { finished: Item[]; touched: Item[] } {
  if (open.length === 0) return { finished: [], touched: [] };
  const clauses = messages
    .flatMap(({ voice, sentences }) => (voice === 'user' || voice === 'closing' ? sentences.slice(0, 12) : []))
    .flatMap(({ text, cues }) => (cues.has('deferral') ? text.split(CLAUSE) : text));
  // "Add A, but skip B" leaves B. Alone, "skip empty rows" is the work itself.
  const left = clauses.filter((text, at) => at > 0 && hasAny(cuesIn(text), 'deferral', 'postponing', 'offer'));
  const stillOpen = drafts.flatMap(({ section, by, text }) => (section === 'pending' && by !== 'user' ? text : []));
  const leftWords = wordSet([...left, ...stillOpen].join(' '));
  const achieved = wordSet(
    [...clauses, ...editedFiles(turn), ...activity.commits.map(({ subject }) => subject)].join(' '),
  );
  const didWork = activity.lastEdit >= 0 || activity.runs.some(({ passed }) => passed);
  const isReportedDone = /(?:\b(?:is|are|now)|['’]s) (?:done|fixed|finished|resolved)\b(?!\?)/i.test(turn.request);
  const lastCheck = activity.runs.findLast(({ check, isUnknown }) => check && !isUnknown);
  const hasSucceeded = isAnswered(turn) && lastCheck?.passed !== false && (didWork || isReportedDone);

  const touched: Item[] = [];
  const finished = open.filter((item) => {
    const { kind, ref = '', text } = item;
    if (kind === 'check') return activity.runs.findLast(({ check }) => check && settles(check, ref))?.passed;
    if (finishedTasks.includes(ref) || (activity.lastCommit >= 0 && isAboutCommitting(text))) return true;
    // A cheap test first: nearly every item fails it.
    if (sharedCount(wordSet(text), achieved) === 0) return false;
    const subject = subjectOf(sentencesOf(text)[0] ?? '');
    if (coverage(subject, achieved) < SAME_WORK) return false;
    const isDone = hasSucceeded && !ref.includes('+') && coverage(subject, leftWords) < 0.5;
    if (!isDone && didWork) touched.push(item);
    return isDone;
  });
  return { finished, touched };
}
