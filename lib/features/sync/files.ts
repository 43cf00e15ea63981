// The files that travel. Any other path, in a store or in a commit, is neither read nor written.

import { pick, type Three } from '../../core/format/merge-parts.ts';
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
import { DEFINITIONS } from '../../core/store/settings.ts';
import { isDate } from '../../core/text/time.ts';
import { isNewerFormat, splitFrontMatter } from '../../old/memory/page.ts';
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

// The cap is the one setting that travels, since long memory could not be the same for everyone without it.
const { fallback, schema } = DEFINITIONS.longMemoryBytes;

/** Undefined unless the text of a config.json sets a valid one. */
export function capIn(config: string | undefined): number | undefined {
  try {
    return schema().safeParse(JSON.parse(config ?? '').longMemoryBytes).data;
  } catch {
    return undefined;
  }
}

export const configWith = (longMemoryBytes: number): string => `${JSON.stringify({ longMemoryBytes }, null, 2)}\n`;

/** A cap that is missing was not changed. Of two changes, the larger loses least. */
export function mergeCaps(configs: Three<string | undefined>): number {
  const base = capIn(configs[0]) ?? fallback;
  return pick([base, capIn(configs[1]) ?? base, capIn(configs[2]) ?? base], Math.max);
}
