import { FORMAT, readField } from '#format';
import type { Memory, Project } from '#store';
import type { Folder } from '#system';
import { DAYS, datesAmong, dayFile, LOCAL, LOCAL_FOLDER, LONG_MEMORY, mainGitDir, modifiedAt } from '#system';
import { ifPossible } from '#text';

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

export function dueStores(project: Project): Memory[] {
  const { checkout, memory, personal } = project;
  const indexAt = checkout && project.isTracking ? modifiedAt(mainGitDir(checkout), 'index') : 0;
  return [memory, personal].filter((each) => ifPossible(() => isDueIn(each, each === memory ? indexAt : 0)));
}
