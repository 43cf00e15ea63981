// People edit by hand, so text is scanned again on its way out and in. A person's own file keeps what they typed.
import { COMMENT, unescapeText } from '../../core/format/line.ts';
import type { Folder } from '../../core/store/folder.ts';
import { redactorFor } from '../../core/store/redactor.ts';

/** Each heading or list entry, with what follows it. */
export const piecesOf = (text: string): string[] => text.split(/^(?=[-*+] |#)/m);

const isPrivateOpen = (text: string): boolean => text.split(/<private\b/i).length > text.split(/<\/private\b/i).length;

/**
 * `unmask` puts back what was masked here, in a text that was merged from the masked one. In a piece that is already
 * `published`, a value that is private to this person stays: it may be a teammate's own word.
 */
export function mask(text: string, folder: Folder, published = ''): { masked: string; unmask(merged: string): string } {
  // A `<private>` that is never closed swallows no other item.
  const reach = COMMENT.test(text) ? text.toLowerCase().lastIndexOf('</private') : Infinity;
  const pieces: string[] = [];
  let start = 0;
  for (const piece of piecesOf(text)) {
    pieces.push(start <= reach && isPrivateOpen(pieces.at(-1) ?? '') ? pieces.pop() + piece : piece);
    start += piece.length;
  }
  const [strict, lenient] = [redactorFor(folder), redactorFor(folder, published)];
  const known = new Set(piecesOf(published).map((piece) => piece.trim()));
  const pairs = pieces.map((piece) => [maskPiece(piece, known.has(piece.trim()) ? lenient : strict), piece] as const);
  return { masked: pairs.map(([masked]) => masked).join(''), unmask: (merged) => pairs.reduce(putBack, merged) };
}

function maskPiece(piece: string, redact: (text: string) => string): string {
  const comment = new RegExp(` ?${COMMENT.source}$`).exec(piece.split('\n', 1)[0] ?? '')?.[0] ?? '';
  const words = piece.replace(comment, '').trimEnd();
  // Words are judged as they read: Markdown's escapes would hide some secrets, and invent others.
  if (redact(unescapeText(words)) === unescapeText(words)) return piece;
  return redact(words.replace(/\\_/g, '_')).replace(/$/m, () => comment) + piece.slice(piece.trimEnd().length);
}

/** Where a teammate has changed the words around a private passage, it goes to the end. */
function putBack(text: string, [masked, original]: readonly [string, string]): string {
  if (masked === original) return text;
  if (text.includes(masked.trim())) return text.replace(masked.trim(), () => original.trim());
  const passages = /<private\b(?:[\s\S]*<\/private\s*>|[\s\S]*\S)/i.exec(original)?.[0];
  return passages ? `${text}\n${passages}\n` : text;
}
