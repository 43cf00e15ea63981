// The sessions of the latest days, found in the diary by searching its comments.
import type { Day } from '../diary/day.ts';
import { headlineOf, statesTask } from '../diary/exchange.ts';
import type { Item, Section } from '../format/item.ts';
import { encodeValue } from '../format/line.ts';
import { byTime } from '../text/time.ts';
import type { Store } from './store.ts';

const DAYS_SEARCHED = 8;
const SESSIONS_A_DAY = 12;

const escapeRegExp = (text: string): string => text.replace(/[^\w]/g, '\\$&');

export class Session {
  readonly id: string;
  /** Its latest entry. */
  readonly last: Item;
  /** Newest first. */
  readonly days: Day[] = [];
  private readonly key: string;

  constructor(id: string, last: Item) {
    this.id = id;
    this.last = last;
    this.key = keyOf(id);
  }

  /** Its last `most` lines of a section, oldest first. `after` is a pattern for the rest of their comments. */
  lines(section: Section, most: number, after = ''): Item[] {
    const lines: Item[] = [];
    for (const day of this.days)
      if (lines.length < most)
        lines.unshift(...day.matching(new RegExp(this.key + after, 'g'), section, most - lines.length));
    return lines;
  }

  /** The first entry whose request says what the work was, or else its first. */
  get opening(): Item {
    const first =
      this.days
        .at(-1)
        ?.sheet.matching(new RegExp(this.key, 'g'), 'done', -3)
        .map(({ item }) => item) ?? [];
    const standing = first.filter(({ replacedBy }) => !replacedBy);
    return standing.find((entry) => statesTask(headlineOf(entry).request)) ?? standing[0] ?? this.last;
  }

  count(after = ''): number {
    const pattern = new RegExp(this.key + after, 'g');
    return this.days.reduce((sum, day) => sum + (day.sheet.textUnder('done').match(pattern)?.length ?? 0), 0);
  }

  /** Whether a request was made in this folder, or a file in it changed. */
  touches(folder: string): boolean {
    return this.count(`[^>]*(?:folder=|files=|,)${escapeRegExp(encodeValue(folder))}[/ ]`) > 0;
  }
}

const keyOf = (session: string): string => ` session=${escapeRegExp(encodeValue(session))}(?= )`;

/** Newest first. `alsoOn` is a day to search even if it is not among the latest. */
export function recentSessions(store: Store, enough: number, alsoOn?: string): Session[] {
  const sessions = new Map<string, Session>();
  const search = (date: string): void => {
    const day = store.dayIfReadable(date);
    const done = day?.sheet.textUnder('done') ?? '';
    // Scripts may run all day, and must not crowd the person's sessions out.
    const byPerson = done.includes(' scripted=1') ? done.match(/ session=\S+ (?![^>]* scripted=1)/g) : undefined;
    const latestOf = (keys: string[] | null | undefined): string[] =>
      [...new Set(keys?.reverse())].slice(0, SESSIONS_A_DAY);
    for (const key of new Set([...latestOf(byPerson), ...latestOf(done.match(/ session=\S+ /g))])) {
      const last = sessions.has(key) ? undefined : day?.sheet.last('done', key)?.item;
      if (last?.session) sessions.set(key, new Session(last.session, last));
      if (day) sessions.get(key)?.days.push(day);
    }
  };
  const searched: string[] = [];
  for (const date of store.latestDates()) {
    // One more day than it takes, since a session may have begun the day before.
    const isLast = [...sessions.values()].filter(({ last }) => !last.scripted).length >= enough;
    search(date);
    if (searched.push(date) === DAYS_SEARCHED || isLast) break;
  }
  if (alsoOn && !searched.includes(alsoOn)) search(alsoOn);
  return [...sessions.values()].sort((a, b) => byTime(b.last, a.last));
}

/** What Recent work is made from, oldest first. */
export const recentEntries = (store: Store): Item[] =>
  store
    .shown(
      recentSessions(store, 8)
        .reverse()
        .flatMap(({ opening, last }) => [opening, last]),
    )
    .filter(({ replacedBy }) => !replacedBy);
