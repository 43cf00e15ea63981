// Where the diary's open lines are, so that neither a turn that ends one nor a reader has to go through the days.
import * as v from 'valibot';
import { type Item, isLive, OPEN_DAYS } from '#format';
import { dayFile, type Folder, LOCAL } from '#system';
import { addDays, daysBetween, ifPossible, localToday, unique } from '#text';
import type { Store } from './store.ts';

const text = v.optional(v.string());
const marks = { kind: text, ref: text, session: text, branch: text };
const lineSchema = v.object({ id: v.string(), date: v.string(), at: v.number(), ...marks });
/** A line that a later turn may end. If the list is lost, its lines lapse in their own time. */
export type OpenLine = v.InferOutput<typeof lineSchema>;

const openDaysSchema = v.object({ at: v.number(), dates: v.array(v.string()) });

/** The clock of files is coarser than the program's. */
const CLOCK_SLACK_MS = 20;
const LINES_KEPT = 100;
const UNENDED_LINE = /^(?:[-*+•]|\d+[.)]) (?!\[[xX]\])(?!.* (?:lapsed|replaced|fact)=)/gm;
const TYPED_BOX = /^[-*+•] \[ ?\]/gm;

export const readOpenLines = (folder: Folder): OpenLine[] =>
  folder.readState(LOCAL.openLines, v.array(lineSchema)) ?? [];

/** `at` is when its turn began. */
export const toOpenLine = (item: Item, at = 0): OpenLine => v.parse(lineSchema, { ...item, at });

export function writeOpenLines(folder: Folder, lines: readonly OpenLine[]): void {
  const current = lines.filter(({ date }) => daysBetween(date, localToday()) <= OPEN_DAYS);
  if (current.length === 0) folder.remove(LOCAL.openLines);
  else folder.writeState(LOCAL.openLines, current.slice(-LINES_KEPT));
}

function openOn(store: Store, date: string): Item[] {
  const day = store.dayIfReadable(date);
  const lines = day ? [...day.matching(UNENDED_LINE, 'pending'), ...day.matching(TYPED_BOX, '')] : [];
  return lines.filter((line) => !line.isFact && isLive(line, store.today));
}

/** Notes the days that have open lines, so that the others need not be read. It reads those that have changed. */
export function noteOpenDays(store: Store): void {
  const at = Date.now();
  const dates = daysWorthReading(store, store.dates()).filter((date) => openOn(store, date).length > 0);
  store.folder.writeState(LOCAL.openDays, { at, dates });
}

function daysWorthReading({ folder }: Store, candidates: readonly string[]): string[] {
  const { at = 0, dates = [] } = folder.readState(LOCAL.openDays, openDaysSchema) ?? {};
  const hasChanged = (date: string): boolean =>
    (ifPossible(() => folder.stat(dayFile(date)))?.ctimeMs ?? -1) >= at - CLOCK_SLACK_MS;
  return unique([...dates, ...candidates.filter((date) => at > Date.now() || hasChanged(date))]).sort();
}

/** Oldest first. A box that is typed into a day over a week old shows once a session has ended. */
export function openDiaryLines(store: Store): Item[] {
  const week = Array.from({ length: OPEN_DAYS + 2 }, (_, back) => addDays(store.today, 1 - back));
  return store.shown(daysWorthReading(store, week).flatMap((date) => openOn(store, date)));
}
