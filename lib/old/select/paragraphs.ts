// Breaks a Markdown message into passages: paragraphs, list entries and table rows, each with its heading.
import { code, oneLine } from '../../core/text/cut.ts';

export interface Passage {
  text: string;
  /** The heading, or the line ending in a colon, that it stands under. */
  heading: string;
  /** The number or letter of a list entry or of a heading; '-' for a bullet or a row; empty for a paragraph. */
  marker: string;
  isTitle: boolean;
}

const BULLET = /^[-*+•]\s+(?:\[[ xX]\] )?(.*)/;
const NUMBERED =
  /^(?:(?:option|approach|opción|variante|варіант) (\d|[a-f])(?:[.):]|(?= [-–—(]))|\(?(\d{1,2}|[a-f])[.)](?= )|(?:方案|案)(\d|[a-f])[:：]?)[ –—-]*(.+)/i;
const TITLE = /^#{1,6} +(.*)|^\*\*([^*]{1,100})\*\*:?$/;
/** A fenced block this short is a command or a value, and belongs to the sentence that leads up to it. */
const INLINED_CODE = 120;
/** Stands for a longer one. */
export const LEFT_OUT = '[…]';

/** Without emphasis, link targets and decorative marks. Code spans stay. */
const plainText = (markdown: string): string =>
  oneLine(
    markdown
      .replace(/\*\*(?=[^\s/*])(?!\.\w{1,4}\b[^*]*$)([^*\n]{1,300})\*\*/g, '$1')
      .replace(/!?\[([^\][\n]{1,200})\]\([^)\s]{1,500}\)/g, '$1')
      .replace(/[✅⚠✓✔❓]\ufe0f? ?/g, ''),
  );

/** Splits at the end of a sentence, but not inside a code span. */
export function sentencesOf(text: string): string[] {
  const sentences: string[] = [];
  let from = 0;
  for (const { 0: mark, index } of text.matchAll(/`[^`]{0,200}`|\b(?:e\.g|i\.e|vs|etc)\. |[.!?] +|[。！？] */g)) {
    if (!/^[.!?。！？]/.test(mark) || (index - from < 3 && /^\d/.test(text.slice(from, index)))) continue;
    sentences.push(text.slice(from, index + 1));
    from = index + mark.length;
  }
  return from < text.length ? [...sentences, text.slice(from)] : sentences;
}

export const endsInColon = (text: string): boolean => text.endsWith(':') || text.endsWith('：');

/** Block quotes and longer code are someone else's words, and are left out. */
export function passagesOf(markdown: string): Passage[] {
  const passages: Passage[] = [];
  let [heading, leadIn, isWrapping] = ['', '', false];
  const add = (text: string, unnumbered: string, isTitle = false): void => {
    const [, first, second, third, rest = text] = NUMBERED.exec(text) ?? [];
    const marker = (first ?? second ?? third)?.toUpperCase() ?? unnumbered;
    if (text) passages.push({ text: rest, heading: leadIn || heading, marker, isTitle });
  };
  const addProse = (line: string, last?: Passage): void => {
    const [title, bullet] = [TITLE.exec(line.trim()), BULLET.exec(line.trim())];
    const text = plainText(title?.[1] ?? title?.[2] ?? bullet?.[1] ?? line);
    const isEntry = bullet !== null || NUMBERED.test(text);
    if (title) {
      const name = text.replace(/[:：]$/, '');
      if (!isEntry || line.startsWith('#')) [heading, leadIn] = [name, ''];
      add(/[.!?。？]$/.test(name) ? name : `${name}:`, '', true);
    } else if (isEntry && last?.marker && (/^\s\s/.test(line) || (last.isTitle && bullet))) {
      last.text += `${/[:.：。]$/.test(last.text) ? '' : '.'} ${text}`;
    } else if (isEntry) add(text, '-');
    else if (last && isWrapping && !/[.!?。:：]$/.test(last.text) && /^[a-z`(]/.test(text)) last.text += ` ${text}`;
    else {
      leadIn = '';
      add(text, '');
      if (endsInColon(text)) leadIn = (sentencesOf(text).at(-1) ?? '').slice(0, -1);
    }
  };
  markdown.split(/^[ \t]*```.*/m).forEach((block, index) => {
    const before = passages.at(-1);
    if (index % 2 === 1 && before && endsInColon(before.text)) {
      const isShort = block.length <= INLINED_CODE && !block.trim().includes('\n');
      before.text += ` ${isShort ? code(block.trim()) : LEFT_OUT}`;
    }
    for (const line of index % 2 === 0 ? block.split('\n') : []) {
      const trimmed = line.trim();
      const isProse = trimmed !== '' && !/^(?:[>|]|[-=*_]{3,}$)/.test(trimmed);
      if (isProse) addProse(line, passages.at(-1));
      // The row above a table's rule only names the columns.
      else if (/^\|[\s|:-]+$/.test(trimmed)) passages.pop();
      else if (trimmed.startsWith('|')) add(trimmed.split('|').map(plainText).filter(Boolean).join(' – '), '-');
      else if (/^[-=*_]/.test(trimmed)) [heading, leadIn] = ['', ''];
      isWrapping = isProse;
    }
  });
  return passages;
}
