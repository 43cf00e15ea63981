// A three-way merge of memory files: items by id, prose by its text, each under the heading that it stood under.
import { instantOf } from '../text/time.ts';
import { type Item, isHandEdited, wordsOf } from './item.ts';
import { COMMENT, withMarks, withoutComment } from './line.ts';
import { greater, mapThree, mergeOrder, pick, type Three } from './merge-parts.ts';
import { Sheet } from './sheet.ts';

/** Whether something of the base that this side lacks was deleted, and not merely never seen. */
type HasSeen = (side: Sheet, item?: Item) => boolean;

interface KeyedBlock {
  key: string;
  raw: string;
  item?: Item;
  /** The key of its heading, which for a heading is its own. Empty above the first. */
  heading: string;
  /** Blank lines before it. */
  gap: number;
}
type KeyedBlocks = Map<string, KeyedBlock>;
type Line = KeyedBlock & { item: Item };

/** These come from the side whose words are kept. */
const OF_THE_WORDS = ['id', 'text', 'body', 'hash', 'date', 'time', 'tz', 'by', 'author', 'steps', 'partial'];

export function mergeSheets(sides: Three<Sheet>, hasSeen: HasSeen = () => true): string {
  const keyed = mapThree(sides, keyedBlocksOf);
  const [base, ours, theirs] = keyed;
  const kept: KeyedBlocks = new Map();
  for (const key of new Set([...ours.keys(), ...theirs.keys()])) {
    const [was, one, other] = [base?.get(key), ours.get(key), theirs.get(key)];
    const only = one ?? other;
    if (one && other) kept.set(key, mergeBlock([was, one, other]));
    else if (only && (!was || !hasSeen(sides[one ? 2 : 1], was.item) || isEdited(only, was))) kept.set(key, only);
  }
  // A heading that one side deleted stays, if the other put something under it.
  for (const { heading } of kept.values()) {
    const block = kept.get(heading) ?? ours.get(heading) ?? theirs.get(heading);
    if (block) kept.set(heading, block);
  }
  return mergeFrontMatter(mapThree(sides, (side) => side.frontMatter)) + toText(arrange(keyed, kept));
}

function keyedBlocksOf(sheet: Sheet): KeyedBlocks {
  const keyed: KeyedBlocks = new Map();
  let [heading, gap] = ['', 0];
  const add = (name: string, raw: string, item?: Item, isHeading = false): void => {
    let key = name;
    while (keyed.has(key)) key += '\n';
    if (isHeading) heading = key;
    keyed.set(key, { key, raw, item, heading, gap });
    gap = 0;
  };
  for (const part of sheet.parts) {
    if (part.heading) add(`#${part.under || part.heading}`, part.heading.slice(0, -1), undefined, true);
    for (const { raw, item } of sheet.blocksIn(part)) {
      if (raw === '') gap++;
      else add(item?.id ?? `${heading}\n${raw}`, raw, item);
    }
    gap += part.gap.split('\n').length - 1;
  }
  return keyed;
}

/** Rewording or moving an item outlives its deletion elsewhere; a tick or a machine's mark does not. */
const isEdited = ({ item, heading }: KeyedBlock, was: KeyedBlock): boolean =>
  !!item && !!was.item && (heading !== was.heading || (wordsOf(item) !== wordsOf(was.item) && isHandEdited(item)));

function mergeBlock(keyed: Three<KeyedBlock>): KeyedBlock {
  const merged = <Field extends keyof KeyedBlock>(field: Field, onConflict?: () => KeyedBlock[Field]) =>
    pick(
      mapThree(keyed, (block) => block[field]),
      onConflict,
    );
  const [base, ours, theirs] = keyed;
  const raw = merged('raw', () =>
    hasItem(ours) && hasItem(theirs) ? mergeItem(base?.item, ours, theirs) : greater(ours.raw, theirs.raw),
  );
  return { ...(raw === theirs.raw ? theirs : ours), raw, heading: merged('heading'), gap: merged('gap') };
}

const hasItem = (block: KeyedBlock): block is Line => block.item !== undefined;

/** Its words, its box and each field of its comment merge apart. A person's wording that loses follows as a typed line. */
function mergeItem(base: Item | undefined, ours: Line, theirs: Line): string {
  // New words before old, a person's before a program's, then those of the longer turn.
  const isNew = ({ item }: Line): boolean => !base || wordsOf(item) !== wordsOf(base);
  const rank = (line: Line): string =>
    [isNew(line), isHandEdited(line.item), `${line.item.steps ?? 0}`.padStart(9), !line.item.partial, line.raw].join();
  const [kept, other] = rank(ours) > rank(theirs) ? [ours, theirs] : [theirs, ours];
  const fields = Object.keys({ ...ours.item, ...theirs.item }).filter((field) => !OF_THE_WORDS.includes(field));
  const marks = (fields as (keyof Item)[]).map((field) => [
    field,
    pick([base?.[field], ours.item[field], theirs.item[field]]),
  ]);
  const raw = withMarks(kept.raw, { ...kept.item, ...Object.fromEntries(marks) });
  const isRival = isNew(other) && isHandEdited(other.item) && wordsOf(other.item) !== wordsOf(kept.item);
  return isRival ? `${raw}\n${withoutComment(other.raw)}` : raw;
}

function arrange(sides: Three<KeyedBlocks>, kept: KeyedBlocks): KeyedBlock[] {
  const keysByHeading = mapThree(sides, (keyed) => {
    const byHeading = new Map<string, string[]>([['', []]]);
    for (const { key, heading } of keyed.values()) {
      if (key === heading) byHeading.set(heading, []);
      else if (kept.get(key)?.heading === heading) byHeading.get(heading)?.push(key);
    }
    return byHeading;
  });
  const timeOf = (key: string): number => {
    const item = kept.get(key)?.item;
    return item?.time ? instantOf(item) : Infinity;
  };
  const headings = mergeOrder(mapThree(keysByHeading, (byHeading) => [...byHeading.keys()]));
  return headings.flatMap((heading) => {
    const keys = mapThree(keysByHeading, (byHeading) => byHeading.get(heading) ?? []);
    return [heading, ...mergeOrder(keys, timeOf)].flatMap((key) => kept.get(key) ?? []);
  });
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

/** Key by key. */
export function mergeFrontMatter(texts: Three<string>): string {
  return pick(texts, (ours, theirs) => {
    const fields = mapThree(texts, (text) => {
      const inner = text.replace(/^\s*---.*\n|---\s*$/g, '');
      return new Map(inner.split(/^(?=[^\s-])/m).map((field) => [field.split(':')[0] ?? '', field]));
    });
    const keys = mergeOrder(mapThree(fields, (side) => [...side.keys()]));
    const merged = keys.map((key) => pick(mapThree(fields, (side) => side.get(key))));
    return ours && theirs ? `---\n${merged.join('')}---\n` : ours || theirs;
  });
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
