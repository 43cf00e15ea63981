// What the index holds: for each term, a list of postings. A posting is two numbers, an item's place and its traits.
// They are enough to rank the item and to find its line. Any change here needs a new FORMAT in index-file.ts.

import { hash32 } from '../../core/text/hash.ts';
import { type Item, isSetAside, turnOf } from '../../old/memory/item.ts';

/** Three lists describe the days. A place names its day by the position in these. */
export const DAY_LISTS = { dates: 0, versions: 1, counts: 2 };

export const keyOf = (term: string): number => Math.max(3, hash32(term) >>> 1);

export const dateToNumber = (date: string): number => Number(date.replaceAll('-', ''));
export const numberToDate = (number: number): string => `${number}`.padStart(8, '0').replace(/(\d\d)(\d\d)$/, '-$1-$2');

/** Two items of a day may have the same code. Both are then read, and ranked by their own words. */
export const idCode = (id: string): number => hash32(id) & 0xffff;
export const placeOf = (day: number, item: Item): number => (day << 16) | idCode(item.id);
export const dayAt = (place: number): number => place >>> 16;
export const idCodeAt = (place: number): number => place & 0xffff;

export const TRUST = { usual: 0, reviewed: 1, tool: 2, curated: 3, lasting: 4 };

export function trustIn(item: Item): number {
  if (isSetAside(item)) return TRUST.reviewed;
  if (item.by === 'tool') return TRUST.tool;
  return item.scope === 'project' ? TRUST.lasting : item.scope ? TRUST.curated : TRUST.usual;
}

/** From the lowest bit: a hash of the session (12), its items that day (8), the length in eighths (7), trust. */
export const traitsOf = (item: Item, episodeSize: number): number =>
  sessionCodeOf(hash32(item.session ?? item.id)) |
  (Math.min(episodeSize, 0xff) << 12) |
  (Math.min(item.text.length >> 3, 0x7f) << 20) |
  (trustIn(item) << 27);

/** An episode is one session's part of a day. An item with no session is an episode by itself. */
export const episodeOf = (day: number, traits: number): number => (day << 12) | sessionCodeOf(traits);
export const sessionCodeOf = (traitsOrHash: number): number => traitsOrHash & 0xfff;
export const episodeSizeOf = (traits: number): number => (traits >> 12) & 0xff;
export const lengthOf = (traits: number): number => ((traits >> 20) & 0x7f) << 3;
export const trustOf = (traits: number): number => traits >> 27;
export const isReviewed = (traits: number): boolean => trustOf(traits) === TRUST.reviewed;

/** Without the postings of these days. */
export function withoutDays(postings: ArrayLike<number>, days: ReadonlySet<number>): number[] {
  const kept: number[] = [];
  for (let at = 0; at < postings.length; at += 2) {
    if (!days.has(dayAt(postings[at] as number))) kept.push(postings[at] as number, postings[at + 1] as number);
  }
  return kept;
}

/** All the words that an item is found by. */
export const searchedText = ({ text, files = [], when = [], id }: Item): string =>
  [text, ...files, ...when, turnOf(id)].join(' ');

/** Something that a session settled or learned, as opposed to its steps. */
export const isConclusion = ({ section, by, kind }: Item): boolean =>
  by !== 'tool' &&
  kind !== 'environment' &&
  (section === 'decided' ||
    (section === 'encountered' && (by === 'model' || kind === 'cause' || kind === 'wrong-turn')));

/** Terms that no query can hold. Each ends in a name that stands in the item's line. */
export const TAGS = {
  /** The items of a turn, and those that the curator wrote from it. */
  turn: (id: string): string => `turn ${turnOf(id)}`,
  /** The items that replace, close or restate an item of this turn, and its own that were replaced. */
  link: (id: string): string => `link ${turnOf(id)}`,
  conclusion: (session: string): string => `conclusion ${session}`,
  state: (session: string): string => `state ${session}`,
};

export function tagsOf(item: Item): string[] {
  const { id, restates, replacedBy, replaces = [], closes = [], sources = [], session } = item;
  return [
    ...[id, ...sources].map(TAGS.turn),
    ...[...replaces, ...closes, ...(restates ? [restates] : []), ...(replacedBy ? [id] : [])].map(TAGS.link),
    ...(session && isConclusion(item) && !isSetAside(item) ? [TAGS.conclusion(session)] : []),
    ...(session && item.kind === 'state' ? [TAGS.state(session)] : []),
  ];
}
