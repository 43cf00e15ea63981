// A three-way merge of pages: items by id, prose by its text, each under the heading that it stood under.

import { instantOf } from '../../core/text/time.ts';
import { type Item, mayBeReworded } from './item.ts';
import { findComment } from './line.ts';
import { mergeItem } from './merge-item.ts';
import { mapThree, mergeOrder, pick, type Three } from './merge-parts.ts';
import { type Block, formatPage, type Page } from './page.ts';

export interface Side extends Page {
  /** Whether a block of the base that this side lacks was deleted, and not merely never seen. */
  hasSeen?(block: Block): boolean;
}

interface KeyedBlock extends Block {
  key: string;
  /** The key of its heading, which for a heading is its own. Empty above the first. */
  heading: string;
  /** Blank lines before it. */
  gap: number;
}

type KeyedBlocks = Map<string, KeyedBlock>;

/** Returns the text. */
export function mergePages(sides: Three<Side>): string {
  const keyed = mapThree(sides, keyedBlocksOf);
  const [base, ours, theirs] = keyed;
  const kept: KeyedBlocks = new Map();
  const rivals = new Map<string, string>();
  for (const key of new Set([...ours.keys(), ...theirs.keys()])) {
    const [was, one, other] = [base?.get(key), ours.get(key), theirs.get(key)];
    const only = one ?? other;
    if (one && other) kept.set(key, mergeBlock([was, one, other], rivals));
    else if (only && (!was || sides[one ? 2 : 1].hasSeen?.(was) === false || isEdited(only, was))) kept.set(key, only);
  }
  // A heading that one side deleted stays, if the other put something under it.
  for (const { heading } of kept.values()) {
    const block = kept.get(heading) ?? ours.get(heading) ?? theirs.get(heading);
    if (block) kept.set(heading, block);
  }
  const frontMatter = mergeFrontMatter(mapThree(sides, (side) => side.frontMatter));
  return formatPage({ frontMatter, blocks: toBlocks(arrange(keyed, kept), rivals) });
}

function keyedBlocksOf({ blocks }: Page): KeyedBlocks {
  const keyed: KeyedBlocks = new Map();
  const repeats = new Map<string, number>();
  let [heading, under, gap] = ['', '', 0];
  for (const block of blocks) {
    if (block.raw === '') {
      gap++;
      continue;
    }
    const isHeading = block.isHeading || (block.under === '' && (under !== '' || /^#{1,6} /.test(block.raw)));
    const name = block.item?.id ?? (isHeading ? `#${block.under || block.raw}` : `${heading}\n${block.raw}`);
    const repeat = repeats.get(name) ?? 0;
    const key = `${name}\n${repeat}`;
    repeats.set(name, repeat + 1);
    if (isHeading) heading = key;
    keyed.set(key, { ...block, key, heading, gap });
    [under, gap] = [block.under, 0];
  }
  return keyed;
}

/** Rewording or moving an item outlives its deletion elsewhere; a tick or a machine's mark does not. */
const isEdited = ({ item, under }: KeyedBlock, was: KeyedBlock): boolean =>
  item !== undefined && (under !== was.under || (item.text !== was.item?.text && mayBeReworded(item)));

function mergeBlock(keyed: Three<KeyedBlock>, rivals: Map<string, string>): KeyedBlock {
  const [base, ours, theirs] = keyed;
  const merged = {
    ...ours,
    heading: pick(mapThree(keyed, ({ heading }) => heading)),
    gap: pick(mapThree(keyed, ({ gap }) => gap)),
  };
  const raw = pick(
    mapThree(keyed, (block) => block.raw),
    () => '',
  );
  if (raw) return { ...merged, ...(raw === theirs.raw && { raw, item: theirs.item }) };
  if (!hasItem(ours) || !hasItem(theirs)) return { ...merged, raw: pick([undefined, ours.raw, theirs.raw]) };
  const { rival, ...line } = mergeItem([base && hasItem(base) ? base : undefined, ours, theirs]);
  if (rival) rivals.set(ours.key, rival);
  return { ...merged, ...line };
}

const hasItem = (block: KeyedBlock): block is KeyedBlock & { item: Item } => block.item !== undefined;

function arrange(sides: Three<KeyedBlocks>, kept: KeyedBlocks): KeyedBlock[] {
  const keysByHeading = mapThree(sides, (keyed) => {
    const byHeading = new Map<string, string[]>([['', []]]);
    for (const { key, heading } of keyed.values()) {
      if (key === heading) byHeading.set(heading, []);
      else if (kept.get(key)?.heading === heading) byHeading.get(heading)?.push(key);
    }
    return byHeading;
  });
  const timeOf = (key: string): number | undefined => {
    const item = kept.get(key)?.item;
    return item?.time ? instantOf(item) : undefined;
  };
  const under = (heading: string): string[] =>
    mergeOrder(
      mapThree(keysByHeading, (byHeading) => byHeading.get(heading) ?? []),
      timeOf,
    );
  return mergeOrder(mapThree(keysByHeading, (byHeading) => [...byHeading.keys()]))
    .flatMap((heading) => [heading, ...under(heading)])
    .flatMap((key) => kept.get(key) ?? []);
}

function toBlocks(keyed: readonly KeyedBlock[], rivals: ReadonlyMap<string, string>): Block[] {
  const present = new Set(keyed.map(({ raw }) => raw));
  let followsTypedLine = false;
  return keyed.flatMap(({ key, raw, under, item, gap }) => {
    // Prose straight after a typed line would be read as the rest of that line.
    const blanks = Array<string>(gap || Number(followsTypedLine && !item && !raw.startsWith('#'))).fill('');
    const rival = rivals.get(key);
    const lines = [...blanks, raw, ...(rival && !present.has(rival) ? [rival] : [])];
    followsTypedLine = item !== undefined && !findComment(lines.at(-1) ?? '');
    return lines.map((line) => ({ raw: line, under }));
  });
}

/** Key by key. */
function mergeFrontMatter(texts: Three<string>): string {
  return pick(texts, (ours, theirs) => {
    const fields = mapThree(texts, (text) => {
      const inner = text.replace(/^\s*---.*\n|---\s*$/g, '');
      return new Map(inner.split(/^(?=[^\s-])/m).map((field) => [field.split(':')[0] ?? '', field]));
    });
    const merged = mergeOrder(mapThree(fields, (side) => [...side.keys()])).map((key) =>
      pick(mapThree(fields, (side) => side.get(key))),
    );
    return ours && theirs ? `---\n${merged.join('')}---\n` : ours || theirs;
  });
}
