// What holds now. Every reader of memory asks here, so that they all agree on an item's wording and status.

import type { Ledger } from '../../core/format/ledger.ts';
import { byTime } from '../../core/text/time.ts';
import { coverage, wordSet } from '../../core/text/words.ts';
import { DROPPED, type Item, isLive, isReworded, isRewording, isSetAside, turnOf } from './item.ts';
import { deletedIds, rewords, withRivalWording } from './long-memory.ts';
import { itemsOf, type Page } from './page.ts';

/** The share of a fact's words that makes another text a statement of it. */
const SAME_STATEMENT = 0.8;
/** A Done line shortens what its turn said, so less is enough. */
const SAME_IN_DONE = 0.5;

export interface Sources {
  /** Items as their daily files have them, oldest day first. */
  logged: readonly Item[];
  /** The lasting items of other days that long memory quotes, since its lines carry little but an id. */
  quoted?: readonly Item[];
  /** The days of which every lasting item is given. A line of long memory that such a day lacks was deleted there. */
  wholeDays: ReadonlySet<string>;
  long: Page;
  ledger: Ledger;
  today: string;
}

export interface Resolved {
  today: string;
  /** Copies of the logged items, with the edits made in long memory and the marks that later items imply. */
  logged: Item[];
  /** The lines of long memory. One whose day was read is the same object as in `logged`. */
  long: Item[];
  /** `logged`, and the lines that only long memory has. */
  all: Item[];
  /** Whether it may be handed back. */
  stands(item: Item): boolean;
  /** A person took it out of long memory. It stays in the log. */
  isDeleted(item: Item): boolean;
  /** Whether a request of that turn says what has since been replaced. */
  isOutdated(request: string, turn: string): boolean;
}

export function resolve({ logged: stored, quoted = [], wholeDays, long: page, ledger, today }: Sources): Resolved {
  const forgotten = ledger.idsOf('forgotten');
  const isPresent = ({ id, text }: Item): boolean => text !== '' && !forgotten.has(id);
  const byId = new Map(stored.filter(isPresent).map((item) => [item.id, { ...item }]));
  const logged = [...byId.values()];
  const lineIds = new Set(page.blocks.map(({ item }) => item?.id));
  for (const item of quoted) if (lineIds.has(item.id) && !byId.has(item.id)) byId.set(item.id, { ...item });

  const blocks = page.blocks.map((block) => withRivalWording(byId.get(block.item?.id ?? ''), block));
  const long = itemsOf({ ...page, blocks })
    .filter(isPresent)
    .flatMap((line) => {
      const item = byId.get(line.id);
      if (item) return withEditsOf(line, item);
      const hasLeftLog = line.hash && (line.kind === 'day' || wholeDays.has(line.date)) && !isReworded(line);
      return hasLeftLog ? [] : { ...line };
    });
  for (const line of long) byId.set(line.id, line);
  markEnded(byId, ledger);

  const all = [...byId.values()];
  const deleted = new Set(deletedIds(page));
  const isDeleted = ({ id }: Item): boolean => deleted.has(id) || ledger.has('deleted', id);
  const replaced = all.filter((item) => item.replacedBy && item.section !== 'pending');
  const states = all.filter(({ kind }) => kind === 'state').sort(byTime);
  const lastStates = new Map(states.map((item) => [item.session, item]));
  const isBookkeeping = (item: Item): boolean =>
    item.kind === 'page' || (item.kind === 'state' && lastStates.get(item.session)?.id !== item.id);
  return {
    today,
    logged,
    long,
    all,
    isDeleted,
    stands: (item) =>
      isLive(item, today) &&
      !isDeleted(item) &&
      !isSetAside(item) &&
      !isBookkeeping(item) &&
      !repeatsReplaced(item, replaced),
    isOutdated: (request, turn) => statesReplaced(request, turn, replaced, all),
  };
}

function withEditsOf(line: Item, item: Item): Item {
  if (line.text !== item.text && rewords(line, item)) item.text = line.text;
  if (line.ticked) item.ticked = true;
  return item;
}

function markEnded(byId: ReadonlyMap<string, Item>, ledger: Ledger): void {
  const withIds = (ids: readonly string[] = []): Item[] => ids.flatMap((id) => byId.get(id) ?? []);
  const items = [...byId.values()];
  for (const item of items) {
    if (!item.replacedBy && ledger.has('replaced', item.id)) item.replacedBy = ledger.find('replaced', item.id)?.to;
    if (item.replaces) for (const old of withIds(item.replaces)) old.replacedBy ??= item.id;
    // We tick the box ourselves, so an empty one was cleared by a person. Another program may write only this link.
    if (item.closes && !item.hash) for (const old of withIds(item.closes)) old.ticked = true;
  }
  markOverruled(items, byId, ledger);
  // What ends a fact ends its earlier statements too.
  for (const item of items) {
    if (!item.restates || !(item.replacedBy || item.ticked)) continue;
    for (const earlier of chainFrom(item, ({ restates = '' }) => byId.get(restates))) {
      earlier.replacedBy ??= item.replacedBy;
      earlier.ticked ||= item.ticked;
    }
  }
}

/** A person's drop or correction also ends the wording that the curator in another clone gave the same fact meanwhile. */
function markOverruled(items: readonly Item[], byId: ReadonlyMap<string, Item>, ledger: Ledger): void {
  const overruled = new Map<string, string>();
  const overrule = (id: string, by: string): void => {
    const item = byId.get(id);
    for (const each of [id, ...((item && isRewording(item) && item.replaces) || [])]) overruled.set(each, by);
  };
  for (const id of ledger.idsOf('deleted')) overrule(id, DROPPED);
  for (const { id, kind, replaces } of items) if (kind === 'note') for (const old of replaces ?? []) overrule(old, id);
  for (const item of overruled.size > 0 ? items : []) {
    const by = item.replaces?.map((id) => overruled.get(id)).find(Boolean);
    if (!by || !isRewording(item)) continue;
    item.replacedBy ??= by;
    overruled.set(item.id, by);
  }
}

/** Stops at a ring of links, which only a hand edit can make. */
function chainFrom(start: Item, next: (item: Item) => Item | undefined): Item[] {
  const chain: Item[] = [];
  for (let item = next(start); item && item !== start && !chain.includes(item); item = next(item)) chain.push(item);
  return chain;
}

/** What replaced the item, what replaced that, and so on. */
export const replacementsOf = (item: Item, among: readonly Item[]): Item[] =>
  chainFrom(item, ({ replacedBy }) => (replacedBy ? among.find(({ id }) => id === replacedBy) : undefined));

/** A replaced fact must not come back through the Done line of the turn that stated it. */
const repeatsReplaced = (item: Item, replaced: readonly Item[]): boolean =>
  item.section === 'done' &&
  replaced.some(
    (old) =>
      old.id.startsWith(`${turnOf(item.id)}.`) &&
      (old.by === 'user' || coverage(wordSet(old.text), wordSet(item.text)) >= SAME_IN_DONE),
  );

function statesReplaced(request: string, turn: string, replaced: readonly Item[], all: readonly Item[]): boolean {
  const words = wordSet(request);
  const states = (item: Item): boolean => coverage(wordSet(item.text), words) >= SAME_STATEMENT;
  const isPartOf = (old: Item): boolean =>
    turnOf(old.id) === turn && old.by === 'user' && coverage(words, wordSet(old.text)) >= SAME_STATEMENT;
  const corrections = all.filter(({ replaces, section }) => replaces && section === 'decided');
  // The replaced item itself may lie further back than the days that were read.
  const isUnread = (id: string): boolean => turnOf(id) === turn && !replaced.some((old) => old.id === id);
  if (corrections.some(({ replaces }) => replaces?.some(isUnread))) return true;
  // A correction that differs in one word, such as a port, is not what the request says.
  const isRestated = (item: Item): boolean =>
    turnOf(item.id) === turn ? states(item) : coverage(wordSet(item.text), words) === 1;
  return (
    replaced.some((old) => old.id === `${turn}.0` || states(old) || isPartOf(old)) && !corrections.some(isRestated)
  );
}
