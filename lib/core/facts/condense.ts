// Keeps the page within its cap, by moving lines between it and the rest. No line is reworded or lost.
import { isHandEdited, titleOf } from '#format';
import { byTime } from '#text';
import { type Fact, type Facts, headingFor } from './facts.ts';

/** Facts that no consolidation has seen yet are dealt in from this point of its page on. */
const NEW_FACTS_FROM = 0.5;
/** For the revision, which is written into the front matter afterwards. */
const REVISION_BYTES = 24;

const bytes = (text: string): number => Buffer.byteLength(text);

/** A person typed or reworded it on the page, or put it under a heading of their own there. */
const isFixed = (fact: Fact): boolean => fact.file === 'page' && (isHandEdited(fact) || fact.under === '');

const isWanted = (fact: Fact): boolean =>
  !!fact.pin || isHandEdited(fact) || (fact.scope !== 'task' && fact.rank !== 0);

const isNote = (fact: Fact): boolean => fact.by === 'user' || isHandEdited(fact);
const byNewest = (a: Fact, b: Fact): number =>
  byTime(b, a) || (b.added ?? 0) - (a.added ?? 0) || (a.id < b.id ? -1 : 1);
const byTimesAsked = (a: Fact, b: Fact): number => (b.sessions?.length ?? 1) - (a.sessions?.length ?? 1);

/** Pins, one line for each heading, the person's notes, and then the curator's choice. */
function inOrderOfWorth(facts: readonly Fact[]): Set<Fact> {
  const newestFirst = facts.toSorted(byNewest);
  const others = newestFirst.filter((fact) => !isNote(fact));
  const unranked = others.filter(({ rank }) => !rank).sort(byTimesAsked);
  const firstNewRank = (others.length - unranked.length) * NEW_FACTS_FROM;
  const places = new Map(unranked.map((fact, index) => [fact, firstNewRank + index]));
  const placeOf = (fact: Fact): number => fact.rank || (places.get(fact) ?? 0);
  const ranked = [...newestFirst.filter(isNote), ...others.sort((a, b) => placeOf(a) - placeOf(b))];
  const firsts = new Map(ranked.toReversed().map((fact) => [fact.under, fact]));
  const leading = ranked.filter((fact) => firsts.get(fact.under) === fact);
  return new Set([...ranked.filter(({ pin }) => pin), ...leading, ...ranked]);
}

/** Returns false if the person's own lines alone exceed the cap. They stay all the same. */
export function condense(facts: Facts, cap: number, among = facts.all()): boolean {
  const page = facts.sheet('page');
  const movable = among.filter((fact) => !isFixed(fact));
  const costOf = ({ raw }: Fact): number => bytes(raw) + 1;
  const headings = new Set(page.parts.map(({ under }) => under));
  let room = cap - bytes(page.toString().replace(/^revision:.*\n/m, '')) - REVISION_BYTES;
  for (const fact of movable) if (fact.file === 'page') room += costOf(fact);
  const fits = room >= 0;

  const chosen = new Set<Fact>();
  for (const fact of inOrderOfWorth(movable.filter(isWanted))) {
    const under = fact.under || headingFor(fact);
    const cost = costOf(fact) + (headings.has(under) ? 0 : `\n## ${titleOf(under)}\n`.length);
    if (cost > room) continue;
    chosen.add(fact);
    headings.add(under);
    room -= cost;
  }
  for (const fact of movable) {
    const file = chosen.has(fact) ? 'page' : 'rest';
    if (fact.file !== file) facts.move(fact, file);
  }
  return fits;
}
