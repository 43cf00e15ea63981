// Text that is not a list of items: what a person wrote around them, and handoff documents.

import { alreadyRedacted, type Redactor } from '../redact/redact.ts';
import { cut, oneLine } from '../text/cut.ts';
import { handId, type Item } from './item.ts';
import type { Page } from './page.ts';

export const PASSAGE_LIMIT = 280;

/** Paragraphs and list entries, each on one line. */
const paragraphsOf = (markdown: string): string[] =>
  markdown
    .replace(/<!--[\s\S]*?(?:-->|$)/g, '')
    .split(/\n\s*\n|(?:^|\n)[ \t]*(?:[-*+•]|\d{1,9}[.)])\s+|^(?=#{1,6} )|(?<=^#{1,6} .{0,200})\n/m)
    .map(oneLine)
    .filter(Boolean);

const isHeading = (paragraph: string): boolean => /^#{1,6} /.test(paragraph);

/** The prose of a memory file, as items that a person typed. */
export function proseItems({ blocks }: Page, date: string, redact: Redactor): Item[] {
  const lines = blocks.map((block) => (block.item || block.isHeading || block.isConflictMarker ? '' : block.raw));
  if (lines.every((line) => line === '' || /^(?:# |<!-- turns)/.test(line))) return [];
  return paragraphsOf(redact(lines.join('\n')))
    .filter((paragraph) => !isHeading(paragraph))
    .map((text) => ({
      id: handId(date, text),
      date,
      time: '',
      section: 'encountered',
      text: alreadyRedacted(text),
      by: 'hand',
    }));
}

/** Paragraphs, with the long ones in several pieces. */
export function passagesOf(markdown: string): string[] {
  return paragraphsOf(markdown).flatMap((paragraph) => {
    const pieces: string[] = [];
    for (let rest = paragraph.replace(/^#+ /, ''); rest; ) {
      const piece = cut(rest, PASSAGE_LIMIT);
      pieces.push(piece);
      rest = rest.slice(piece === rest ? rest.length : piece.replace(/…$/, '').length).replace(/^[\s,;:]+/, '');
    }
    return pieces;
  });
}
