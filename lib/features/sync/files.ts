// The files that travel, the merge that suits each, and the masking of what people typed into them.
import { mergeDays } from '../../core/diary/day.ts';
import { formatEntries, parseEntries } from '../../core/format/ledger.ts';
import { COMMENT, unescapeText } from '../../core/format/line.ts';
import { mapThree, pick, type Three } from '../../core/format/merge-parts.ts';
import { mergeFrontMatter, mergeProse } from '../../core/format/merge-sheet.ts';
import { readField, splitFrontMatter } from '../../core/format/sheet.ts';
import { FACT_FILE_NAMES } from '../../core/store/fact-files.ts';
import type { Folder } from '../../core/store/folder.ts';
import { CONFIG, CRITERIA, dateOfFile, dayFile, HANDOFFS, LEDGER, REVISIONS } from '../../core/store/layout.ts';
import { redactorFor } from '../../core/store/redactor.ts';
import { isDate } from '../../core/text/time.ts';
import { hashOfText, isHandoffName, rivalFile, topicOf } from '../handoff/handoff.ts';

/** Texts by their path from `.memory/`, which is also their path in a commit. */
export type Files = ReadonlyMap<string, string>;

/** Merged together, and not one by one. */
export const STATE_FILES: readonly string[] = [...Object.values(FACT_FILE_NAMES), LEDGER, CONFIG];

/** Any other path, in a store or in a commit, is neither read nor written. */
export function kindOf(path: string): 'state' | 'criteria' | 'day' | 'handoff' | 'revision' | undefined {
  const [date = '', name] = [dateOfFile(path), path.slice(path.lastIndexOf('/') + 1)];
  if (path === dayFile(date) && isDate(date)) return 'day';
  const isPortable = /^[^\p{C}\\/:*?"<>|]+\.md$/iu.test(name) && Buffer.byteLength(name) <= 200;
  if (isPortable && path === `${HANDOFFS}/${name}` && isHandoffName(name)) return 'handoff';
  if (isPortable && path === `${REVISIONS}/${name}`) return 'revision';
  return path === CRITERIA ? 'criteria' : STATE_FILES.includes(path) ? 'state' : undefined;
}

/** It counts this clone's writes, and means nothing in another. */
export const withoutRevision = (text: string) => text.replace(/^(\s*---.*\n(?:(?!---).*\n)*?)revision: .*\n/, '$1');

/** Sorted and without repeats. By default without one person's pauses and pruning, which are no business of others. */
export function ledgerOf(text = '', leftOut = ['paused', 'resumed', 'skipped', 'pruned']): string {
  const lines = parseEntries(text).flatMap((entry) => (leftOut.includes(entry.op) ? [] : formatEntries([entry])));
  return [...new Set(lines)].sort().join('');
}

/** Two revisions of a handoff cannot be spliced: the later stays, and the other is returned as its rival, with a path. */
export function mergeDocument(name: string, texts: Three<string>): { text: string; rival?: [string, string] } {
  const kind = kindOf(name);
  if (kind === 'day') return { text: mergeDays(dateOfFile(name) ?? '', texts) };
  if (kind !== 'handoff') return { text: kind === 'revision' ? pick(texts) : mergeProse(texts) };
  const recency = (text: string): string => `${readField(text, 'updated') ?? ''}\n${text}`;
  const [base, ours, theirs] = texts;
  const [later, earlier] = recency(ours) > recency(theirs) ? [ours, theirs] : [theirs, ours];
  const partOf = (part: 'body' | 'frontMatter') => mapThree(texts, (text) => splitFrontMatter(text)[part]);
  const body = pick(partOf('body'), () => '');
  if (base && body) return { text: mergeFrontMatter(partOf('frontMatter')) + body };
  if (body || later.includes(hashOfText(earlier))) return { text: later };
  return { text: later, rival: [rivalFile(topicOf(name), earlier), earlier] };
}

/** Each heading or list entry, with what follows it. */
export const piecesOf = (text: string): string[] => text.split(/^(?=[-*+] |#)/m);

const isPrivateOpen = (text = ''): boolean => text.split(/<private\b/i).length > text.split(/<\/private\b/i).length;

/**
 * `unmask` puts the originals back into a text that was merged from the masked one. In a piece that is already
 * `published`, a value that is private to this person stays: it may be a teammate's own word.
 */
export function mask(text: string, folder: Folder, published: ReadonlySet<string>) {
  // A `<private>` that is never closed swallows no other item.
  const reach = COMMENT.test(text) ? text.toLowerCase().lastIndexOf('</private') : Infinity;
  const pieces: string[] = [];
  let start = 0;
  for (const piece of piecesOf(text)) {
    pieces.push(start <= reach && isPrivateOpen(pieces.at(-1)) ? pieces.pop() + piece : piece);
    start += piece.length;
  }
  const [strict, lenient] = [redactorFor(folder), redactorFor(folder, text)];
  const masked = pieces.map((piece) => maskPiece(piece, published.has(piece.trim()) ? lenient : strict));
  const putBack = (merged: string, original: string, index: number): string => {
    const piece = masked[index]?.trim() ?? '';
    if (piece === original.trim()) return merged;
    if (merged.includes(piece)) return merged.replace(piece, () => original.trim());
    // A teammate has changed its words, and nobody else has its private passages.
    const passages = /<private\b(?:[\s\S]*<\/private\s*>|[\s\S]*\S)/i.exec(original)?.[0];
    return passages ? `${merged}\n${passages}\n` : merged;
  };
  return { masked: masked.join(''), unmask: (merged: string) => pieces.reduce(putBack, merged) };
}

function maskPiece(piece: string, redact: (text: string) => string): string {
  const comment = new RegExp(` ?${COMMENT.source}$`).exec(piece.split('\n', 1)[0] ?? '')?.[0] ?? '';
  const words = piece.replace(comment, '').trimEnd();
  // Words are judged as they read: Markdown's escapes would hide some secrets, and invent others.
  if (redact(unescapeText(words)) === unescapeText(words)) return piece;
  return redact(words.replaceAll('\\_', '_')).replace(/$/m, () => comment) + piece.slice(piece.trimEnd().length);
}
