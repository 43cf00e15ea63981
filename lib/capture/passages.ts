// Breaks a message into passages: the paragraphs and list entries that can stand alone, each with its heading.
import { oneLine } from '../text/cut.ts';

export interface Passage {
  text: string;
  /** The heading, or the line ending in a colon, that it stands under. */
  heading: string;
  /** The number or letter of a list entry; '-' for a bullet; empty for a paragraph. */
  marker: string;
}

const ENTRY = /^(\s*)(?:[-*+•]|(\d{1,2}|[A-Da-d])[.)])\s+(.*)/;

/** Without emphasis, link targets and decorative marks. Code spans stay. */
export const plainText = (markdown: string): string =>
  oneLine(
    markdown
      .replace(/\*\*(?=[^\s/*.])([^*\n]{1,300})\*\*/g, '$1')
      .replace(/!?\[([^\][\n]{1,200})\]\([^)\s]{1,500}\)/g, '$1')
      .replace(/[✅❌⚠✓✔]\ufe0f? ?/g, ''),
  );

export const sentencesOf = (text: string): string[] =>
  text.split(/(?<=[.!?])(?<!\be\.g\.|\bi\.e\.|\bvs\.|^\d\.) +|(?<=[。！？]) */).filter(Boolean);

export function passagesOf(markdown: string): Passage[] {
  const passages: Passage[] = [];
  let heading = '';
  let leadIn = '';
  let open: Passage | undefined;
  let inFence = false;
  for (const line of markdown.split('\n')) {
    const trimmed = line.trim();
    if (trimmed.startsWith('```')) inFence = !inFence;
    if (inFence || trimmed === '' || /^(?:```|>|[-=*_]{3,}$|\|[\s|:-]+$)/.test(trimmed)) {
      open = undefined;
      continue;
    }
    const title = /^#{1,6} +(.*)|^\*\*([^*]{1,80})\*\*:?$/.exec(trimmed);
    const entry = ENTRY.exec(line);
    if (title) {
      heading = plainText(title[1] ?? title[2] ?? '').replace(/[:：]$/, '');
      [open, leadIn] = [undefined, ''];
    } else if (entry?.[1] && entry[1].length > 1 && passages.at(-1)?.marker) {
      open = passages.at(-1);
      if (open) open.text += `${/[:.]$/.test(open.text) ? '' : ';'} ${plainText(entry[3] ?? '')}`;
    } else if (entry || trimmed.startsWith('|')) {
      const text = entry ? (entry[3] ?? '') : trimmed.split('|').filter(Boolean).join(' – ');
      open = { text: plainText(text), heading: leadIn || heading, marker: entry?.[2] ?? '-' };
      passages.push(open);
    } else if (open && !/[.!?。]$/.test(open.text)) open.text += ` ${plainText(trimmed)}`;
    else {
      open = { text: plainText(trimmed), heading, marker: '' };
      passages.push(open);
      leadIn = /[:：]$/.test(open.text) ? (sentencesOf(open.text).at(-1) ?? '').slice(0, -1) : '';
    }
  }
  return passages.filter(({ text }) => text !== '');
}
