// What an item is worth today. Condensing and the briefing both leave out the least valuable first.
import { daysBetween } from '../../core/text/time.ts';
import { type Item, isSetAside, type Section } from './item.ts';

/** Days after which an item is worth half. */
const HALF_LIFE: Record<Section, number> = { decided: 120, encountered: 30, pending: 14, done: 7 };

/** Below this, an item stays in the log. */
export const LASTING_WEIGHT = 4;
/** A rule, a decision with its reason or a wrong turn, said in so many words. */
export const SURE_WEIGHT = 7;
export const TOP_WEIGHT = 9;

export const weightOf = (item: Item): number => item.weight ?? (item.by === 'hand' ? 8 : 5);

export function valueOn(item: Item, today: string): number {
  const age = Math.max(0, daysBetween(item.touched ?? item.date, today) || 0);
  return weightOf(item) * 0.5 ** (age / HALF_LIFE[item.section]);
}

/** Provenance decides trust: what a tool printed, or the environment did, is never a lasting fact. */
export const isLasting = (item: Item): boolean =>
  item.by !== 'tool' &&
  item.kind !== 'environment' &&
  !isSetAside(item) &&
  (item.pin === true || (item.section !== 'done' && weightOf(item) >= LASTING_WEIGHT));

/** All that condensing needs of a day. A line without a hash is another program's, and its links may have one end. */
export const bearsOnLongMemory = (item: Item): boolean =>
  isLasting(item) || item.kind === 'page' || (!item.hash && !!(item.closes ?? item.replaces));
