// A three-way merge for each kind of memory file, from texts to a text.

import { formatEntries, type LedgerEntry } from '../../core/format/ledger.ts';
import { Day, isTurnList, turnsIn } from './day.ts';
import { turnOf } from './item.ts';
import { deletedIds, formatLongMemory, isPersonsLine, parseLongMemory } from './long-memory.ts';
import { mergePages, type Side } from './merge-page.ts';
import { conflictSides, mapThree, mergeOrder, pick, type Three } from './merge-parts.ts';
import { type Block, type Page, parsePage } from './page.ts';

type Merge = (texts: Three<string>) => string;

/** A text that git left with conflict markers holds two sides of its own. */
function resolved(text: string, merge: Merge, parse: (text: string) => Page): string {
  const sides = conflictSides(text);
  return sides && hasMarkers(parse(text)) ? merge(sides) : text;
}

const resolving =
  (merge: Merge, parse: (text: string) => Page): Merge =>
  (texts) =>
    merge(mapThree(texts, (text) => resolved(text, merge, parse)));

/** Markers inside a code block are somebody's example. */
const hasMarkers = ({ frontMatter, blocks }: Page): boolean =>
  frontMatter.includes('<<<<<<<') || blocks.some((block) => block.isConflictMarker);

export const mergeDay = (date: string, texts: Three<string>): string =>
  resolving(
    (sides) => mergeCleanDay(date, sides),
    (text) => new Day(date, text).page,
  )(texts);

/** False for a file that was lost and begun again, whose list of turns lacks the base's. What it lacks was not deleted. */
function descendsFrom(day: Day, base: Day | undefined): boolean {
  if (!base) return true;
  const [had, has] = [base, day].map(({ page }) => page.blocks.find(isTurnList)?.raw);
  if (had && has) return turnsIn(had).every((turn) => day.turns.has(turn));
  return had === has || base.items.length === 0 || base.items.some(({ id }) => day.find(id));
}

function mergeCleanDay(date: string, texts: Three<string>): string {
  if (texts[1] === texts[2]) return texts[1];
  const days = mapThree(texts, (text) => new Day(date, text));
  const [base, ours, theirs] = days;
  const merge = (): string => {
    const sides = mapThree(days, (day): Side => {
      const descends = descendsFrom(day, base);
      return {
        frontMatter: day.page.frontMatter,
        blocks: day.page.blocks.filter((block) => !isTurnList(block)),
        hasSeen: ({ item }) => descends || (item !== undefined && day.turns.has(turnOf(item.id))),
      };
    });
    const merged = new Day(date, mergePages(sides));
    for (const turn of [...ours.turns, ...theirs.turns]) merged.turns.add(turn);
    return merged.toString();
  };
  return descendsFrom(ours, base) && descendsFrom(theirs, base) ? pick(texts, merge) : merge();
}

const isGenerated = (block: Block): boolean => block.item !== undefined && !isPersonsLine(block);

/** Long memory without the lines that condensing writes: the part that cannot be rebuilt. */
export const personsPart = (page: Page): string =>
  formatLongMemory({ ...page, blocks: page.blocks.filter((block) => !isGenerated(block)) }, []);

/** The result may be over the cap until it is condensed. */
export const mergeLongMemory = (texts: Three<string>): string =>
  resolving(mergeCleanLongMemory, parseLongMemory)(texts);

export const resolvedLongMemory = (text: string): string => resolved(text, mergeCleanLongMemory, parseLongMemory);

function mergeCleanLongMemory(texts: Three<string>): string {
  const pages = mapThree(texts, parseLongMemory);
  const parts = mapThree(pages, personsPart);
  const own = parseLongMemory(pick(parts, () => mergePages(mapThree(parts, parseLongMemory))));
  const ownIds = new Set(own.blocks.map(({ item }) => item?.id));
  const deleted = [...new Set([pages[1], pages[2]].flatMap(deletedIds))].filter((id) => !ownIds.has(id));
  const lines = mergeGenerated(pages).filter(({ item }) => !ownIds.has(item?.id) && !deleted.includes(item?.id ?? ''));
  return stillListing(formatLongMemory(own, lines), deleted.sort());
}

function mergeGenerated(pages: Three<Page>): Block[] {
  const sides = mapThree(pages, ({ blocks }) => new Map(blocks.filter(isGenerated).map((b) => [b.item?.id ?? '', b])));
  const [, ours, theirs] = sides;
  const placed = (block?: Block): string | undefined => block && `${block.raw}\n${block.under}`;
  const timeOf = (id: string): number => Date.parse((ours.get(id) ?? theirs.get(id))?.item?.date ?? '') || 0;
  return mergeOrder(
    mapThree(sides, (side) => [...side.keys()]),
    timeOf,
  ).flatMap((id) => {
    const kept = pick(mapThree(sides, (side) => placed(side.get(id))));
    return [ours.get(id), theirs.get(id)].find((block) => block && placed(block) === kept) ?? [];
  });
}

/** An id that is listed and absent tells the next condensing that a person deleted its line. */
const stillListing = (text: string, ids: readonly string[]): string =>
  ids.length > 0 ? text.replace(/^ids: "/m, `ids: "${ids.join(' ')} `) : text;

const parseProse = (text: string): Page => parsePage(text, {});

/** For Markdown without items. Where both sides changed a line, both lines are kept. */
export const mergeProse = (texts: Three<string>): string =>
  resolving((sides) => pick(sides, () => mergePages(mapThree(sides, parseProse))), parseProse)(texts);

/** On the tombstone of a rewording or merge: the items that it stood for count again. */
export const UNDONE = 'undone';

export const undoneIn = (entries: readonly LedgerEntry[]): Set<string> =>
  new Set(entries.flatMap(({ op, id, to }) => (op === 'forgotten' && to === UNDONE ? id : [])));

/** A union, in an order that is the same everywhere. Only a replacement that was undone is ever taken back. */
export function mergeLedgers(entries: readonly LedgerEntry[]): string {
  const forgotten = new Set(entries.flatMap(({ op, id }) => (op === 'forgotten' ? id : [])));
  // Each clone that erases a forgotten line from long memory notes it as deleted, which is no news.
  const news = entries.filter(({ op, id }) => op !== 'deleted' || !forgotten.has(id));
  const undone = undoneIn(entries);
  const standing = news.filter(({ op, to = '' }) => op !== 'replaced' || !undone.has(to));
  const lines = new Set(standing.map((entry) => `${entry.at} ${formatEntries([entry])}`));
  return [...lines]
    .sort()
    .map((line) => line.slice(line.indexOf(' ') + 1))
    .join('');
}
