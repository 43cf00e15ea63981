// Which items a briefing shows first when not all of them fit.
import { type Item, isPersons, turnOf } from '../memory/item.ts';
import { isLasting, valueOn, weightOf } from '../memory/value.ts';
import { isOthers, type Viewpoint } from './wording.ts';

/** An item from this many turns ago is worth half. */
const TURNS_TO_HALVE = 20;

const byScore = (items: readonly Item[], score: (item: Item, index: number) => number): Item[] =>
  items
    .map((item, index) => ({ item, score: score(item, index) }))
    .sort((a, b) => b.score - a.score)
    .map(({ item }) => item);

/** One's own work on this branch matters more than a script's, a teammate's or another branch's. */
const nearness = (item: Item, viewpoint: Viewpoint): number =>
  (isOthers(item, viewpoint) ? 0.6 : 1) *
  (item.scripted ? 0.1 : 1) *
  (item.branch && viewpoint.branchNote(item.branch) ? 0.6 : 1);

export const isNear = (item: Item, viewpoint: Viewpoint): boolean => nearness(item, viewpoint) === 1;

export function rankLasting(items: readonly Item[], viewpoint: Viewpoint): Item[] {
  return byScore(items, (item, index) => {
    const standing = item.pin ? 200 : isPersons(item) ? 100 : 0;
    const value = item.kind === 'day' ? 0 : valueOn(item, viewpoint.today) * nearness(item, viewpoint);
    return standing + value + index / 1e6;
  });
}

/** What a paragraph is worth beside the certain items, by its weight. */
const EXCERPT_WORTH = [0, 0.25, 0.45, 0.7];

/** What was stated outright is worth more to the next session than the record of the work. */
function worthOf(item: Item): number {
  if (item.kind === 'excerpt') return EXCERPT_WORTH[weightOf(item)] ?? 1;
  if (item.section === 'done') return item.files ? 1.2 : 0.7;
  return item.by === 'tool' ? 0.4 : isLasting(item) ? 2 : 1;
}

/** `items` are oldest first. The later an item, the likelier it is where the work stands. */
export function rankRecent(items: readonly Item[], viewpoint: Viewpoint): Item[] {
  const personal = items.filter(({ scripted }) => !scripted);
  const dates = [...new Set((personal.length > 0 ? personal : items).map(({ date }) => date))];
  const lastDone = (personal.length > 0 ? personal : items).findLast(
    (item) => item.section === 'done' && !isOthers(item, viewpoint),
  );
  const turns = [...new Set(items.map(({ id }) => turnOf(id)))].reverse();
  return byScore(items, (item) => {
    const worth = item === lastDone || item.replaces ? 3 : worthOf(item);
    const recency =
      0.3 ** dates.filter((date) => date > item.date).length / (1 + turns.indexOf(turnOf(item.id)) / TURNS_TO_HALVE);
    // The last session's work counts in full, on whichever branch it was done.
    return worth * recency * (item.session && item.session === lastDone?.session ? 1 : nearness(item, viewpoint));
  });
}
