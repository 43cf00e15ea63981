// What the person is to be told of changes that were made while they were not looking. Each line is shown once.
import type { Folder } from './folder.ts';
import { LOCAL } from './layout.ts';
import { ifPossible } from './system.ts';

const LINES_SHOWN = 5;

/** `line` must be redacted, and on one line. */
export const addNews = (folder: Folder, line: string): void => folder.appendLines(LOCAL.news, `${line}\n`);

export function takeNews(folder: Folder): string[] {
  const lines = ifPossible(() => folder.read(LOCAL.news)?.text.split('\n').filter(Boolean)) ?? [];
  if (lines.length > 0) ifPossible(() => folder.remove(LOCAL.news));
  return [...new Set(lines)].slice(-LINES_SHOWN).map((line) => `Carryover: ${line}`);
}
