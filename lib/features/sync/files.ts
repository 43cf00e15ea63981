// The files that travel. Any other path, in a store or in a commit, is neither read nor written.

import { isNewerFormat, splitFrontMatter } from '../../core/memory/page.ts';
import {
  CONFIG,
  CRITERIA,
  dateOfFile,
  dayFile,
  HANDOFFS,
  LEDGER,
  LONG_MEMORY,
  REVISIONS,
} from '../../core/store/layout.ts';
import { isDate } from '../../core/text/time.ts';
import { isHandoffName } from '../handoff/handoff.ts';

export type FileKind = 'day' | 'long' | 'handoff' | 'revision' | 'criteria' | 'ledger' | 'config';

/** Texts by their path from `.memory/`, which is also their path in a commit. */
export type Files = ReadonlyMap<string, string>;

const FIXED = new Map<string, FileKind>([
  [LONG_MEMORY, 'long'],
  [CRITERIA, 'criteria'],
  [LEDGER, 'ledger'],
  [CONFIG, 'config'],
]);

/** A name that every platform can store and a terminal can show. */
const isPortable = (name: string): boolean =>
  /^[^\p{C}\\/:*?"<>|]+\.md$/iu.test(name) && Buffer.byteLength(name) <= 200;

export function kindOf(path: string): FileKind | undefined {
  const date = dateOfFile(path);
  if (date && isDate(date) && path === dayFile(date)) return 'day';
  const name = path.slice(path.lastIndexOf('/') + 1);
  if (path === `${HANDOFFS}/${name}` && isPortable(name) && isHandoffName(name)) return 'handoff';
  if (path === `${REVISIONS}/${name}` && isPortable(name)) return 'revision';
  return FIXED.get(path);
}

/** A handoff's body may well quote a `format: 2` of something else. */
export const isNewer = (name: string, text: string): boolean =>
  isNewerFormat(['day', 'long'].includes(kindOf(name) ?? '') ? text : splitFrontMatter(text).frontMatter);

export const changesFrom = (before: Files, after: Files): Files =>
  new Map([...after].filter(([name, text]) => before.get(name) !== text));
