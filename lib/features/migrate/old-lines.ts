// Reading format 1, where an item's state was spread over its line, later lines, the ledger and long memory.
import { DROPPED, type Item, turnOf, wordsHash } from '../../core/format/item.ts';
import type { Ledger } from '../../core/format/ledger.ts';
import { COMMENT, decodeValue, formatComment } from '../../core/format/line.ts';
import type { Entry } from '../../core/format/sheet.ts';
import { shortHash } from '../../core/text/hash.ts';
import { addDays } from '../../core/text/time.ts';
import { normalizeWords } from '../../core/text/words.ts';

const OLD_KEY = /^(w|closes|replaces|restates|touched|pin|said|scope|when|sessions|lines|reviewed|seen)=(.*)/;
export const PENDING_DAYS = 30;

export interface OldLine {
  entry: Entry;
  /** Without the keys that format 2 lacks. Those are in `keys`. */
  item: Item;
  keys: Record<string, string[] | undefined>;
  isReworded: boolean;
  /** It fits only words that were not a person's. */
  newHash?: string;
  /** A session's state, a consolidation's choice, or a line of the first release's Timeline. */
  isBookkeeping: boolean;
}

export const oldHash = (text: string): string => shortHash(normalizeWords(text), 4);
export const hasEnded = ({ replacedBy, ticked, lapsed }: Item): boolean => !!(replacedBy || ticked || lapsed);
export const withId = (raw: string, id: string): string =>
  raw.replace(COMMENT.test(raw) ? COMMENT : /(?=\r?\n\s*[-*+] |$)/, (old) => (old ? '' : ' ') + formatComment({ id }));

export function readOldLine(entry: Entry): OldLine {
  const { date, text, hash, kind = '', unknownKeys = [] } = entry.item;
  const pairs = unknownKeys.map((pair) => OLD_KEY.exec(pair)).filter((match) => match !== null);
  const keys = Object.fromEntries(pairs.map(([, key, value = '']) => [key, value.split(',').map(decodeValue)]));
  const item = { ...entry.item, unknownKeys: unknownKeys.filter((pair) => !OLD_KEY.test(pair)) };
  if (!COMMENT.test(entry.raw)) item.id = `${shortHash(`${date} ${normalizeWords(text) || text}`, 10)}.hand`;
  // A merge gives a line today's hash before the rest of it is converted.
  const isReworded = hash !== undefined && hash !== oldHash(text) && hash !== wordsHash({ text });
  const newHash = item.by === 'hand' ? undefined : hash && (isReworded ? hash : wordsHash({ text }));
  return { entry, item, keys, isReworded, newHash, isBookkeeping: /^(?:state|page|day)$/.test(kind) && !isReworded };
}

/** Writes on each item what other lines and the ledger said of it. `lines` is by id, oldest day first. */
export function markEndings(lines: ReadonlyMap<string, OldLine>, ledger: Ledger, deleted: readonly string[]): void {
  const itemsOf = (ids: readonly string[] = []): Item[] => ids.flatMap((id) => lines.get(id)?.item ?? []);
  for (const { item, keys } of lines.values()) {
    item.replacedBy ??= ledger.find('replaced', item.id)?.to;
    for (const old of itemsOf(keys.replaces)) old.replacedBy ??= item.id;
    if (!item.hash) for (const old of itemsOf(keys.closes)) old.ticked = true;
  }
  for (const { item, keys, isReworded } of [...lines.values()].reverse()) {
    const ending = ledger.find('deleted', item.id);
    if (ending?.to === 'closed') item.ticked = true;
    // The curator of another clone may have reworded what a person dropped here.
    const rewordsDropped = itemsOf(keys.replaces).some(
      (old) => old.replacedBy === DROPPED && turnOf(old.id) === turnOf(item.id),
    );
    if (!item.ticked && (ending || deleted.includes(item.id) || rewordsDropped)) item.replacedBy ??= DROPPED;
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
