// The sessions of the latest days, found in the diary by searching its comments.
import { type Day, headlineOf, statesTask } from '#diary';
import { asPattern, type Item, type Section } from '#format';
import { byTime, unique } from '#text';
import type { Store } from './store.ts';

const DAYS_SEARCHED = 8;
const SESSIONS_A_DAY = 12;

export class Session {
  /** Newest first. */
  readonly days: Day[] = [];

  constructor(
    readonly id: string,
    readonly last: Item,
  ) {}

  /** Its last `most` lines of a section, oldest first. `after` is a pattern for the rest of their comments. */
  lines(section: Section, most: number, after = ''): Item[] {
    const lines: Item[] = [];
    for (const day of this.days)
      if (lines.length < most) lines.unshift(...day.matching(this.pattern(after), section, most - lines.length));
    return lines;
  }

  /** The first entry whose request says what the work was, or else its first. */
  get opening(): Item {
    const first = this.days.at(-1)?.matching(this.pattern(), 'done', -3) ?? [];
    const standing = first.filter(({ replacedBy }) => !replacedBy);
    return standing.find((entry) => statesTask(headlineOf(entry).request)) ?? standing[0] ?? this.last;
  }

  count(after = ''): number {
    return this.days.flatMap((day) => day.sheet.textUnder('done').match(this.pattern(after)) ?? []).length;
  }

  get hasChanges(): boolean {
    return !!this.last.files || this.count('[^>]* (?:files|commit)=') > 0;
  }

  touches(folder: string): boolean {
    return this.count(`[^>]*(?:folder=|files=|,)${asPattern(folder)}[/ ]`) > 0;
  }

  /** The curator's facts carry their session too, but were not said in it. */
  private pattern(after = ''): RegExp {
    return new RegExp(`(?<! by=model) session=${asPattern(this.id)}(?= )${after}`, 'g');
  }
}

/** Newest first. `alsoOn` is a day to search even if it is not among the latest. */
export function recentSessions(store: Store, enough: number, alsoOn?: string): Session[] {
  const sessions = new Map<string, Session>();
  const searched = new Set<string>();
  const search = (date: string): void => {
    const day = searched.has(date) ? undefined : store.dayIfReadable(date);
    const done = day?.sheet.textUnder('done') ?? '';
    const latest = (key: RegExp): string[] => unique(done.match(key)?.reverse()).slice(0, SESSIONS_A_DAY);
    // Scripts may run all day, and must not crowd the person's sessions out.
    const byPeople = done.includes(' scripted=1') ? latest(/ session=\S+ (?![^>]* scripted=1)/g) : [];
    for (const key of new Set([...byPeople, ...latest(/ session=\S+ /g)])) {
      const last = sessions.has(key) ? undefined : day?.sheet.last('done', key)?.item;
      if (last?.session) sessions.set(key, new Session(last.session, last));
      if (day) sessions.get(key)?.days.push(day);
    }
    searched.add(date);
  };
  for (const date of store.latestDates()) {
    // One more day than it takes, since a session may have begun the day before.
    const isLast = [...sessions.values()].filter(({ last }) => !last.scripted).length >= enough;
    search(date);
    if (searched.size === DAYS_SEARCHED || isLast) break;
  }
  if (alsoOn) search(alsoOn);
  return [...sessions.values()].sort((a, b) => byTime(b.last, a.last));
}
