// Text that is not a list of items: what a person wrote around them, and handoff documents.
import type { Handoff } from '../handoff/handoff.ts';
import { handId, type Item } from '../memory/item.ts';
import type { Page } from '../memory/page.ts';
import { alreadyRedacted, type Redactor } from '../redact/redact.ts';
import { asSentence, cut, oneLine } from '../text/cut.ts';
import type { Query } from './query.ts';

const PASSAGE_LIMIT = 280;
const PASSAGES_SHOWN = 2;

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

export const handoffId = ({ topic }: Handoff): string => `handoff-${topic}`;

/** A handoff as one item: its description, and the passages that add most to the match. */
export function handoffItem(handoff: Handoff, query?: Query, weights: readonly number[] = []): Item {
  const { topic, status, description, body, date } = handoff;
  const head = asSentence(`Handoff ${topic} (${status})${description && `: ${cut(description, PASSAGE_LIMIT)}`}`);
  const text = [head, ...(query ? bestPassages(body, head, query, weights) : [])].join(' … ');
  const standing = status === 'RESOLVED' ? { ticked: true } : { pin: true };
  return {
    id: handoffId(handoff),
    date,
    time: '',
    section: 'pending',
    text: alreadyRedacted(text),
    by: 'agent',
    ...standing,
  };
}

function bestPassages(body: string, head: string, query: Query, weights: readonly number[]): string[] {
  if (query.placesIn(body).size === 0) return [];
  const covered = new Set(query.placesIn(head).keys());
  const passages = passagesOf(body).map((text) => ({ text, held: [...query.placesIn(text).keys()] }));
  const gain = (held: readonly number[]): number =>
    held.reduce((sum, number) => sum + (covered.has(number) ? 0 : (weights[number] ?? 1)), 0);
  const chosen = new Set<(typeof passages)[number]>();
  while (chosen.size < PASSAGES_SHOWN) {
    const [best] = passages.filter(({ held }) => gain(held) > 0).sort((a, b) => gain(b.held) - gain(a.held));
    if (!best) break;
    chosen.add(best);
    for (const number of best.held) covered.add(number);
  }
  return passages.flatMap((passage) => (chosen.has(passage) ? passage.text : []));
}
