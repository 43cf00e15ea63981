// Whether a store holds files of format 1. Every hook asks, so a stamp tells when all of them were last looked at.
import { join } from 'node:path';
import { FORMAT } from '../../core/format/item.ts';
import { readField } from '../../core/format/sheet.ts';
import { isTracking } from '../../core/store/backup.ts';
import { type Folder, ifPossible, statOf } from '../../core/store/folder.ts';
import { mainCheckout } from '../../core/store/git.ts';
import { DAYS, datesAmong, dayFile, LOCAL, LOCAL_FOLDER, LONG_MEMORY } from '../../core/store/layout.ts';
import { type Project, personalStore } from '../../core/store/project.ts';

/** Present from before the first file is converted until after the last. It holds the old texts. */
export const UNDER_WAY = `${LOCAL.backups}/converting`;

export function isOldFile(name: string, text: string): boolean {
  const format = readField(text, 'format');
  if (format) return Number(format) < FORMAT;
  return name === LONG_MEMORY ? /<!-- id=[^>\n]* h=/.test(text) : text.includes('<!-- turns');
}

/** A merge can bring old lines into a day that was converted. Only they have a weight. */
export const needsConverting = (name: string, text: string): boolean =>
  isOldFile(name, text) || (name !== LONG_MEMORY && /<!-- id=[^>\n]* w=\d/.test(text));

export const versionedFiles = (folder: Folder) => [LONG_MEMORY, ...datesAmong(folder.list(DAYS)).map(dayFile)];

/** A file that cannot be written back is not due. It keeps the stamp away, so it is converted once it is mended. */
function isDueIn(folder: Folder, changedByGitAt = 0): boolean {
  const stampedAt = folder.stat(LOCAL.format)?.mtimeMs ?? 0;
  const isThorough = stampedAt <= changedByGitAt;
  const old = (isThorough ? versionedFiles(folder) : [LONG_MEMORY]).flatMap((name) => {
    const file = ifPossible(() => ((folder.stat(name)?.ctimeMs ?? -1) >= stampedAt ? folder.read(name) : undefined));
    return file && needsConverting(name, file.text) ? file : [];
  });
  if (old.some(({ isLossy }) => !isLossy) || (isThorough && folder.stat(UNDER_WAY))) return true;
  if (isThorough && old.length === 0 && folder.stat(LOCAL_FOLDER)) folder.write(LOCAL.format, `${FORMAT}\n`);
  return false;
}

export function dueStores(project: Project): Folder[] {
  const { checkout, memory } = project;
  const indexAt = checkout && isTracking(project) ? statOf(join(mainCheckout(checkout).gitDir, 'index'))?.mtimeMs : 0;
  return [memory, personalStore()].filter((each) => ifPossible(() => isDueIn(each, each === memory ? indexAt : 0)));
}

export const isMigrationDue = (project: Project): boolean => dueStores(project).length > 0;
