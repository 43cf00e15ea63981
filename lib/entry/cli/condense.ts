import { pruneOldDays } from '../../core/capture/prune.ts';
import { LONG_MEMORY } from '../../core/store/layout.ts';
import { noteOpenDays } from '../../core/store/open-lines.ts';
import { recentEntries } from '../../core/store/sessions.ts';
import { transact } from '../../core/store/transaction.ts';
import { count } from '../../core/text/cut.ts';
import { refreshIndex } from '../../features/search/refresh.ts';
import { print, printWarnings } from './output.ts';
import { openProject, refreshDerived } from './project.ts';

export async function run({ rebuild = false }: { rebuild?: boolean }): Promise<void> {
  const { project, settings } = await openProject('write');
  const cap = settings.longMemoryBytes;
  const summary = transact(project.memory, (store) => {
    const pruned = pruneOldDays(store, settings.retentionDays);
    if (rebuild) store.setRecentWork(recentEntries(store));
    store.save(cap, { always: true });
    noteOpenDays(store);
    printWarnings(store.warnings);
    const size = `${store.folder.stat(LONG_MEMORY)?.size} of ${cap} bytes`;
    const pruning = pruned > 0 ? ` Pruned ${count(pruned, 'daily file')}.` : '';
    return `${LONG_MEMORY} holds ${count(store.facts.in('page').length, 'item')} in ${size}.${pruning}`;
  });
  await refreshDerived(project);
  if (rebuild) await refreshIndex(project);
  print(summary);
}
