// The order in which facts claim the room in long memory.
import { byTime } from '../../core/text/time.ts';
import type { Item } from './item.ts';
import { valueOn } from './value.ts';

/** Facts that no consolidation has seen yet are dealt in from this point of its page on. */
const NEW_FACTS_FROM = 0.5;

/**
 * The most valuable first. `pages` are the consolidations that nothing has replaced: more than one, if two clones
 * each made theirs. A fact that one of them saw and none chose is left out.
 */
export function inOrderOfWorth(facts: readonly Item[], pages: readonly Item[], today: string): Item[] {
  const [latest, ...rivals] = pages.toSorted((a, b) => byTime(b, a) || (a.id < b.id ? 1 : -1));
  const chosen = latest?.lines ?? [];
  const places = new Map<Item, number>();
  for (const fact of facts) {
    // A fact that repeats or corrects a line takes its place.
    const place = chosen.findIndex((id) => id === fact.id || (!fact.seen && fact.sources?.includes(id)));
    if (place >= 0) places.set(fact, place);
  }
  const covered = new Set([...places.keys()].flatMap(({ replaces = [] }) => replaces));
  const rivalLines = rivals.flatMap(({ lines = [] }) => lines);
  const others = facts.filter((fact) => !places.has(fact));
  const values = new Map(others.map((fact) => [fact, valueOn(fact, today)]));
  others
    .filter((fact) => !fact.seen || !latest)
    .reverse()
    .sort((a, b) => (values.get(b) ?? 0) - (values.get(a) ?? 0))
    .forEach((fact, index) => {
      places.set(fact, chosen.length * NEW_FACTS_FROM + index);
    });
  const fromRivals = others.filter(
    (fact) => !places.has(fact) && rivalLines.includes(fact.id) && !fact.replaces?.every((id) => covered.has(id)),
  );
  return [...[...places].sort(([, a], [, b]) => a - b).map(([fact]) => fact), ...fromRivals];
}
