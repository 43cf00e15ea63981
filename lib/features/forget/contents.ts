// Everything in a store that forgetting edits, as it is on disk.
import type { Day } from '../../core/memory/day.ts';
import type { Item } from '../../core/memory/item.ts';
import type { Page } from '../../core/memory/page.ts';
import type { Folder, TextFile } from '../../core/store/folder.ts';
import { dayFile, HANDOFFS, LONG_MEMORY } from '../../core/store/layout.ts';
import type { Memory } from '../../core/store/memory.ts';
import { Problem } from '../../core/text/problem.ts';
import { linesOn } from './pages.ts';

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
