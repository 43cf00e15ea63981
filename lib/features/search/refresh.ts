// The files that are indexed, and bringing the index up to date with them.
import { FACT_FILES, type FactFile } from '../../core/facts/facts.ts';
import { splitRecentWork } from '../../core/facts/recent-work.ts';
import type { Item } from '../../core/format/item.ts';
import { proseItems } from '../../core/format/prose.ts';
import { FACT_FILE_NAMES } from '../../core/store/fact-files.ts';
import { type Folder, versionOf } from '../../core/store/folder.ts';
import { DAYS, datesAmong, dayFile, FACT_DETAILS, LEDGER, LOCAL } from '../../core/store/layout.ts';
import { readMemoryFile } from '../../core/store/memory-file.ts';
import type { Project } from '../../core/store/project.ts';
import { Store } from '../../core/store/store.ts';
import { ifPossible } from '../../core/store/system.ts';
import { transact } from '../../core/store/transaction.ts';
import { hash32 } from '../../core/text/hash.ts';
import { encodeMap, INDEX_FOLDER, openMap } from './index-file.ts';
import { Segment } from './segment.ts';

/** A source is a file of facts, or a day's date. */
export const isFactFile = (source: string): source is FactFile => source === 'page' || source === 'rest';

/** The facts make one segment, and so does each quarter of the diary, so that a change rebuilds little. Newest first. */
export function sourcesBySegment(store: Store): Map<string, string[]> {
  const segments = new Map<string, string[]>([['facts', [...FACT_FILES]]]);
  for (const date of store.tolerate(() => datesAmong(store.folder.names(DAYS)).reverse()) ?? []) {
    const quarter = `${date.slice(0, 4)}-${Math.ceil(Number(date.slice(5, 7)) / 3)}`;
    if (!segments.get(quarter)?.push(date)) segments.set(quarter, [date]);
  }
  return segments;
}

export function measureSource(store: Store, source: string): { version: string; size: number } {
  const name = isFactFile(source) ? FACT_FILE_NAMES[source] : dayFile(source);
  const stats = store.tolerate(() => store.folder.stat(name));
  const size = stats?.size ?? 0;
  if (!isFactFile(source)) return { size, version: versionOf(stats) };
  // Recent work changes with every turn, and is not indexed.
  const pageHash = (): number => hash32(splitRecentWork(readMemoryFile(store.folder, name)?.text ?? '').page);
  const own = source === 'page' ? store.tolerate(pageHash) : versionOf(stats);
  return { size, version: `${own} ${versionOf(store.tolerate(() => store.folder.stat(FACT_DETAILS)))}` };
}

/** Its lines and the prose that a person typed among them, safe to show. Undefined if it cannot be read. */
export const itemsIn = (store: Store, source: string): Item[] | undefined =>
  store.tolerate(() => {
    if (!isFactFile(source))
      return store.shown([...store.day(source).items, ...proseItems(store.day(source).sheet, source, store.redact)]);
    const facts = source === 'page' ? store.factsAtHand : store.facts;
    const prose = proseItems(facts.sheet(source), '', store.redact).map((item) => ({ ...item, file: source }));
    // A fact's raw line is not redacted.
    return store.shown([...facts.in(source).map((fact) => ({ ...fact, raw: '' })), ...prose]);
  });

/** Search works without an index, so one that cannot be written is no failure. */
export async function refreshIndex({ memory }: Project): Promise<void> {
  for (const [name, sources] of sourcesBySegment(new Store(memory)))
    ifPossible(() => memory.stat('') && refreshSegment(memory, name, sources.reverse()));
}

function refreshSegment(folder: Folder, name: string, sources: readonly string[]): void {
  const store = new Store(folder);
  const versions = sources.map((source) => measureSource(store, source).version);
  const file = openMap(folder, name);
  const stored = Object.values(ifPossible(() => new Segment(file).contents) ?? {});
  file?.close();
  if (stored.map(({ version }) => version).join() === versions.join()) return;
  // Forgetting writes the ledger under the lock, so its words cannot come back through an index that was begun before.
  const ledgerVersion = (): string => (folder.stat(LOCAL.forgetting) ? '' : `at ${versionOf(folder.stat(LEDGER))}`);
  const before = transact(folder, ledgerVersion);
  const segment = new Segment();
  for (const [index, source] of sources.entries()) {
    const items = itemsIn(store, source);
    if (items) segment.add(source, versions[index] ?? '', items);
  }
  const bytes = encodeMap(segment.map);
  // The project may have been removed meanwhile, and must not be made again.
  if (!folder.stat('')) return;
  transact(folder, () => before && before === ledgerVersion() && folder.write(`${INDEX_FOLDER}/${name}`, bytes));
}
