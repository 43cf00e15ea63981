// How well an item answers a query: BM25 for short texts, weighed by the item's standing.
import { type Item, type Status, statusOf } from '../../core/memory/item.ts';
import { hasEnded, isByTool, lengthOf } from './entries.ts';

const USUAL_LENGTH = 200;
/** How much a text loses by being long. */
const LENGTH_EFFECT = 0.2;
/** Terms that follow each other in the query and in the text, within this many characters, read as a phrase. */
const PHRASE_GAP = 16;
const PHRASE_BONUS = 0.3;
/** The bullet, box and time before an item's text. */
const LINE_START = 14;
const BY_TOOL = 0.85;
const STANDING: Record<Status, number> = { current: 1, open: 1, expired: 0.9, closed: 0.9, replaced: 0.7 };

export type Places = ReadonlyMap<number, readonly number[]>;

export const rarity = (frequency: number, total: number): number =>
  Math.log(1 + (Math.max(0, total - frequency) + 1) / (frequency + 0.5));

const brevity = (length: number): number =>
  1 / (1 - LENGTH_EFFECT + (LENGTH_EFFECT * Math.min(length, 800)) / USUAL_LENGTH);

export function weightOfAll(termNumbers: Iterable<number>, weights: readonly number[]): number {
  let sum = 0;
  for (const number of termNumbers) sum += weights[number] ?? 0;
  return sum;
}

/** The terms that come right after the query's previous term in the text too. */
export function phraseEnds(places: Places): number[] {
  const follows = (number: number, at: number): boolean =>
    !!places.get(number - 1)?.some((before) => at >= before && at - before <= PHRASE_GAP);
  return [...places].flatMap(([number, all]) => (all.slice(0, 8).some((at) => follows(number, at)) ? number : []));
}

/** About the best that the entry can score once it is parsed. */
export function promiseOf(sum: number, terms: number, shape: number): number {
  const standing = (hasEnded(shape) ? STANDING.closed : 1) * (isByTool(shape) ? BY_TOOL : 1);
  return sum * (1 + PHRASE_BONUS * (1 - 1 / terms)) * brevity(lengthOf(shape) - LINE_START) * standing;
}

/** No text of a usual length that holds these terms scores more. */
export const utmostOf = (places: Places, weights: readonly number[]): number =>
  weightOfAll(places.keys(), weights) * (1 + PHRASE_BONUS) * brevity(USUAL_LENGTH / 2);

export function scoreOf(item: Item, places: Places, weights: readonly number[], today: string): number {
  const inPhrases = phraseEnds(places).map((number) => Math.min(weights[number] ?? 0, weights[number - 1] ?? 0));
  const match = inPhrases.reduce((sum, weight) => sum + PHRASE_BONUS * weight, weightOfAll(places.keys(), weights));
  return match * brevity(item.text.length) * STANDING[statusOf(item, today)] * (item.by === 'tool' ? BY_TOOL : 1);
}
