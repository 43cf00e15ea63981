// People edit by hand, so text is scanned again on its way out and in. A person's own file keeps what they typed.
import { COMMENT, unescapeText } from '../../core/format/line.ts';

type Redact = (text: string) => string;

/** Each heading or list entry, with what follows it. */
export const piecesOf = (text: string): string[] => text.split(/^(?=[-*+] |#)/m);

const isPrivateOpen = (text: string): boolean => text.split(/<private\b/i).length > text.split(/<\/private\b/i).length;

/** As pairs of the masked piece and its original. A `<private>` that is never closed swallows no other item. */
function maskPieces(text: string, redact: Redact): [masked: string, original: string][] {
  const reach = COMMENT.test(text) ? text.toLowerCase().lastIndexOf('</private') : Infinity;
  const pieces: string[] = [];
  let start = 0;
  for (const piece of piecesOf(text)) {
    pieces.push(start <= reach && isPrivateOpen(pieces.at(-1) ?? '') ? pieces.pop() + piece : piece);
    start += piece.length;
  }
  return pieces.map((piece) => {
    const comment = new RegExp(` ?${COMMENT.source}$`).exec(piece.split('\n', 1)[0] ?? '')?.[0] ?? '';
    const words = piece.replace(comment, '').trimEnd();
    // Words are judged as they read: Markdown's escapes would hide some secrets, and invent others.
    if (redact(unescapeText(words)) === unescapeText(words)) return [piece, piece];
    const masked = redact(words.replace(/\\_/g, '_')).replace(/$/m, () => comment);
    return [masked + piece.slice(piece.trimEnd().length), piece];
  });
}

export const mask = (text: string, redact: Redact): string =>
  maskPieces(text, redact).reduce((all, [masked]) => all + masked, '');

/** Puts back what was masked in `own`. Where a teammate has changed the words around a private passage, it goes last. */
export function unmask(merged: string, own: string, redact: Redact): string {
  let text = merged;
  for (const [masked, original] of maskPieces(own, redact)) {
    if (masked === original) continue;
    const passages = original.match(/<private\b(?:[\s\S]*<\/private\s*>|[\s\S]*\S)/i);
    if (text.includes(masked.trim())) text = text.replace(masked.trim(), () => original.trim());
    else if (passages) text += `\n${passages[0]}\n`;
  }
  return text;
}
