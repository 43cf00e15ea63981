// Which items a briefing shows first when not all of them fit.
import { type Item, isPersons } from '../memory/item.ts';
import { isLasting, valueOn, weightOf } from '../memory/value.ts';
import { isOthers, type Viewpoint } from './wording.ts';

/** Keeps a very short line from outranking everything. */
const LINE_OVERHEAD = 200;

const byScore = (items: readonly Item[], score: (item: Item, index: number) => number): Item[] =>
  items
    .map((item, index) => ({ item, score: score(item, index) }))
    .sort((a, b) => b.score - a.score)
    .map(({ item }) => item);

/** One's own work on this branch matters more than a script's, a teammate's or another branch's. */
const nearness = (item: Item, viewpoint: Viewpoint): number =>
  (isOthers(item, viewpoint) ? 0.6 : 1) *
  (item.scripted ? 0.6 : 1) *
  (item.branch && viewpoint.branchNote(item.branch) ? 0.6 : 1);

export const isNear = (item: Item, viewpoint: Viewpoint): boolean => nearness(item, viewpoint) === 1;

export function rankLasting(items: readonly Item[], viewpoint: Viewpoint): Item[] {
  return byScore(items, (item, index) => {
    const standing = item.pin ? 200 : isPersons(item) ? 100 : 0;
    const value = item.kind === 'day' ? 0 : valueOn(item, viewpoint.today) * nearness(item, viewpoint);
    return standing + value + index / 1e6;
  });
}

/** A lasting fact is worth more to the next session than the record of the work. */
const worthOf = (item: Item): number => weightOf(item) + (isLasting(item) ? 2 : 0);

/**
 * `items` are oldest first. The later an item, the likelier it is where the work stands; and of two that are worth
 * the same, the shorter leaves room for a third.
 */
export function rankRecent(items: readonly Item[], viewpoint: Viewpoint): Item[] {
  const dates = [...new Set(items.map(({ date }) => date))].reverse();
  const lastDone = items.findLast((item) => item.section === 'done' && isNear(item, viewpoint));
  return byScore(items, (item, index) => {
    const isVital = item === lastDone || item.replaces !== undefined;
    const recency = 0.3 ** dates.indexOf(item.date) * (0.5 + (0.5 * index) / items.length);
    const density = isVital ? 1 : Math.sqrt(worthOf(item) / (item.text.length + LINE_OVERHEAD));
    // The last session's work counts in full, on whichever branch it was done.
    return density * recency * (item.session && item.session === lastDone?.session ? 1 : nearness(item, viewpoint));
  });
}
