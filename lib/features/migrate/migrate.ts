// Converts a store in place. Each old file is copied first, and the copies are what is converted, so a run that
// is killed is taken up with the same result.
import { chmodSync, renameSync } from 'node:fs';
import { DAY_LAYOUT } from '#diary';
import { formatDiaryLine, formatFactLine, Sheet, withMarks } from '#format';
import { backupOf, markCurated, type Project, readMemoryFile, type Transaction } from '#store';
import { Folder, OWNER_ONLY, type TextFile, uniqueName } from '#system';
import { asProblem, ifPossible, normalizeWords, Problem, shortHash } from '#text';
import { DEFAULT_CRITERIA } from '../../core/curator/prompts.ts';
import { noteOpenDays, openDiaryLines, toOpenLine, writeOpenLines } from '../../core/store/open-lines.ts';
import { CRITERIA, FACT_DETAILS, HANDOFFS, LEDGER, LOCAL, LONG_MEMORY, MORE_FACTS } from '../../core/system/layout.ts';
import { refreshDerived } from '../report/views.ts';
import { convertFiles, oldHash } from './convert.ts';
import { dueStores, needsConverting, UNDER_WAY, versionedFiles } from './is-due.ts';

/** Hashes of the words of earlier defaults, so that line endings and formatters do not count as edits. */
const EARLIER_CRITERIA = ['652f64028efa', '57ec495df56d'];

export function migrate(project: Project): void {
  for (const memory of dueStores(project)) {
    try {
      memory.transact((store) => convertStore(store) && finish(project, store));
    } catch (error) {
      const { message, fix } = asProblem(error);
      throw new Problem(`${memory.root} is in an older format, and could not be converted: ${message}`, fix);
    }
    // What git has overwritten must first come back from the copy in its folder.
    if (memory === project.memory && project.marker && !project.isTracking) refreshDerived(project);
  }
}

function finish(project: Project, store: Transaction): void {
  const { folder } = store;
  const backups = folder.path(LOCAL.backups);
  const news = `${folder.root} was converted to a new format. Its old files are in ${backups}.`;
  if (project.marker) project.health.addNews(news);
  renameSync(folder.path(UNDER_WAY), `${backups}/format-1-${uniqueName()}`);
  // The first release left these readable by all.
  ifPossible(() => chmodSync(folder.path(LOCAL.key), 0o600));
  ifPossible(() => chmodSync(backupOf(project)?.root ?? '', OWNER_ONLY));
  store.renewRecentWork();
  store.tolerate(() => store.save());
  noteOpenDays(store);
  // So that a later turn can still close a failing check or a task.
  const open = openDiaryLines(store).flatMap((line) => (line.ref ? toOpenLine(line) : []));
  writeOpenLines(folder, open);
}

/** Returns false if another process has done it meanwhile. */
function convertStore(store: Transaction): boolean {
  const { folder, assertHeld } = store;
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
    backup.write(name, withSecretsMasked(name, found.get(name)?.text ?? '', store), assertHeld);
  }
  if (!backup.stat('')) return false;
  const sources = new Map(names.map((name) => [name, (backup.read(name) ?? found.get(name))?.text ?? '']));
  for (const [name, text] of convertFiles(sources)) {
    const file = found.get(name);
    const isFinished = text === (file?.text ?? '') || (backup.stat(name) && !isOld(name));
    if (!isFinished && found.has(name)) folder.rewrite(name, text, file, assertHeld);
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
  const criteria = store.tolerate(() => folder.read(CRITERIA));
  const isUnedited = EARLIER_CRITERIA.includes(shortHash(normalizeWords(criteria?.text ?? ''), 12));
  if (isUnedited) store.tolerate(() => folder.rewrite(CRITERIA, DEFAULT_CRITERIA, criteria));
}
