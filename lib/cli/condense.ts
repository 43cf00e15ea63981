import { pruneOldDays } from '../pipeline/prune.ts';
import { refreshIndex } from '../search/refresh.ts';
import { LONG_MEMORY } from '../store/layout.ts';
import { transact } from '../store/transaction.ts';
import { count } from '../text/cut.ts';
import { openProject } from './open.ts';
import { print, printWarnings } from './output.ts';
import { settle } from './settle.ts';

export async function run({ rebuild = false }: { rebuild?: boolean }): Promise<void> {
  const { project, settings } = await openProject('write');
  const cap = settings.longMemoryBytes;
  const summary = transact(project.memory, (store) => {
    const pruned = pruneOldDays(store, settings.retentionDays);
    store.save(cap, { rebuild: rebuild || pruned > 0 });
    printWarnings(store.warnings);
    const size = `${store.folder.stat(LONG_MEMORY)?.size} of ${cap} bytes`;
    const pruning = pruned > 0 ? ` Pruned ${count(pruned, 'daily file')}.` : '';
    return `${LONG_MEMORY} holds ${count(store.longItems().length, 'item')} in ${size}.${pruning}`;
  });
  await settle(project);
  if (rebuild) await refreshIndex(project);
  print(summary);
}
