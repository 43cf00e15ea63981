// All that is known about one item: its turn, its lineage, and the exchange that it came from.

import { hostNamed } from '../../core/hosts/index.ts';
import { readBytes } from '../../core/hosts/lines.ts';
import { locatorFor } from '../../core/hosts/locate.ts';
import { TranscriptReader, transcriptSize } from '../../core/hosts/transcript.ts';
import type { Turn } from '../../core/hosts/turn.ts';
import { allCursors } from '../../core/store/cursors.ts';
import type { Project } from '../../core/store/project.ts';
import { byTime } from '../../core/text/time.ts';
import { type Item, sessionPrefix, turnOf } from '../../old/memory/item.ts';
import type { Memory } from '../../old/store/memory.ts';
import { findItem } from '../notes/find.ts';
import type { Corpus } from './corpus.ts';

const HEAD_BYTES = 1024 * 1024;

/** Each link in an item's comment, read from both of its ends. */
const LINKS = [
  ['replaces', 'replaced by', (item: Item) => item.replaces],
  ['closes', 'closed by', (item: Item) => item.closes],
  ['restates', 'restated by', (item: Item) => (item.restates ? [item.restates] : [])],
  ['derives from', 'source of', (item: Item) => item.sources],
] as const;

export interface Relative {
  /** Reads "the item … the relative". */
  relation: (typeof LINKS)[number][0 | 1];
  item: Item;
}

export interface Story {
  item: Item;
  /** The items of its turn, itself among them. */
  turnItems: Item[];
  /** Oldest first. */
  lineage: Relative[];
}

export function storyOf(corpus: Corpus, id: string): Story | undefined {
  const { store } = corpus;
  // Its id may be the start of another's.
  if (id.includes('.') && store.ledger.has('forgotten', id)) return undefined;
  const { logged, all } = store.resolve();
  const byId = new Map([...corpus.onlyInLongMemory(), ...all].map((item) => [item.id, item]));
  const isIt = (item: Item): boolean => item.id === id;
  // A turn's id stands for its Done item.
  const item =
    byId.get(id) ??
    byId.get(`${id}.0`) ??
    findItem(store, id) ??
    store.dates().flatMap((date) => corpus.day(date).items().filter(isIt))[0];
  if (!item) return undefined;
  const turnItems = logged.filter((other) => turnOf(other.id) === turnOf(item.id));
  return { item, turnItems, lineage: lineageOf(item, byId) };
}

/** Follows each kind of link as far as it goes, in both directions. */
function lineageOf(item: Item, byId: ReadonlyMap<string, Item>): Relative[] {
  const met = new Set([item.id]);
  const follow = (from: Item, relation: Relative['relation'], next: (item: Item) => Item[]): Relative[] =>
    next(from).flatMap((other) =>
      met.has(other.id) || !met.add(other.id) ? [] : [{ relation, item: other }, ...follow(other, relation, next)],
    );
  const relatives: Relative[] = [];
  const all = [...byId.values()];
  for (const [backward, forward, linksOf] of LINKS) {
    const names = (later: Item, earlier: Item): boolean =>
      !!linksOf(later)?.includes(earlier.id) || (backward === 'replaces' && earlier.replacedBy === later.id);
    relatives.unshift(...follow(item, backward, (later) => all.filter((earlier) => names(later, earlier))).reverse());
    relatives.push(...follow(item, forward, (earlier) => all.filter((later) => names(later, earlier))));
  }
  return relatives.sort((a, b) => byTime(a.item, b.item));
}

/** The turn as its transcript has it, redacted. Never one that was forgotten, in whole or in part, or made while paused. */
export function exchangeOf(project: Project, store: Memory, item: Item): Turn | undefined {
  const id = turnOf(item.id);
  if (!item.session || item.kind === 'note' || store.ledger.isSealed(id)) return undefined;
  for (const { host, path, worktree, session, isOff } of allCursors(store.folder)) {
    try {
      if (isOff || (session && sessionPrefix(session) !== item.session) || !transcriptSize(path)) continue;
      // An imported file's cursor does not know its session, but the file's name or its first lines do.
      if (!session && !path.includes(item.session) && !readBytes(path, 0, HEAD_BYTES).includes(item.session)) continue;
      const source = { host: hostNamed(host), path, redact: store.redact, locate: locatorFor(worktree, project.root) };
      for (const turn of new TranscriptReader(source).turns()) if (turn.id === id) return turn;
    } catch {
      // A transcript that cannot be read is as good as gone.
    }
  }
  return undefined;
}
