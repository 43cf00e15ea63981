// Long memory as a function of the logs, the ledger, a person's own lines, the cap and a date.
import { gist } from '../text/words.ts';
import type { Item } from './item.ts';
import type { Ledger } from './ledger.ts';
import { formatLongMemory, isPersonsLine, longLine, withRivalWording } from './long-memory.ts';
import type { Block, Page } from './page.ts';
import { type Resolved, resolve } from './resolve.ts';
import { timelineItem } from './timeline.ts';
import { isLasting, valueOn } from './value.ts';

const TIMELINE_DAYS = 14;
/** After this many lines in a row that do not fit, the file counts as full. */
const MISFITS = 3;

export interface Condensing {
  current: Page;
  /** The days to read afresh, with all their items. Lines from other days are taken as they stand. */
  days: ReadonlyMap<string, readonly Item[]>;
  ledger: Ledger;
  cap: number;
  today: string;
  /** Called on each item that is about to be written. */
  checked?(item: Item): Item;
}

export interface Condensed {
  text: string;
  /** The person's own lines leave no room. They are kept all the same. */
  isOverCap: boolean;
}

const bytes = (text: string): number => Buffer.byteLength(text);

export function condense({ current, days, ledger, cap, today, checked }: Condensing): Condensed {
  const sources = { logged: [...days.values()].flat(), wholeDays: new Set(days.keys()), long: current, ledger, today };
  const now = resolve(sources);
  const logged = new Map(now.logged.map((item) => [item.id, item]));
  const hasEnded = ({ id }: Item): boolean =>
    ledger.has('forgotten', id) || !!logged.get(id)?.ticked || !!logged.get(id)?.replacedBy;
  const stored = new Map(sources.logged.map((item) => [item.id, item]));
  const blocks = current.blocks
    .filter((block) => !block.isConflictMarker && (!block.item || (isPersonsLine(block) && !hasEnded(block.item))))
    .map((block) => withRivalWording(stored.get(block.item?.id ?? ''), block));
  const base = { ...current, blocks };
  const own = blocks.flatMap(({ item }) => item ?? []);
  const room = cap - bytes(formatLongMemory(base, []));
  const items = candidates(now, [...days.keys()], own);
  const lines = fill(ranked(items, today), own, room, checked);
  const inLogOrder = items.toSorted((a, b) => compare(a.date, b.date)).flatMap(({ id }) => lines.get(id) ?? []);
  return { text: formatLongMemory(base, inLogOrder), isOverCap: room < 0 };
}

function candidates(now: Resolved, datesRead: readonly string[], own: readonly Item[]): Item[] {
  const taken = new Set([...own.map(({ id }) => id), ...now.all.map(({ restates }) => restates)]);
  const standing = now.all.filter(now.stands);
  const byDate = new Map(datesRead.map((date): [string, Item[]] => [date, []]));
  for (const item of now.logged) if (now.stands(item)) byDate.get(item.date)?.push(item);
  const timeline = [
    ...standing.filter(({ kind, date }) => kind === 'day' && !byDate.has(date)),
    ...[...byDate].flatMap(([date, items]) => (date < now.today && timelineItem(date, items)) || []),
  ];
  return [...standing.filter(isLasting), ...timeline].filter((item) => !taken.has(item.id) && !now.isDeleted(item));
}

/** Pins, then decisions and open work, then lessons, then the timeline; by value within each. */
function ranked(items: readonly Item[], today: string): Item[] {
  const tier = (item: Item): number =>
    item.pin ? 0 : { decided: 1, pending: 1, encountered: 2, done: 3 }[item.section];
  let timelineLines = 0;
  return items
    .map((item, position) => ({ item, position, tier: tier(item), value: valueOn(item, today) }))
    .sort(
      (a, b) => a.tier - b.tier || b.value - a.value || compare(b.item.date, a.item.date) || b.position - a.position,
    )
    .map(({ item }) => item)
    .filter((item) => item.kind !== 'day' || timelineLines++ < TIMELINE_DAYS);
}

function fill(
  items: readonly Item[],
  own: readonly Item[],
  room: number,
  checked?: Condensing['checked'],
): Map<string, Block> {
  const said = new Set(own.map(({ text }) => gist(text)));
  const lines = new Map<string, Block>();
  let left = room;
  let misfits = 0;
  let decisionLeftOut = false;
  for (const item of items) {
    // A short lesson must not sit in the room that a standing decision lacked.
    if (misfits >= MISFITS || (decisionLeftOut && !item.pin && ['encountered', 'done'].includes(item.section))) break;
    const words = item.kind === 'day' ? item.id : gist(item.text);
    if (said.has(words)) continue;
    const line = longLine(checked?.(item) ?? item);
    const cost = bytes(line.raw) + item.id.length + 2;
    if (cost <= left) {
      lines.set(item.id, line);
      said.add(words);
      left -= cost;
    } else {
      misfits++;
      decisionLeftOut ||= item.section === 'decided';
    }
  }
  return lines;
}

// Not localeCompare: the order must be the same on every machine, and loading a collator is slow.
const compare = (first = '', second = ''): number => (first < second ? -1 : Number(first > second));
