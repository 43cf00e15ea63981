// The files that are indexed, and bringing the index up to date with them.
import { closeSync, openSync } from 'node:fs';
import { FACT_FILES, type FactFile } from '../../core/facts/facts.ts';
import { splitRecentWork } from '../../core/facts/recent-work.ts';
import type { Item } from '../../core/format/item.ts';
import { proseItems } from '../../core/format/sheet.ts';
import { FACT_FILE_NAMES, readMemoryFile } from '../../core/store/fact-files.ts';
import { type Folder, versionOf } from '../../core/store/folder.ts';
import { DAYS, datesAmong, dayFile, FACT_DETAILS, LEDGER, LOCAL } from '../../core/store/layout.ts';
import type { Project } from '../../core/store/project.ts';
import { Store } from '../../core/store/store.ts';
import { ifPossible } from '../../core/store/system.ts';
import { transact } from '../../core/store/transaction.ts';
import { hash32 } from '../../core/text/hash.ts';
import { Segment } from './segment.ts';

/** Its number rises with any change to the terms or the layout. */
const INDEX_FOLDER = `${LOCAL.cache}/search-1`;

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
    const day = isFactFile(source) ? undefined : store.day(source);
    if (day) return store.shown([...day.items, ...proseItems(day.sheet, source, store.redact)]);
    const [facts, file] = [source === 'page' ? store.factsAtHand : store.facts, source as FactFile];
    const prose = proseItems(facts.sheet(file), '', store.redact).map((item) => ({ ...item, file }));
    // A fact's raw line is not redacted.
    return store.shown([...facts.in(file).map((fact) => ({ ...fact, raw: '' })), ...prose]);
  });

/** An index that turns out to be damaged is deleted, and `use` runs again without it. */
export function withSegments<Result>(folder: Folder, use: (open: (name: string) => Segment) => Result): Result {
  const files: (number | undefined)[] = [];
  try {
    return use((name) => {
      files.push(ifPossible(() => openSync(folder.path(`${INDEX_FOLDER}/${name}`), 'r')));
      return new Segment(files.at(-1));
    });
  } catch {
    ifPossible(() => folder.remove(INDEX_FOLDER));
    return use(() => new Segment());
  } finally {
    for (const file of files) if (file) closeSync(file);
  }
}

/** Search works without an index, so one that cannot be written is no failure. */
export async function refreshIndex({ memory: folder }: Project): Promise<void> {
  // A project that has been removed meanwhile must not be made again.
  const locked = <Result>(work: () => Result) => ifPossible(() => folder.stat('') && transact(folder, work));
  // Forgetting writes the ledger under the lock, so its words cannot come back through an index that was begun before.
  const ledgerVersion = (): string => (folder.stat(LOCAL.forgetting) ? '' : `at ${versionOf(folder.stat(LEDGER))}`);
  for (const [name, sources] of sourcesBySegment(new Store(folder))) {
    const [store, segment] = [new Store(folder), new Segment()];
    const versions = sources.reverse().map((source) => measureSource(store, source).version);
    const stored = withSegments(folder, (open) => Object.values(open(name).sources).map(({ version }) => version));
    const before = stored.join() !== versions.join() && locked(ledgerVersion);
    if (!before) continue;
    for (const [index, source] of sources.entries()) {
      const items = itemsIn(store, source);
      if (items) segment.add(source, items, versions[index]);
    }
    const bytes = segment.encode();
    locked(() => before === ledgerVersion() && folder.write(`${INDEX_FOLDER}/${name}`, bytes));
  }
}
