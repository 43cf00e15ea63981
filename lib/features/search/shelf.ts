// One store's items as they stand now, read a day at a time.
import { type Item, isReworded, turnOf } from '../../core/memory/item.ts';
import { proseItems } from '../../core/memory/prose.ts';
import type { Resolved } from '../../core/memory/resolve.ts';
import type { Folder } from '../../core/store/folder.ts';
import { addDays, isDate } from '../../core/text/time.ts';
import { Catalog } from './catalog.ts';
import { ExcerptMemory } from './excerpt.ts';
import type { Lead } from './findings.ts';
import { Query } from './query.ts';

/** How many statements of one fact are followed from one to the next. */
const LONGEST_CHAIN = 12;

export class Shelf {
  readonly store: ExcerptMemory;
  readonly catalog: Catalog;
  private readonly days = new Map<string, Item[]>();
  private readonly excerpts = new Map<string, { lines: Set<number | undefined>; items: Item[] }>();

  constructor(folder: Folder, options: { isHurried?: boolean } = {}) {
    this.store = new ExcerptMemory(folder);
    this.catalog = new Catalog(this.store, options);
  }

  /** With the day's prose. */
  itemsOn(date: string): Item[] {
    const items = this.days.get(date) ?? this.itemsOf(date);
    this.days.set(date, items);
    return items;
  }

  /** The items that these entries may be, and perhaps others. */
  itemsAt(leads: readonly Lead[]): Item[] {
    const lines = new Map<string, Set<number | undefined>>();
    for (const { date, line } of leads) lines.set(date, (lines.get(date) ?? new Set()).add(line));
    return [...lines].flatMap(([date, wanted]) => {
      if (this.days.has(date) || wanted.has(undefined) || !this.catalog.isExact(date)) return this.itemsOn(date);
      const known = this.excerpts.get(date);
      if (known && [...wanted].every((line) => known.lines.has(line))) return known.items;
      const items = this.store.withExcerpt(date, wanted, () => this.itemsOf(date));
      this.excerpts.set(date, { lines: wanted, items });
      return items;
    });
  }

  /** What only long memory can lead to: lines that were typed or reworded there, or whose day is gone. */
  longOnly(isWanted: (item: Item) => boolean = () => true): Item[] {
    const { store } = this;
    const prose = store.tolerate(() => proseItems(store.longMemory(), '', store.redact)) ?? [];
    return [...store.longItems(), ...prose].filter(isWanted).flatMap((item) => {
      if (!isDate(item.date) || !store.hasDay(item.date)) return item;
      if (item.hash && !isReworded(item)) return [];
      return this.itemsOn(item.date).find(({ id }) => id === item.id) ?? item;
    });
  }

  /**
   * Marks the items that later ones have replaced or closed, also by way of a restatement.
   * Returns them with those later ones, and with what was replaced in the turns of the Done items among them.
   */
  followLinks(items: readonly Item[]): Resolved {
    const met = new Map(items.map((item) => [item.id, item]));
    for (let step = 0, latest = items; latest.length > 0 && step < LONGEST_CHAIN; step++) {
      latest = this.linkedTo(latest).filter(({ id }) => !met.has(id));
      for (const item of latest) met.set(item.id, item);
    }
    return this.store.resolveItems([...met.values()]);
  }

  private itemsOf(date: string): Item[] {
    const { store } = this;
    const prose = isDate(date) ? store.tolerate(() => proseItems(store.day(date).page, date, store.redact)) : [];
    return [...store.itemsOn(date), ...(prose ?? [])];
  }

  /** The ids in an entry's comment are terms like any other, so a search finds the items that name these. */
  private linkedTo(items: readonly Item[]): Item[] {
    const ids = new Set(items.map(({ id }) => id));
    const replacements = new Set(items.flatMap(({ replacedBy }) => replacedBy ?? []));
    const turns = [...new Set([...ids, ...replacements].map(turnOf))].filter((turn) => /^[0-9a-z]+$/.test(turn));
    // Links point back in time, give or take a time zone.
    const [earliest = ''] = items.map(({ date }) => date).sort();
    const findings = this.catalog.find(Query.forWords(turns), { since: isDate(earliest) ? addDays(earliest, -1) : '' });
    const leads = findings.best({ weights: turns.map(() => 1), rate: () => 1 }, Infinity);
    const isLinked = ({ id, replacedBy, restates = '', replaces = [], closes = [] }: Item): boolean =>
      replacements.has(id) ||
      [restates, ...replaces, ...closes].some((old) => ids.has(old)) ||
      (replacedBy !== undefined && ids.has(`${turnOf(id)}.0`));
    return this.itemsAt(leads).filter(isLinked);
  }
}
