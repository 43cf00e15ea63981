// A daily file of which only some lines are parsed. A search needs a few lines from each of many days.

import { versionOf } from '../../core/store/folder.ts';
import { DAYS, datesAmong, dayFile } from '../../core/store/layout.ts';
import { hash32 } from '../../core/text/hash.ts';
import { isDate } from '../../core/text/time.ts';
import { DAY_LAYOUT } from '../../old/memory/day.ts';
import type { Item } from '../../old/memory/item.ts';
import { isNewerFormat, itemsOf, parsePage } from '../../old/memory/page.ts';
import { proseItems } from '../../old/memory/prose.ts';
import type { Memory } from '../../old/store/memory.ts';
import { placeOf, traitsOf } from './postings.ts';

/** An item on one line, as Carryover writes it. */
const GENERATED_LINE = /^- [^\n]*<!-- id=(\S+) [^\n]*-->$/gm;

/** Oldest first. */
export const listedDates = (store: Memory): string[] =>
  datesAmong(store.tolerate(() => store.folder.names(DAYS)) ?? []);

/** 0 for a day with no file. */
export function dayVersion(store: Memory, date: string): number {
  const stats = store.tolerate(() => store.folder.stat(dayFile(date)));
  return stats ? hash32(versionOf(stats)) | 1 : 0;
}

export class DayText {
  readonly text: string;
  /** If so, the store has a warning, and the day has no items. */
  readonly isUnreadable: boolean;
  private readonly store: Memory;
  private readonly date: string;
  private readonly episodeSizes = new Map<string, number>();

  constructor(store: Memory, date: string) {
    const text = store.tolerate(() => {
      const found = isDate(date) ? (store.folder.read(dayFile(date))?.text ?? '') : '';
      // The store words the refusal.
      if (isNewerFormat(found)) store.day(date);
      return found;
    });
    this.store = store;
    this.date = date;
    this.text = text ?? '';
    this.isUnreadable = text === undefined;
  }

  /** About how many items it has. */
  get count(): number {
    return this.text.split('\n- ').length - 1;
  }

  /** The items of the wanted lines, and always all that a person typed or wrapped. */
  items(isWanted: (line: string, id: string) => boolean = () => true): Item[] {
    const { store, date } = this;
    const excerpt = this.text.replace(GENERATED_LINE, (line, id: string) => (isWanted(line, id) ? line : ''));
    const page = parsePage(excerpt.replace(/\n{3,}/g, '\n\n'), DAY_LAYOUT, date);
    const items = itemsOf(page).filter(({ kind }) => kind !== 'page');
    return [...items.map(store.checked), ...proseItems(page, date, store.redact)];
  }

  postingOf(item: Item, day: number): [place: number, traits: number] {
    return [placeOf(day, item), traitsOf(item, item.session ? this.episodeSize(item.session) : 1)];
  }

  private episodeSize(session: string): number {
    const size = this.episodeSizes.get(session) ?? this.text.split(`session=${session}`).length - 1;
    this.episodeSizes.set(session, size);
    return size;
  }
}
