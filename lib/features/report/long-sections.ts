// Long memory as a person is shown it: the lines that stand, under the file's own headings.

import { personalStore } from '../../core/store/project.ts';
import type { Item } from '../../old/memory/item.ts';
import type { Resolved } from '../../old/memory/resolve.ts';
import { Memory } from '../../old/store/memory.ts';

export interface LongSection {
  heading: string;
  items: Item[];
  /** What a person wrote there that is no item, and changes only in the file. */
  prose: string[];
}

/** These record how long memory was made, and say nothing themselves. */
export const isBookkeeping = ({ kind }: Item): boolean => kind === 'page' || kind === 'day';

export function longSections(store: Memory, { long, stands }: Resolved): LongSection[] {
  const unplaced = new Map(long.filter((item) => stands(item) && !isBookkeeping(item)).map((item) => [item.id, item]));
  let section: LongSection = { heading: 'Long memory', items: [], prose: [] };
  const sections = [section];
  for (const { raw, item, isHeading, isConflictMarker } of store.tolerate(() => store.longMemory().blocks) ?? []) {
    if (item) {
      const line = unplaced.get(item.id);
      if (line) section.items.push(line);
      unplaced.delete(item.id);
      continue;
    }
    const text = store.redact(raw.replace(/<!--[\s\S]*?(?:-->|$)/g, '').trim());
    if (isHeading || /^#{1,6} /.test(text)) {
      section = { heading: text.replace(/^[#* ]+|[#*: ]*(?:\n.*)?$/g, ''), items: [], prose: [] };
      sections.push(section);
    } else if (text && !isConflictMarker) section.prose.push(text);
  }
  return sections.filter(({ items, prose }) => items.length + prose.length > 0);
}

/** The person's notes, from their own store. */
export function personalSection(): LongSection {
  const { all, stands } = new Memory(personalStore()).resolve();
  return {
    heading: 'For all your projects',
    items: all.filter((item) => stands(item) && !isBookkeeping(item)),
    prose: [],
  };
}
