// A three-way merge of memory files: items by id, prose by its text, each under the heading that it stood under.
// Nothing favours a side, so two clones that merge the same things get the same bytes.
import { instantOf } from '#text';
import { type Item, isHandEdited, wordsOf } from './item.ts';
import { COMMENT, withMarks, withoutComment } from './line.ts';
import { Sheet } from './sheet.ts';

export type Three<Value> = readonly [base: Value | undefined, ours: Value, theirs: Value];

export const mapThree = <From, To>([base, ours, theirs]: Three<From>, change: (value: From) => To): Three<To> =>
  [base === undefined ? undefined : change(base), change(ours), change(theirs)] as const;

const isSame = (first: unknown, second: unknown): boolean =>
  first === second || (typeof first === 'object' && JSON.stringify(first) === JSON.stringify(second));

const greater = <Value>(first: Value, second: Value): Value =>
  first === undefined || (second !== undefined && (second as string) > (first as string)) ? second : first;

/** The side that changed; `onConflict` decides when both did. */
export function pick<Value>([base, ours, theirs]: Three<Value>, onConflict = greater<Value>): Value {
  if (isSame(ours, theirs) || isSame(base, theirs)) return ours;
  return isSame(base, ours) ? theirs : onConflict(ours, theirs);
}

/**
 * Every key of either side. What one side added stays behind the key that it followed there. Where both added, keys
 * that have a time go first and in its order, and each side's others stay together, as a paragraph must.
 */
function mergeOrder(sides: Three<readonly string[]>, timeOf = (_key: string): number => Infinity): string[] {
  const inOurs = new Set(sides[1]);
  const shared = new Set(sides[2].filter((key) => inOurs.has(key)));
  const [, ours, theirs] = mapThree(sides, (keys) => {
    const starts = [-1, ...keys.flatMap((key, index) => (shared.has(key) ? index : []))];
    return new Map(starts.map((start, index) => [keys[start], keys.slice(start + 1, starts[index + 1])]));
  });
  const after = (key?: string): string[] => {
    const [first = [], second = []] = [ours.get(key), theirs.get(key)].sort();
    return first.length > 0 ? [...first, ...second].sort((a, b) => timeOf(a) - timeOf(b) || 0) : second;
  };
  const spine = pick(mapThree(sides, (keys) => keys.filter((key) => shared.has(key))));
  return [...after(), ...spine.flatMap((key) => [key, ...after(key)])];
}

interface KeyedBlock {
  raw: string;
  item?: Item;
  /** The key of its heading, which for a heading is its own. Empty above the first. */
  heading: string;
  /** Blank lines before it. */
  gap: number;
}
type KeyedBlocks = Map<string, KeyedBlock>;
type Line = KeyedBlock & { item: Item };

const hasItem = (block: KeyedBlock): block is Line => block.item !== undefined;

const FIELDS_OF_THE_WORDING = ['id', 'text', 'body', 'hash', 'date', 'time', 'tz', 'by', 'author', 'steps', 'partial'];

/** `hasSeen` tells whether something of the base that a side lacks was deleted there, and not merely never seen. */
export function mergeSheets(sides: Three<Sheet>, hasSeen = (_side: Sheet, _item?: Item): boolean => true): string {
  const keyed = mapThree(sides, keyedBlocksOf);
  const [base, ours, theirs] = keyed;
  const kept: KeyedBlocks = new Map();
  for (const [key, block] of new Map([...ours, ...theirs])) {
    const [was, one, other] = [base?.get(key), ours.get(key), theirs.get(key)];
    if (one && other) kept.set(key, mergeBlock([was, one, other]));
    else if (!was || !hasSeen(sides[one ? 2 : 1], was.item) || isEdited(block, was)) kept.set(key, block);
  }
  const timeOf = (key: string, item = kept.get(key)?.item): number => (item?.time ? instantOf(item) : Infinity);
  const keys = mapThree(keyed, (blocks) => [...blocks.keys()]);
  const order = mergeOrder(keys, timeOf);
  const ordered = order.flatMap((key) => kept.get(key) ?? []);
  const blocks = ['', ...order.filter((key) => key.startsWith('#'))].flatMap((heading) => {
    const under = ordered.filter((block) => block.heading === heading && block !== kept.get(heading));
    // A heading that one side deleted stays, if the other put something under it.
    const first = kept.get(heading) ?? (under.length > 0 && (ours.get(heading) ?? theirs.get(heading)));
    return first ? [first, ...under] : under;
  });
  return mergeFrontMatter(mapThree(sides, (side) => side.frontMatter)) + toText(blocks);
}

/** Only the key of a heading starts with `#`. */
function keyedBlocksOf(sheet: Sheet): KeyedBlocks {
  const keyed: KeyedBlocks = new Map();
  const unused = (key: string): string => (keyed.has(key) ? unused(`${key}\n`) : key);
  let gap = 0;
  for (const part of sheet.parts) {
    const heading = part.heading && unused(`#${part.under || part.heading}`);
    if (heading) keyed.set(heading, { raw: part.heading.slice(0, -1), heading, gap });
    gap = 0;
    for (const { raw, item } of sheet.blocksIn(part)) {
      if (raw) keyed.set(unused(item ? `-${item.id}` : ` ${heading}\n${raw}`), { raw, item, heading, gap });
      gap = raw ? 0 : gap + 1;
    }
    gap += part.gap.split('\n').length - 1;
  }
  return keyed;
}

/** Rewording or moving an item outlives its deletion elsewhere; a tick or a machine's mark does not. */
const isEdited = ({ item, heading }: KeyedBlock, was: KeyedBlock): boolean =>
  !!item && !!was.item && (heading !== was.heading || (wordsOf(item) !== wordsOf(was.item) && isHandEdited(item)));

function mergeBlock([base, ours, theirs]: Three<KeyedBlock>): KeyedBlock {
  const onConflict = hasItem(ours) && hasItem(theirs) ? () => mergeItem(base?.item, ours, theirs) : greater;
  const raw = pick<string>([base?.raw, ours.raw, theirs.raw], onConflict);
  const heading = pick([base?.heading, ours.heading, theirs.heading]);
  return { ...(raw === theirs.raw ? theirs : ours), raw, heading, gap: pick([base?.gap, ours.gap, theirs.gap]) };
}

/** Its words, its box and each field of its comment merge apart. A person's wording that loses follows as a typed line. */
function mergeItem(base: Item | undefined, ours: Line, theirs: Line): string {
  // New words before old, a person's before a program's, then those of the longer turn.
  const isNew = ({ item }: Line): boolean => !base || wordsOf(item) !== wordsOf(base);
  const rank = (line: Line): string =>
    [isNew(line), isHandEdited(line.item), `${line.item.steps ?? 0}`.padStart(9), !line.item.partial, line.raw].join();
  const [kept, other] = rank(ours) > rank(theirs) ? [ours, theirs] : [theirs, ours];
  const item = { ...kept.item };
  for (const field of Object.keys({ ...ours.item, ...theirs.item }) as (keyof Item)[]) {
    const value = pick([base?.[field], ours.item[field], theirs.item[field]]);
    if (!FIELDS_OF_THE_WORDING.includes(field)) Object.assign(item, { [field]: value });
  }
  const raw = withMarks(kept.raw, item);
  const isRival = isNew(other) && isHandEdited(other.item) && wordsOf(other.item) !== wordsOf(kept.item);
  return isRival ? `${raw}\n${withoutComment(other.raw)}` : raw;
}

function toText(blocks: readonly KeyedBlock[]): string {
  const present = new Set(blocks.map(({ raw }) => raw));
  let followsTypedLine = false;
  const texts = blocks.map(({ raw, item, gap }) => {
    // A rival wording that an earlier merge kept is not added again.
    const [first = '', ...rivals] = item ? raw.split(/\n(?=[-*+•] )/) : [raw];
    const own = [first, ...rivals.filter((rival) => !present.has(rival))];
    // Prose straight after a typed line would be read as the rest of that line.
    const blanks = gap || Number(followsTypedLine && !item && !raw.startsWith('#'));
    followsTypedLine = !!item && !COMMENT.test(own.at(-1) ?? '');
    return `${'\n'.repeat(blanks)}${own.join('\n')}\n`;
  });
  return texts.join('');
}

export function mergeFrontMatter(texts: Three<string>): string {
  const fieldsOf = (text: string): string[] => text.replace(/^\s*---.*\n|---\s*$/g, '').split(/^(?=[^\s-])/m);
  const fields = mapThree(texts, (text) => new Map(fieldsOf(text).map((field) => [field.replace(/:.*/s, ''), field])));
  const keys = mergeOrder(mapThree(fields, (side) => [...side.keys()]));
  const merged = keys.map((key) => pick(mapThree(fields, (side) => side.get(key))));
  return pick(texts, (ours, theirs) => (ours && theirs ? `---\n${merged.join('')}---\n` : ours || theirs));
}

const CONFLICT =
  /^<{7}(?: .*)?\r?\n([\s\S]*?)(?:^\|{7}(?: .*)?\r?\n([\s\S]*?))?^={7}\r?\n([\s\S]*?)^>{7}(?: .*)?\r?$\n?/gm;

/** A text that git left with conflict markers holds two sides. Markers inside a code block are somebody's example. */
export function withoutConflicts(text: string, merge: (sides: Three<string>) => string): string {
  if (!text.includes('>>>>>>>') || text.replace(/^```[\s\S]*?^```/gm, '').search(CONFLICT) < 0) return text;
  const side = (group: number): string => text.replace(CONFLICT, `$${group}`);
  // Only the diff3 style shows the base.
  const hasBase = [...text.matchAll(CONFLICT)].every((conflict) => conflict[2] !== undefined);
  return merge([hasBase ? side(2) : undefined, side(1), side(3)]);
}

/** For Markdown that is no memory file. Where both sides changed a line, both lines are kept. */
export function mergeProse(texts: Three<string>): string {
  const clean = mapThree(texts, (text) => withoutConflicts(text, mergeProse));
  const sheetOf = (text: string): Sheet => new Sheet(text, { headings: {}, elsewhere: 'done' });
  return pick(clean, () => mergeSheets(mapThree(clean, sheetOf)));
}
