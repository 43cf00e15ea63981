// Forgetting within a daily file or long memory: its lines, the labels in their comments, and the prose around them.

import type { Ledger } from '../../core/format/ledger.ts';
import { tombstoneOf, withoutForgotten } from '../../core/format/passages.ts';
import type { Folder, TextFile } from '../../core/store/folder.ts';
import { dayFile, HANDOFFS, LONG_MEMORY } from '../../core/store/layout.ts';
import { Problem } from '../../core/text/problem.ts';
import { type Day, isTurnList } from '../../old/memory/day.ts';
import type { Item } from '../../old/memory/item.ts';
import { findComment, formatComment, parseLine } from '../../old/memory/line.ts';
import { type Block, formatPage, type Page } from '../../old/memory/page.ts';
import type { Memory } from '../../old/store/memory.ts';

/** The base of a merge conflict holds lines that are not read as items. */
const itemIn = ({ item, raw }: Block, date: string): Item | undefined =>
  item ?? (findComment(raw) && parseLine(raw, 'encountered', date));

/** Every line as it is on disk: unredacted, doubled, or forgotten and not erased yet. */
const linesOn = (page: Page, date = ''): Item[] => page.blocks.flatMap((block) => itemIn(block, date) ?? []);

export const labelsOf = ({ branch, author, ref, files = [] }: Item): string[] =>
  [branch, author, ref, ...files].filter((label) => label !== undefined);

/** For this item alone: later work on a branch of that name is labelled as usual. */
export const labelTombstone = ({ id }: Item, label: string): string => tombstoneOf(`${id} ${label}`);

const isProse = (block: Block): boolean =>
  !block.isHeading && !block.isConflictMarker && !isTurnList(block) && !itemIn(block, '');

/** Neighbouring blocks of prose are read as one, since a sentence may wrap. */
function proseRuns(page: Page): Block[][] {
  const runs: Block[][] = [[]];
  for (const block of page.blocks) {
    if (isProse(block)) runs.at(-1)?.push(block);
    else runs.push([]);
  }
  return runs.filter((run) => run.some(({ raw }) => raw !== ''));
}

const textOf = (blocks: Block[]): string => formatPage({ frontMatter: '', blocks });

export const proseOn = (page: Page): string[] => [page.frontMatter, ...proseRuns(page).map(textOf)];

function eraseLabels(block: Block, ledger: Ledger): void {
  const { item, raw } = block;
  const comment = findComment(raw);
  if (!item || !comment) return;
  const isKept = (label: string): boolean => !ledger.has('forgotten', labelTombstone(item, label));
  if (labelsOf(item).every(isKept)) return;
  for (const key of ['branch', 'author', 'ref'] as const) if (!isKept(item[key] ?? '')) item[key] = undefined;
  item.files = item.files?.filter(isKept);
  block.raw = raw.slice(0, comment.start) + formatComment(item) + raw.slice(comment.end);
}

/** Returns whether anything went. */
export function eraseFromPage(page: Page, ledger: Ledger, date = ''): boolean {
  const before = formatPage(page);
  const gone = new Set(page.blocks.filter((block) => ledger.has('forgotten', itemIn(block, date)?.id ?? '')));
  for (const run of proseRuns(page)) {
    const kept = withoutForgotten(textOf(run), ledger);
    if (kept === textOf(run)) continue;
    for (const block of run.slice(kept ? 1 : 0)) gone.add(block);
    if (run[0]) run[0].raw = kept.replace(/\n$/, '');
  }
  page.frontMatter = withoutForgotten(page.frontMatter, ledger);
  page.blocks = page.blocks.filter((block) => !gone.has(block));
  for (const block of page.blocks) eraseLabels(block, ledger);
  return formatPage(page) !== before;
}

/** Everything in a store that forgetting edits, as it is on disk. */
export interface Contents {
  days: Day[];
  longMemory?: Page;
  /** With their revisions. */
  handoffs: { name: string; file: TextFile }[];
  /** The log's lines, oldest first, and then those of long memory. */
  items: Item[];
}

function readEditable(folder: Folder, name: string): TextFile | undefined {
  const file = folder.read(name);
  if (!file?.isLossy) return file;
  throw new Problem(`${folder.path(name)} is neither UTF-8 nor UTF-16, and was left untouched.`, 'Save it as UTF-8.');
}

/** A file that cannot be edited is left out, and named in the store's warnings: it must not hold up the others. */
export function readContents(store: Memory): Contents {
  const load = <Loaded>(name: string, parse: (file?: TextFile) => Loaded): Loaded | undefined =>
    store.tolerate(() => parse(readEditable(store.folder, name)));
  const days = store.dates().flatMap((date) => load(dayFile(date), () => store.day(date)) ?? []);
  const longMemory = load(LONG_MEMORY, () => store.longMemory());
  const handoffs = (store.tolerate(() => store.folder.walk(HANDOFFS)) ?? [])
    .filter((name) => /\.md$/i.test(name))
    .flatMap((name) => load(name, (file) => file && { name, file }) ?? []);
  const items = [...days.flatMap(({ page, date }) => linesOn(page, date)), ...(longMemory ? linesOn(longMemory) : [])];
  return { days, longMemory, handoffs, items };
}
