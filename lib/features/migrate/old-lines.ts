// Reading format 1, where an item's state was spread over its line, later lines, the ledger and long memory.
import { DROPPED, type Item, isHandEdited, isTypedId, turnOf } from '../../core/format/item.ts';
import type { Ledger } from '../../core/format/ledger.ts';
import { COMMENT, decodeValue } from '../../core/format/line.ts';
import type { Entry } from '../../core/format/sheet.ts';
import { shortHash } from '../../core/text/hash.ts';
import { addDays } from '../../core/text/time.ts';
import { normalizeWords } from '../../core/text/words.ts';

const OLD_KEY = /^(w|closes|replaces|restates|touched|pin|said|scope|when|sessions|lines|reviewed|seen)=(.*)/;
const PENDING_DAYS = 30;

export interface OldLine {
  entry: Entry;
  /** Without the keys that format 2 lacks. Those are in `keys`. */
  item: Item;
  keys: Record<string, string[] | undefined>;
  isReworded: boolean;
}

export const oldHash = (text: string): string => shortHash(normalizeWords(text), 4);

export function readOldLine(entry: Entry): OldLine {
  const { date, text, hash, unknownKeys = [] } = entry.item;
  const pairs = unknownKeys.map((pair) => OLD_KEY.exec(pair)).filter((match) => match !== null);
  const keys = Object.fromEntries(pairs.map(([, key, value = '']) => [key, value.split(',').map(decodeValue)]));
  const id = COMMENT.test(entry.raw)
    ? entry.item.id
    : `${shortHash(`${date} ${normalizeWords(text) || text}`, 10)}.hand`;
  const item = { ...entry.item, id, unknownKeys: unknownKeys.filter((pair) => !OLD_KEY.test(pair)) };
  // A merge gives a line today's hash before the rest of it is converted.
  const isReworded = hash !== undefined && hash !== oldHash(text) && isHandEdited(item);
  return { entry, item, keys, isReworded };
}

/** A session's state, a consolidation's choice, or a line of the first release's Timeline. */
export const isBookkeeping = ({ item, isReworded }: OldLine): boolean =>
  ['state', 'page', 'day'].includes(item.kind ?? '') && !isReworded;

export const hasEnded = ({ replacedBy, ticked, lapsed }: Item): boolean => !!(replacedBy || ticked || lapsed);

/** Whether it is a fact wherever it stood. A guess of the old rules is one only if it was in long memory. */
export function isFactByItself({ item, keys, isReworded }: OldLine): boolean {
  if (keys.pin) return true;
  if (item.section === 'done' || item.by === 'tool') return false;
  const isNote = item.kind === 'note' && item.ref !== 'unplaced';
  return isReworded || isTypedId(item.id) || (!keys.reviewed && (isNote || item.by === 'model'));
}

/** Writes on each item what other lines and the ledger said of it. `lines` is by id, oldest day first. */
export function markEndings(lines: ReadonlyMap<string, OldLine>, ledger: Ledger, deleted: ReadonlySet<string>): void {
  const itemsOf = (ids: readonly string[] = []): Item[] => ids.flatMap((id) => lines.get(id)?.item ?? []);
  for (const { item, keys } of lines.values()) {
    item.replacedBy ??= ledger.find('replaced', item.id)?.to;
    for (const old of itemsOf(keys.replaces)) old.replacedBy ??= item.id;
    if (!item.hash) for (const old of itemsOf(keys.closes)) old.ticked = true;
  }
  for (const { item, keys, isReworded } of [...lines.values()].reverse()) {
    // The curator of another clone may have reworded what a person dropped here.
    const wordings = item.by === 'model' ? (keys.replaces?.filter((id) => turnOf(id) === turnOf(item.id)) ?? []) : [];
    if (!item.ticked && [item.id, ...wordings].some((id) => deleted.has(id))) item.replacedBy ??= DROPPED;
    for (const earlier of itemsOf(keys.restates)) {
      earlier.replacedBy ??= item.replacedBy;
      earlier.ticked ||= item.ticked;
      if (earlier.section === 'pending' && !hasEnded(earlier)) earlier.lapsed = true;
    }
    if (item.section !== 'pending' || keys.pin || hasEnded(item)) continue;
    if (keys.reviewed && !isReworded) item.lapsed = true;
    // A last day, and not a mark, so that the result does not depend on the day of converting.
    else item.expires ??= addDays(keys.touched?.[0] ?? item.date, PENDING_DAYS);
  }
}
