import type { Item } from '../../core/memory/item.ts';
import { replacementsOf } from '../../core/memory/resolve.ts';
import { Memory } from '../../core/store/memory.ts';
import type { Project } from '../../core/store/project.ts';
import { personalStore } from '../../core/store/project.ts';
import type { Settings } from '../../core/store/settings.ts';
import { PERSONAL_CAP } from '../../core/store/settings.ts';
import { transact } from '../../core/store/transaction.ts';
import { Problem } from '../../core/text/problem.ts';
import { findItem, noSuchItem } from './find.ts';

/** Work that was reworded or merged is open under another id. */
function latestWording(store: Memory, id: string): Item | undefined {
  const item = findItem(store, id);
  const successors = item?.replacedBy && item.section === 'pending' ? replacementsOf(item, store.allItems()) : [];
  return successors.findLast(({ section }) => section === 'pending') ?? item;
}

/** Returns the item as it was before. */
export function closeItem(project: Project, settings: Settings, id: string): Item {
  for (const [folder, cap] of [
    [project.memory, settings.longMemoryBytes],
    [personalStore(), PERSONAL_CAP],
  ] as const) {
    const item = latestWording(new Memory(folder), id);
    if (!item) continue;
    if (item.section !== 'pending') {
      const fix = `Correct it with \`carryover note <text> --replaces ${item.id}\`, or erase it with \`carryover forget\`.`;
      throw new Problem(`${item.id} is under ${item.section}, and only pending items close.`, fix);
    }
    transact(folder, (store) => {
      store.close(item);
      store.save(cap);
    });
    return item;
  }
  throw noSuchItem();
}
