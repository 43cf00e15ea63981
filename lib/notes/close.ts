import type { Item } from '../memory/item.ts';
import { replacementsOf } from '../memory/links.ts';
import { Memory } from '../store/memory.ts';
import { personalStore } from '../store/personal.ts';
import type { Project } from '../store/project.ts';
import type { Settings } from '../store/settings.ts';
import { transact } from '../store/transaction.ts';
import { Problem } from '../text/problem.ts';
import { PERSONAL_CAP } from './add.ts';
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
