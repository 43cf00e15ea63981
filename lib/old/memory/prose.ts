// Text that is not a list of items: what a person wrote around them, and handoff documents.

import { alreadyRedacted, type Redactor } from '../../core/redact/redact.ts';
import { cut, oneLine } from '../../core/text/cut.ts';
import { LABEL_LEVEL, outline } from '../outline.ts';
import { handId, type Item } from './item.ts';
import type { Page } from './page.ts';

export const PASSAGE_LIMIT = 280;

/** Each on one line, without the headings above `fromLevel`. A table's row is taken as it is written. */
function paragraphsOf(markdown: string, fromLevel: number): string[] {
  const lines = markdown.split('\n');
  return outline(markdown)
    .filter(({ kind, depth }) => kind !== 'heading' || depth >= fromLevel)
    .map(({ kind, text, start }) => oneLine(kind === 'row' ? (lines[start] ?? '') : text))
    .filter(Boolean);
}

/** The prose of a memory file, as items that a person typed. */
export function proseItems({ blocks }: Page, date: string, redact: Redactor): Item[] {
  const lines = blocks.map((block) => (block.item || block.isHeading || block.isConflictMarker ? '' : block.raw));
  if (lines.every((line) => line === '' || /^(?:# |<!-- turns)/.test(line))) return [];
  return paragraphsOf(redact(lines.join('\n')), LABEL_LEVEL).map((text) => ({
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
  return paragraphsOf(markdown, 1).flatMap((paragraph) => {
    const pieces: string[] = [];
    for (let rest = paragraph; rest; ) {
      const piece = cut(rest, PASSAGE_LIMIT);
      pieces.push(piece);
      rest = rest.slice(piece === rest ? rest.length : piece.replace(/…$/, '').length).replace(/^[\s,;:]+/, '');
    }
    return pieces;
  });
}
