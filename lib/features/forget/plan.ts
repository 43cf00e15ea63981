// What one forget would remove from one store, and the tombstones that say so.

import { passagesIn, tombstoneOf } from '../../core/format/passages.ts';
import { dayFile, LONG_MEMORY } from '../../core/store/layout.ts';
import { listSome } from '../../core/text/cut.ts';
import { Problem } from '../../core/text/problem.ts';
import { type Item, isReworded, isTyped, sessionPrefix, turnOf } from '../../old/memory/item.ts';
import type { Memory } from '../../old/store/memory.ts';
import { documentWithId, handoffTombstone } from './documents.ts';
import { linesBehind, oncePerId, quoting, sayingOnly, undoneAmong, withDerived, withRepeats } from './lineage.ts';
import { type Contents, labelsOf, labelTombstone, proseOn, readContents } from './pages.ts';
import { holding, isCutOffIn, piecesHolding, type Target } from './target.ts';
import type { FoundTurn } from './transcripts.ts';

const SHORTEST_ID = 6;
const SHORTEST_SESSION = 4;

export interface Plan {
  items: Item[];
  passages: { file: string; text: string }[];
  /** How many branch names, file names and the like go from the comments of items that stay. */
  labels: number;
  /** Never read again. */
  turns: string[];
  /** Removed whole. */
  files: string[];
  tombstones: string[];
  /** Those of the tombstones that do not reach the facts made from their lines. */
  repeats: string[];
  /** Whether a text that is not an item says what is being forgotten. */
  isMeant(text: string): boolean;
}

/** The one name that is `given` or starts with it. */
function named(given: string, names: readonly string[], shortest: number, noun: string): string | undefined {
  if (names.includes(given)) return given;
  const fitting = given.length < shortest ? [] : [...new Set(names.filter((name) => name.startsWith(given)))];
  if (fitting.length <= 1) return fitting[0];
  throw new Problem(`Several ${noun} start with that id: ${listSome(fitting, 5)}.`, 'Give the whole id.');
}

const madeFrom =
  (turns: ReadonlySet<string>) =>
  ({ id, sources = [] }: Item): boolean =>
    [id, ...sources].some((it) => turns.has(turnOf(it)));

/** A turn's id stands for all of its items. */
function itemsWithId(given: string, items: readonly Item[]): Item[] {
  if (items.some(({ id }) => turnOf(id) === given)) return items.filter(madeFrom(new Set([given])));
  const ids = items.map(({ id }) => id);
  // A Done item's id is also the start of others in its turn, which are not meant even when it is gone.
  const wanted = given.endsWith('.0') ? given : named(given, ids, SHORTEST_ID, 'items');
  return items.filter(({ id }) => id === wanted);
}

function turnsOfSession(given: string, items: readonly Item[], found: readonly FoundTurn[]): Set<string> {
  const turns = [
    ...items.flatMap(({ id, session }) => (session ? { id: turnOf(id), session } : [])),
    ...found.map(({ id, session }) => ({ id, session: sessionPrefix(session) })),
  ];
  const sessions = turns.map(({ session }) => session);
  const wanted = named(sessionPrefix(given), sessions, SHORTEST_SESSION, 'sessions');
  return new Set(turns.flatMap(({ id, session }) => (session === wanted ? id : [])));
}

/** The items that are meant themselves, and the turns to seal besides theirs. */
function choose({ by, value }: Target, contents: Contents, found: readonly FoundTurn[]): [Item[], string[]] {
  const { items } = contents;
  if (by === 'id') return [withRepeats(itemsWithId(value, items), items), []];
  if (by === 'session') {
    const turns = turnsOfSession(value, items, found);
    return [items.filter(madeFrom(turns)), [...turns]];
  }
  const holds = holding(value);
  const holders = items.filter(({ text }) => holds(text) || isCutOffIn(text, value));
  // A Timeline line is written anew from what is left of its day.
  const isRewritten = (line: Item): boolean =>
    line.kind === 'day' && !isReworded(line) && holders.some((it) => it.date === line.date && it.kind !== 'day');
  return [holders.filter((item) => !isRewritten(item)), found.map(({ id }) => id)];
}

export function planFor(target: Target, store: Memory, found: readonly FoundTurn[]): Plan {
  const contents = readContents(store);
  const document = target.by === 'id' && documentWithId(target.value, contents, store.redact);
  if (document) {
    const whole = contents.handoffs.flatMap(({ name, file }) => (document.files.includes(name) ? file : []));
    const tombstones = [
      ...document.passages.map(({ text }) => tombstoneOf(text)),
      ...whole.map(({ text }) => handoffTombstone(text)),
    ];
    return { ...document, items: [], labels: 0, turns: [], tombstones, repeats: [], isMeant: () => false };
  }
  const [chosen, sealed] = choose(target, contents, found);
  const meant = target.by === 'id' ? itemsWithId(target.value, contents.items) : chosen;
  const behind = linesBehind(oncePerId(meant), oncePerId(chosen), contents.items);
  const reached = withDerived(
    chosen.flatMap(({ id }) => (behind.has(id) ? [] : id)),
    contents.items,
  );
  const repeats = [...behind].filter((id) => !reached.has(id));
  const ids = new Set([...reached, ...repeats]);
  const lines = contents.items.filter(({ id }) => ids.has(id));
  const items = oncePerId(lines);
  const turns = new Set([...sealed, ...items.flatMap((it) => (isTyped(it) || it.kind === 'day' ? [] : turnOf(it.id)))]);

  const isText = target.by === 'text';
  const isMeant = isText ? holding(target.value) : quotingOnly(lines, contents.items);
  const passages = proseOf(contents).flatMap(([file, markdown]) => {
    const texts = passagesIn(markdown).map(({ text }) => text);
    const hits = isText ? piecesHolding(target.value, texts) : texts.map(isMeant);
    return texts.flatMap((text, index) => (hits[index] ? { file, text } : []));
  });
  const labelled = isText ? contents.items.filter(({ id }) => !ids.has(id)) : [];
  const labels = new Set(
    labelled.flatMap((item) => labelsOf(item).flatMap((label) => (isMeant(label) ? labelTombstone(item, label) : []))),
  );
  const tombstones = [...ids, ...turns, ...passages.map(({ text }) => tombstoneOf(text)), ...labels];
  return { items, passages, labels: labels.size, turns: [...turns], files: [], tombstones, repeats, isMeant };
}

/** A merge holds the words of its other sources too, and a passage with only those stays, as they do. */
function quotingOnly(going: readonly Item[], items: readonly Item[]): (text: string) => boolean {
  const undone = undoneAmong(oncePerId(going));
  const isQuoted = quoting(going.map(({ text }) => text));
  const isKept = sayingOnly(items.filter((item) => undone.has(item.replacedBy ?? '') && !going.includes(item)));
  return (text) => isQuoted(text) && !isKept(text);
}

/** Each file's name with the Markdown in it that is not items. */
function proseOf({ days, longMemory, handoffs }: Contents): (readonly [string, string])[] {
  return [
    ...days.flatMap(({ date, page }) => proseOn(page).map((text) => [dayFile(date), text] as const)),
    ...(longMemory ? proseOn(longMemory) : []).map((text) => [LONG_MEMORY, text] as const),
    ...handoffs.map(({ name, file }) => [name, file.text] as const),
  ];
}
