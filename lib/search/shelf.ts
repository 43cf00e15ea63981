// One store's items as they stand now, read a day at a time.
import { type Item, isReworded, turnOf } from '../memory/item.ts';
import type { Folder } from '../store/folder.ts';
import { Memory } from '../store/memory.ts';
import { isDate } from '../text/time.ts';
import { Catalog } from './catalog.ts';
import { proseItems } from './prose.ts';
import { Query } from './query.ts';

/** How many statements of one fact are followed from one to the next. */
const LONGEST_CHAIN = 12;

export class Shelf {
  readonly store: Memory;
  readonly catalog: Catalog;
  private readonly days = new Map<string, Item[]>();
  private loadedLong?: Item[];

  constructor(folder: Folder, options: { isHurried?: boolean } = {}) {
    this.store = new Memory(folder);
    this.catalog = new Catalog(this.store, options);
  }

  /** With the edits that a person made in long memory, and with the day's prose. */
  itemsOn(date: string): Item[] {
    const known = this.days.get(date);
    if (known) return known;
    const { store } = this;
    const logged = store.itemsOn(date);
    for (const edited of this.long.filter((item) => item.date === date)) {
      const item = logged.find(({ id }) => id === edited.id);
      if (item && isReworded(edited)) item.text = edited.text;
      if (item && edited.ticked) item.ticked = true;
    }
    const prose = isDate(date) ? store.tolerate(() => proseItems(store.day(date).page, date, store.redact)) : [];
    const items = [...logged, ...(prose ?? [])];
    this.days.set(date, items);
    return items;
  }

  /** What only long memory can lead to: lines that were typed or reworded there, or whose day is gone. */
  longOnly(isWanted: (item: Item) => boolean = () => true): Item[] {
    const { store } = this;
    const prose = store.tolerate(() => proseItems(store.longMemory(), '', store.redact)) ?? [];
    return [...this.long, ...prose].filter(isWanted).flatMap((item) => {
      if (!isDate(item.date) || !store.hasDay(item.date)) return item;
      if (item.hash && !isReworded(item)) return [];
      return this.itemsOn(item.date).find(({ id }) => id === item.id) ?? item;
    });
  }

  /**
   * Marks the items that later ones have replaced or closed, also by way of a restatement.
   * Returns them with the later statements and replacements that were met on the way.
   */
  followLinks(items: readonly Item[]): Item[] {
    const met = new Map(items.map((item) => [item.id, item]));
    for (let step = 0, latest = items; latest.length > 0 && step < LONGEST_CHAIN; step++) {
      for (const item of latest) item.replacedBy ??= this.store.ledger.find('replaced', item.id)?.to;
      latest = this.successorsOf(latest).filter(({ id }) => !met.has(id));
      for (const item of latest) met.set(item.id, item);
    }
    for (const item of [...met.values()].sort((a, b) => (a.date + a.time < b.date + b.time ? 1 : -1))) {
      for (const old of pick(met, item.replaces)) old.replacedBy ??= item.id;
      for (const old of pick(met, item.closes)) old.ticked = true;
      for (const old of pick(met, [item.restates])) {
        old.replacedBy ??= item.replacedBy;
        old.ticked ||= item.ticked;
      }
    }
    return [...met.values()];
  }

  private get long(): Item[] {
    this.loadedLong ??= this.store.longItems();
    return this.loadedLong;
  }

  /** The ids in an entry's comment are terms like any other, so a search finds the items that name these. */
  private successorsOf(items: readonly Item[]): Item[] {
    const linkable = items.filter((item) => item.section !== 'done' || item.replacedBy);
    if (linkable.length === 0) return [];
    const ids = new Set(linkable.map(({ id }) => id));
    const replacements = new Set(linkable.flatMap(({ replacedBy }) => replacedBy ?? []));
    const turns = new Set([...ids, ...replacements].map(turnOf).filter((turn) => /^[0-9a-z]+$/.test(turn)));
    const { leads } = this.catalog.find(Query.forWords([...turns]));
    const isSuccessor = ({ id, restates, replaces = [], closes = [] }: Item): boolean =>
      replacements.has(id) || [restates ?? '', ...replaces, ...closes].some((old) => ids.has(old));
    return [...new Set(leads.map(({ date }) => date))].sort().flatMap((date) => this.itemsOn(date).filter(isSuccessor));
  }
}

const pick = (items: ReadonlyMap<string, Item>, ids: readonly (string | undefined)[] = []): Item[] =>
  ids.flatMap((id) => items.get(id ?? '') ?? []);
