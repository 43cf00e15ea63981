// A three-way merge of pages: items by id, prose by its text, each under the heading that it stood under.
import { instantOf } from '../text/time.ts';
import { type Item, mayBeReworded } from './item.ts';
import { findComment } from './line.ts';
import { mergeItem } from './merge-item.ts';
import { mapThree, mergeOrder, pick, type Three } from './merge-parts.ts';
import { type Block, formatPage, type Page } from './page.ts';

export interface Side extends Page {
  /** Whether a block of the base that this side lacks was deleted, and not merely never seen. */
  hasSeen?(block: Block): boolean;
}

interface Entry extends Block {
  key: string;
  /** The key of its heading, which for a heading is its own. Empty above the first. */
  home: string;
  /** Blank lines before it. */
  gap: number;
}

type Entries = Map<string, Entry>;

/** Returns the text. */
export function mergePages(sides: Three<Side>): string {
  const entries = mapThree(sides, entriesOf);
  const [base, ours, theirs] = entries;
  const kept: Entries = new Map();
  const rivals = new Map<string, string>();
  for (const key of new Set([...ours.keys(), ...theirs.keys()])) {
    const [was, one, other] = [base?.get(key), ours.get(key), theirs.get(key)];
    const only = one ?? other;
    if (one && other) kept.set(key, mergeEntry([was, one, other], rivals));
    else if (only && (!was || sides[one ? 2 : 1].hasSeen?.(was) === false || isEdited(only, was))) kept.set(key, only);
  }
  // A heading that one side deleted stays, if the other put something under it.
  for (const { home } of kept.values()) {
    const heading = kept.get(home) ?? ours.get(home) ?? theirs.get(home);
    if (heading) kept.set(home, heading);
  }
  const frontMatter = mergeFrontMatter(mapThree(sides, (side) => side.frontMatter));
  return formatPage({ frontMatter, blocks: toBlocks(arrange(entries, kept), rivals) });
}

function entriesOf({ blocks }: Page): Entries {
  const entries: Entries = new Map();
  const repeats = new Map<string, number>();
  let [home, under, gap] = ['', '', 0];
  for (const block of blocks) {
    if (block.raw === '') {
      gap++;
      continue;
    }
    const isHeading = block.isHeading || (block.under === '' && (under !== '' || /^#{1,6} /.test(block.raw)));
    const name = block.item?.id ?? (isHeading ? `#${block.under || block.raw}` : `${home}\n${block.raw}`);
    const repeat = repeats.get(name) ?? 0;
    const key = `${name}\n${repeat}`;
    repeats.set(name, repeat + 1);
    if (isHeading) home = key;
    entries.set(key, { ...block, key, home, gap });
    [under, gap] = [block.under, 0];
  }
  return entries;
}

/** Rewording or moving an item outlives its deletion elsewhere; a tick or a machine's mark does not. */
const isEdited = ({ item, under }: Entry, was: Entry): boolean =>
  item !== undefined && (under !== was.under || (item.text !== was.item?.text && mayBeReworded(item)));

function mergeEntry(entries: Three<Entry>, rivals: Map<string, string>): Entry {
  const [base, ours, theirs] = entries;
  const merged = {
    ...ours,
    home: pick(mapThree(entries, ({ home }) => home)),
    gap: pick(mapThree(entries, ({ gap }) => gap)),
  };
  const raw = pick(
    mapThree(entries, (entry) => entry.raw),
    () => '',
  );
  if (raw) return { ...merged, ...(raw === theirs.raw && { raw, item: theirs.item }) };
  if (!hasItem(ours) || !hasItem(theirs)) return { ...merged, raw: pick([undefined, ours.raw, theirs.raw]) };
  const { rival, ...line } = mergeItem([base && hasItem(base) ? base : undefined, ours, theirs]);
  if (rival) rivals.set(ours.key, rival);
  return { ...merged, ...line };
}

const hasItem = (entry: Entry): entry is Entry & { item: Item } => entry.item !== undefined;

function arrange(sides: Three<Entries>, kept: Entries): Entry[] {
  const keysByHome = mapThree(sides, (entries) => {
    const byHome = new Map<string, string[]>([['', []]]);
    for (const { key, home } of entries.values()) {
      if (key === home) byHome.set(home, []);
      else if (kept.get(key)?.home === home) byHome.get(home)?.push(key);
    }
    return byHome;
  });
  const timeOf = (key: string): number | undefined => {
    const item = kept.get(key)?.item;
    return item?.time ? instantOf(item) : undefined;
  };
  const under = (home: string): string[] =>
    mergeOrder(
      mapThree(keysByHome, (byHome) => byHome.get(home) ?? []),
      timeOf,
    );
  return mergeOrder(mapThree(keysByHome, (byHome) => [...byHome.keys()]))
    .flatMap((home) => [home, ...under(home)])
    .flatMap((key) => kept.get(key) ?? []);
}

function toBlocks(entries: readonly Entry[], rivals: ReadonlyMap<string, string>): Block[] {
  const present = new Set(entries.map(({ raw }) => raw));
  let isOpenEntry = false;
  return entries.flatMap(({ key, raw, under, item, gap }) => {
    // Prose straight after a typed line would be read as the rest of that line.
    const blanks = Array<string>(gap || Number(isOpenEntry && !item && !raw.startsWith('#'))).fill('');
    const rival = rivals.get(key);
    const lines = [...blanks, raw, ...(rival && !present.has(rival) ? [rival] : [])];
    isOpenEntry = item !== undefined && !findComment(lines.at(-1) ?? '');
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
