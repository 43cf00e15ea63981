// Where the diary's open lines are, so that neither a turn that ends one nor a reader has to go through the days.
import * as z from 'zod/mini';
import { canLapse, type Item, isLive, OPEN_DAYS } from '../format/item.ts';
import { addDays, daysBetween, localToday } from '../text/time.ts';
import type { Folder } from './folder.ts';
import { LOCAL } from './layout.ts';
import type { Store } from './store.ts';

const text = z.optional(z.string());
const openLineSchema = z.object({
  id: z.string(),
  date: z.string(),
  at: z.number(),
  kind: text,
  ref: text,
  session: text,
  branch: text,
});
/** A line that a later turn may end. If the list is lost, its lines lapse in their own time. */
export type OpenLine = z.infer<typeof openLineSchema>;

const LINES_KEPT = 100;
/** A line under Pending without a tick or a mark that ends it. */
const UNENDED = /^(?:[-*+•]|\d+[.)]) (?!\[[xX]\])(?!.* (?:lapsed|replaced|fact)=)/gm;
const TYPED_BOX = /^[-*+•] \[ ?\]/gm;

export const readOpenLines = (folder: Folder): OpenLine[] =>
  folder.readState(LOCAL.openLines, z.array(openLineSchema)) ?? [];

export function writeOpenLines(folder: Folder, lines: readonly OpenLine[]): void {
  const today = localToday();
  folder.writeState(
    LOCAL.openLines,
    lines.filter(({ date }) => daysBetween(date, today) <= OPEN_DAYS).slice(-LINES_KEPT),
  );
}

function openOn(store: Store, date: string): Item[] {
  const day = store.dayIfReadable(date);
  const lines = day
    ? [...day.matching(UNENDED, 'pending'), ...day.sheet.matching(TYPED_BOX, '').map(({ item }) => item)]
    : [];
  return lines.filter((line) => !line.isFact && isLive(line, store.today));
}

/** What a person left open does not lapse, so its days are noted for `openDiaryLines`. It reads all days. */
export function noteOpenDays(store: Store): void {
  const dates = store.dates().filter((date) => openOn(store, date).some((line) => !canLapse(line)));
  store.folder.writeState(LOCAL.openDays, dates);
}

/** Oldest first. A box that is typed into a day over a week old shows once a session has ended. */
export function openDiaryLines(store: Store): Item[] {
  const week = Array.from({ length: OPEN_DAYS + 2 }, (_, back) => addDays(store.today, 1 - back));
  const older = store.folder.readState(LOCAL.openDays, z.array(z.string())) ?? [];
  return store.shown([...new Set([...older, ...week])].sort().flatMap((date) => openOn(store, date)));
}
