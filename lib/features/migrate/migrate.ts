// Converts a store in place. Each old file is copied first, and the copies are what is converted, so a run that
// is killed is taken up with the same result.
import { renameSync } from 'node:fs';
import { upgradeCriteria } from '../../core/curator/prompts.ts';
import { markCurated } from '../../core/curator/turns.ts';
import { DAY_LAYOUT } from '../../core/diary/day.ts';
import { formatDiaryLine, formatFactLine, withMarks } from '../../core/format/line.ts';
import { Sheet } from '../../core/format/sheet.ts';
import { isTracking } from '../../core/store/backup.ts';
import { readMemoryFile } from '../../core/store/fact-files.ts';
import { Folder, OWNER_ONLY, type TextFile, uniqueName } from '../../core/store/folder.ts';
import { addNews } from '../../core/store/health.ts';
import { FACT_DETAILS, HANDOFFS, LEDGER, LOCAL, LONG_MEMORY, MORE_FACTS } from '../../core/store/layout.ts';
import { noteOpenDays, openDiaryLines, writeOpenLines } from '../../core/store/open-lines.ts';
import type { Project } from '../../core/store/project.ts';
import { recentEntries } from '../../core/store/sessions.ts';
import { PERSONAL_CAP, type Settings } from '../../core/store/settings.ts';
import { type Transaction, transact } from '../../core/store/transaction.ts';
import { asProblem, Problem } from '../../core/text/index.ts';
import { refreshDerived } from '../report/views.ts';
import { convertFiles, oldHash } from './convert.ts';
import { dueStores, needsConverting, UNDER_WAY, versionedFiles } from './is-due.ts';

/** Brings the project's store and the person's own to today's format. */
export async function migrate(project: Project, settings: Settings): Promise<void> {
  for (const folder of dueStores(project)) {
    const isOwn = folder === project.memory;
    migrateStore(folder, isOwn ? settings.longMemoryBytes : PERSONAL_CAP, project.marker && project.memory);
    // What git has overwritten must first come back from the copy in its folder.
    if (isOwn && project.marker && !isTracking(project)) await refreshDerived(project);
  }
}

function migrateStore(folder: Folder, cap: number, forNews?: Folder): void {
  try {
    transact(folder, (store) => {
      if (!convertStore(store)) return;
      const backups = folder.path(LOCAL.backups);
      if (forNews) addNews(forNews, `${folder.root} was converted to a new format. Its old files are in ${backups}.`);
      renameSync(folder.path(UNDER_WAY), `${backups}/format-1-${uniqueName()}`);
      store.setRecentWork(recentEntries(store));
      store.tolerate(() => store.save(cap));
      noteOpenDays(store);
      // So that a later turn can still close a failing check or a task.
      const open = openDiaryLines(store).filter(({ ref }) => ref);
      const places = open.map(({ id, date, kind, ref, branch }) => ({ id, date, kind, ref, branch, at: 0 }));
      writeOpenLines(folder, places);
    });
  } catch (error) {
    const { message, fix } = asProblem(error);
    throw new Problem(`${folder.root} is in an older format, and could not be converted: ${message}`, fix);
  }
}

/** Returns false if another process has done it meanwhile. */
function convertStore(store: Transaction): boolean {
  const { folder, lock } = store;
  const backup = new Folder(folder.path(UNDER_WAY), OWNER_ONLY);
  const names = [FACT_DETAILS, MORE_FACTS, LEDGER, ...versionedFiles(folder)];
  // A file that cannot be read, or written back, is left out.
  const found = new Map<string, TextFile | undefined>();
  for (const name of names) store.tolerate(() => found.set(name, readMemoryFile(folder, name)));
  for (const [name, file] of found) if (file?.isLossy) found.delete(name);
  const isOld = (name: string): boolean => needsConverting(name, found.get(name)?.text ?? '');
  folder.remove(LOCAL.format);
  for (const name of names.filter(isOld)) {
    if ((backup.stat(name)?.mtimeMs ?? 0) > (folder.stat(name)?.ctimeMs ?? 0)) continue;
    backup.write(name, withSecretsMasked(name, found.get(name)?.text ?? '', store), lock.assertHeld);
  }
  if (!backup.stat('')) return false;
  const sources = new Map(names.map((name) => [name, (backup.read(name) ?? found.get(name))?.text ?? '']));
  for (const [name, text] of convertFiles(sources)) {
    const file = found.get(name);
    const isFinished = text === (file?.text ?? '') || (backup.stat(name) && !isOld(name));
    if (!isFinished && found.has(name)) folder.rewrite(name, text, file, lock.assertHeld);
  }
  markCurated(folder, [...sources.values()].join('').match(/(?<=<!-- id=)\w+(?=\.0 [^>]* seen=1 )/g) ?? []);
  renewOtherFiles(store);
  return true;
}

/** Still in format 1. A person's own words stay as they are, and are masked whenever they are shown. */
function withSecretsMasked(name: string, text: string, { redact }: Transaction): string {
  const sheet = new Sheet(text, DAY_LAYOUT);
  for (const entry of sheet.entries().reverse()) {
    const masked = entry.item.hash === oldHash(entry.item.text) && redact(entry.item.text);
    if (!masked || masked === entry.item.text) continue;
    const item = { ...entry.item, text: masked, hash: oldHash(masked) };
    sheet.replace(entry, withMarks(name === LONG_MEMORY ? formatFactLine(item) : formatDiaryLine(item), item));
  }
  return sheet.toString();
}

function renewOtherFiles(store: Transaction): void {
  const { folder, redact } = store;
  const pageCopies = folder.walk(LOCAL.backups).filter((name) => name.endsWith(`-${LONG_MEMORY}`));
  for (const name of [LOCAL.cache, LOCAL.page, ...pageCopies]) folder.remove(name);
  const masked = (key: string, value: string) => (key === 'command' || key === 'summary' ? redact(value) : value);
  const renewWork = (text: string) =>
    JSON.stringify(JSON.parse(text), (key, value) => (key === 'goals' ? undefined : masked(key, value)));
  for (const name of [...folder.walk(LOCAL.work), ...folder.walk(HANDOFFS).filter((each) => each.endsWith('.md'))])
    store.tolerate(() => {
      const file = folder.read(name);
      // Redacting would delete a passage that a person has marked private.
      const text = file && !/<private/i.test(file.text) && (name.endsWith('.md') ? redact : renewWork)(file.text);
      if (text && text !== file.text) folder.rewrite(name, text, file);
    });
  store.tolerate(() => upgradeCriteria(folder));
}
