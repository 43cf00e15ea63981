// The files that travel, and the merge that suits each. Any other path is neither read nor written.
import { mergeDays } from '../../core/diary/day.ts';
import { mapThree, pick, type Three } from '../../core/format/merge-parts.ts';
import { mergeFrontMatter, mergeProse } from '../../core/format/merge-sheet.ts';
import { readField, splitFrontMatter } from '../../core/format/sheet.ts';
import { FACT_FILE_NAMES } from '../../core/store/fact-files.ts';
import { CONFIG, CRITERIA, dateOfFile, dayFile, HANDOFFS, LEDGER, REVISIONS } from '../../core/store/layout.ts';
import { readMemoryFile } from '../../core/store/memory-file.ts';
import type { Store } from '../../core/store/store.ts';
import { Problem } from '../../core/text/problem.ts';
import { isDate } from '../../core/text/time.ts';
import { hashOfText, isHandoffName, rivalFile, topicOf } from '../handoff/handoff.ts';

/** Texts by their path from `.memory/`, which is also their path in a commit. */
export type Files = ReadonlyMap<string, string>;

export const FACT_PARTS = ['page', 'rest', 'details'] as const;
/** Merged as a whole store's, and not one by one. */
export const STATE_FILES: readonly string[] = [...Object.values(FACT_FILE_NAMES), LEDGER, CONFIG];

export function kindOf(path: string): 'state' | 'criteria' | 'day' | 'handoff' | 'revision' | undefined {
  const [date = '', name] = [dateOfFile(path), path.slice(path.lastIndexOf('/') + 1)];
  if (path === dayFile(date) && isDate(date)) return 'day';
  const isPortable = /^[^\p{C}\\/:*?"<>|]+\.md$/iu.test(name) && Buffer.byteLength(name) <= 200;
  if (isPortable && path === `${HANDOFFS}/${name}` && isHandoffName(name)) return 'handoff';
  if (isPortable && path === `${REVISIONS}/${name}`) return 'revision';
  return path === CRITERIA ? 'criteria' : STATE_FILES.includes(path) ? 'state' : undefined;
}

/** The texts in which the lines of this file may stand, since facts move between two. */
export const publishedAs = (name: string, ...sides: Files[]): string =>
  sides.flatMap((side) => (kindOf(name) === 'state' ? STATE_FILES : [name]).map((it) => side.get(it))).join('\n');

/** It counts this clone's writes, and means nothing in another. */
export const withoutRevision = (text: string): string =>
  text.replace(/^(\s*---.*\n(?:(?!---).*\n)*?)revision: .*\n/, '$1');

/** A file as the store reads it, without what is this clone's alone. */
export function ownText(store: Store, name: string): string {
  const found = readMemoryFile(store.folder, name);
  if (found?.isLossy) throw new Problem(`${store.folder.path(name)} could not be merged.`, 'Save it as UTF-8.');
  const date = kindOf(name) === 'day' && found?.text.trim() && dateOfFile(name);
  return date ? withoutRevision(store.day(date).toString()) : (found?.text ?? '');
}

/** Two revisions of a handoff cannot be spliced: the later stays, and the other is returned as its rival, with a path. */
export function mergeDocument(name: string, texts: Three<string>): { text: string; rival?: [string, string] } {
  const kind = kindOf(name);
  if (kind === 'day') return { text: mergeDays(dateOfFile(name) ?? '', texts) };
  if (kind !== 'handoff') return { text: kind === 'revision' ? pick(texts) : mergeProse(texts) };
  const recency = (text: string): string => `${readField(text, 'updated') ?? ''}\n${text}`;
  const [base, ours, theirs] = texts;
  const [later, earlier] = recency(ours) > recency(theirs) ? [ours, theirs] : [theirs, ours];
  const bodies = mapThree(texts, (text) => splitFrontMatter(text).body);
  const body = pick<string | undefined>(bodies, () => undefined);
  const heads = mapThree(texts, (text) => splitFrontMatter(text).frontMatter);
  if (base && body) return { text: mergeFrontMatter(heads) + body };
  if (body || later.includes(hashOfText(earlier))) return { text: later };
  return { text: later, rival: [rivalFile(topicOf(name), earlier), earlier] };
}
