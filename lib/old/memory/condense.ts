// Long memory as a function of the logs, the ledger, a person's own lines, the cap and a date.

import type { Ledger } from '../../core/format/ledger.ts';
import { dedupeKey } from '../../core/text/words.ts';
import { type Item, isLive, isPersons } from './item.ts';
import { formatLongMemory, headingFor, isPersonsLine, longLine, withRivalWording } from './long-memory.ts';
import { inOrderOfWorth } from './long-order.ts';
import type { Block, Page } from './page.ts';
import { resolve } from './resolve.ts';
import { isLasting } from './value.ts';

/** Each section is sure of this share of the room, so that none can starve another. */
const SECTION_SHARE = 0.2;
/** What a line costs besides its text: the date, the comment, and its id in the front matter. */
export const LINE_OVERHEAD = 65;

export interface Condensing {
  current: Page;
  /** The lasting items of each day that was read, oldest day first. Lines from other days are taken as they stand. */
  days: ReadonlyMap<string, readonly Item[]>;
  ledger: Ledger;
  cap: number;
  today: string;
  /** Called on each item that is about to be written. */
  checked?(item: Item): Item;
}

export interface Condensed {
  text: string;
  /** The days that the file depends on. */
  dates: string[];
  /** The person's own lines leave no room. They are kept all the same. */
  isOverCap: boolean;
}

const bytes = (text: string): number => Buffer.byteLength(text);

export function condense({ current, days, ledger, cap, today, checked }: Condensing): Condensed {
  const stored = new Map([...days.values()].flat().map((item) => [item.id, item]));
  const now = resolve({ logged: [...stored.values()], wholeDays: new Set(days.keys()), long: current, ledger, today });
  const logged = new Map(now.logged.map((item) => [item.id, item]));
  const hasEnded = ({ id }: Item): boolean =>
    ledger.has('forgotten', id) || !!logged.get(id)?.ticked || !!logged.get(id)?.replacedBy;
  const blocks = current.blocks
    .filter((block) => !block.isConflictMarker && (!block.item || (isPersonsLine(block) && !hasEnded(block.item))))
    .map((block) => withRivalWording(stored.get(block.item?.id ?? ''), block));
  const base = { ...current, blocks };
  const own = blocks.flatMap(({ item }) => item ?? []);

  const lasting = now.all.filter(isLasting);
  const taken = new Set([...own.map(({ id }) => id), ...lasting.map(({ restates }) => restates)]);
  const facts = lasting.filter((item) => !taken.has(item.id) && now.stands(item));
  const pages = now.logged.filter((item) => item.kind === 'page' && isLive(item, today));
  const room = cap - bytes(formatLongMemory(base, []));
  const lines = fill(facts, pages, today, new Room(room, own, checked));
  const shown = facts
    .filter(({ id }) => lines.has(id))
    .sort((a, b) => (a.date < b.date ? -1 : Number(a.date > b.date)));
  return {
    text: formatLongMemory(
      base,
      shown.flatMap(({ id }) => lines.get(id) ?? []),
    ),
    dates: [...own, ...shown, ...pages].map(({ date }) => date),
    isOverCap: room < 0,
  };
}

/** Pins, a line for each section, what the person wrote, each section's share, and then the rest. */
function fill(facts: readonly Item[], pages: readonly Item[], today: string, room: Room): Map<string, Block> {
  const isPersonsWord = (item: Item): boolean => !!item.pin || item.kind === 'note' || isPersons(item);
  const persons = inOrderOfWorth(facts.filter(isPersonsWord), [], today);
  const others = facts.filter((item) => !isPersonsWord(item));
  const ranked = [...persons, ...inOrderOfWorth(others, pages, today)];
  const sections = [...new Set(ranked.map(headingFor))].map((name) => ranked.filter((it) => headingFor(it) === name));
  const share = room.left * SECTION_SHARE;
  room.take(persons.filter(({ pin }) => pin));
  room.take(sections.flatMap((section) => section.slice(0, 1)));
  room.take(persons);
  for (const section of sections) room.take(section, share);
  room.take(ranked);
  return room.lines;
}

class Room {
  readonly lines = new Map<string, Block>();
  left: number;
  private readonly said: Set<string>;
  private readonly checked: Condensing['checked'];

  constructor(room: number, own: readonly Item[], checked: Condensing['checked']) {
    this.left = room;
    this.said = new Set(own.map(({ text }) => dedupeKey(text)));
    this.checked = checked;
  }

  /** Takes each item that fits and says something new, until those given use `most`. */
  take(items: readonly Item[], most = Infinity): void {
    let used = 0;
    for (const item of items) {
      used += item.text.length + LINE_OVERHEAD;
      if (used > most) return;
      if (this.lines.has(item.id) || item.text.length > this.left || this.said.has(dedupeKey(item.text))) continue;
      const line = longLine(this.checked?.(item) ?? item);
      const cost = bytes(line.raw) + item.id.length + 2;
      if (cost > this.left) continue;
      this.lines.set(item.id, line);
      this.said.add(dedupeKey(item.text));
      this.left -= cost;
    }
  }
}
