// The changes made to each recent day, so that they can be made again on a text that an editor saved from an old buffer.
// A day's `revision` is the length that its journal had when the day was written.
import { readFileSync } from 'node:fs';
import type { Day, DayChange } from '#diary';
import { dayFile, type Folder, isAsGitLeftIt, LOCAL } from '#system';
import { addDays, formatJsonLines, ifPossible, localToday } from '#text';

export const JOURNAL_DAYS = 7;

const journalOf = (date: string): string => `${LOCAL.journals}/${date}`;
const lengthOf = (folder: Folder, date: string): number => folder.stat(journalOf(date))?.size ?? 0;
const isKept = (date: string): boolean => date >= addDays(localToday(), -JOURNAL_DAYS);

export function replayMissedChanges(folder: Folder, day: Day): void {
  const revision = Number(day.sheet.field('revision'));
  if (!(revision < lengthOf(folder, day.date)) || isAsGitLeftIt(folder, dayFile(day.date))) return;
  const missed = readFileSync(folder.path(journalOf(day.date))).toString('utf8', revision);
  // A line that a crash has torn belongs to a turn that is captured again.
  for (const line of missed.split('\n')) ifPossible(() => day.apply(JSON.parse(line) as DayChange));
}

/** Call it before the day is written. */
export function recordChanges(folder: Folder, day: Day): void {
  if (isKept(day.date)) folder.appendLines(journalOf(day.date), formatJsonLines(day.changes));
  day.sheet.setField('revision', isKept(day.date) ? `${lengthOf(folder, day.date)}` : '');
}
