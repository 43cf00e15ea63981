// Reads the text below a heading as blocks: list entries, which are items, and lines of a person's prose.
import { isCjk } from '#text';
import type { Item, Section } from './item.ts';
import { COMMENT, hasBox, parseLine } from './line.ts';

/** It keeps its own text, so that whatever is not changed is written back as it was. */
export interface Block {
  raw: string;
  start: number;
  item?: Item;
}

export interface Place {
  section: Section;
  /** The file's day; empty in a file of facts, where a box makes any line open work. */
  date: string;
  /** The heading is the person's own, where a box makes a line open work too. */
  isOwnHeading: boolean;
}

const BULLET = /^\s*(?:[-*+•]|\d{1,9}[.)])\s+\S/;
const ENDS_TEXT = /^\s*$|^\s*[-*+•]\s|^(?:#{1,6} |```|~~~|<!--(?!\s*id=))/;
const MOST_LINES_FOLLOWED = 500;

export const lineAt = (text: string, start: number): string => {
  const end = text.indexOf('\n', start);
  return text.slice(start, end < 0 ? undefined : end);
};
const indentOf = (line: string): number => line.replace(/^\t/, '  ').search(/\S/);

function* linesFrom(text: string, from: number, most = MOST_LINES_FOLLOWED): Generator<string> {
  for (let start = from, count = 0; start < text.length && count < most; count++) {
    const line = lineAt(text, start);
    yield line;
    start += line.length + 1;
  }
}

/** The lines of an entry's text, which editors wrap: up to its comment, or else to the end of the paragraph. */
function textLinesAt(text: string, start: number): string[] {
  const lines: string[] = [];
  for (const line of linesFrom(text, start)) {
    if (lines.length > 0 && ENDS_TEXT.test(line)) break;
    lines.push(line);
    if (line.includes('-->') && COMMENT.test(lines.join(' '))) {
      // A numbered entry with a comment of its own is not the rest of the typed one above it.
      if (lines.length === 1 || !/^\s*\d+[.)]\s+(?:\[.?\]\s+)?\d\d[:\d]/.test(line)) return lines;
      break;
    }
  }
  const next = lines.findIndex((line, index) => index > 0 && BULLET.test(line));
  return next < 0 ? lines : lines.slice(0, next);
}

function bodyLinesAt(text: string, start: number, indent: number): string[] {
  const lines: string[] = [];
  for (const line of linesFrom(text, start, Infinity)) {
    if (line.trim() && (indentOf(line) < indent + 2 || COMMENT.test(line))) break;
    lines.push(line);
  }
  return lines.slice(0, lines.findLastIndex((line) => line.trim()) + 1);
}

const unwrap = (lines: readonly string[]): string =>
  lines
    .map((line) => line.trim())
    .reduce((joined, line) => joined + (isCjk(joined.slice(-1)) && isCjk(line) ? '' : ' ') + line);

function entryAt(text: string, start: number, { section, date, isOwnHeading }: Place): Block {
  const head = textLinesAt(text, start);
  const indent = indentOf(head[0] ?? '');
  const body = bodyLinesAt(text, start + head.join('\n').length + 1, indent);
  const line = unwrap(head);
  const isOpenWork = (isOwnHeading || !date) && hasBox(line);
  const lines = body.map((each) => each.replace(/^\t/, '  ').slice(indent + 2));
  const item = parseLine(line, lines, isOpenWork ? 'pending' : section, date);
  return { raw: [...head, ...body].join('\n'), start, item };
}

export function entryAround(text: string, offset: number, place: Place): Block | undefined {
  for (let end = offset + 1, count = 0; end > 0 && count < MOST_LINES_FOLLOWED; count++) {
    const start = text.lastIndexOf('\n', end - 1) + 1;
    const line = lineAt(text, start);
    if (BULLET.test(line)) return entryAt(text, start, place);
    if (line.trim() === '') break;
    end = start - 1;
  }
  return undefined;
}

/** The code block that opens here, if it is closed before any item of ours. */
export function fenceAt(text: string, start: number): string | undefined {
  const fence = /^(?:```|~~~)/.exec(text.slice(start, start + 3))?.[0];
  const lines: string[] = [];
  for (const line of fence ? linesFrom(text, start) : []) {
    if (COMMENT.test(line)) break;
    if (lines.push(line) > 1 && line.startsWith(fence ?? '')) return lines.join('\n');
  }
  return undefined;
}

/** The `<private>` passage that opens in this block and goes on past it. Its bullets are no items. */
function privateFrom(text: string, { raw, start }: Block): string | undefined {
  if (!/<private\b/i.test(raw) || COMMENT.test(raw)) return undefined;
  let [depth, length] = [0, -1];
  for (const line of linesFrom(text, start)) {
    for (const tag of line.match(/<\/?private\b/gi) ?? []) depth += tag[1] === '/' ? -1 : 1;
    length += line.length + 1;
    if (depth <= 0 && length >= raw.length) return length > raw.length ? text.slice(start, start + length) : undefined;
  }
  return undefined;
}

export function blocksOf(text: string, place: Place): Block[] {
  const blocks: Block[] = [];
  for (let start = 0; start < text.length; ) {
    const line = lineAt(text, start);
    const block = BULLET.test(line) ? entryAt(text, start, place) : { raw: fenceAt(text, start) ?? line, start };
    const hidden = privateFrom(text, block);
    blocks.push(hidden ? { raw: hidden, start } : block);
    start += (hidden ?? block.raw).length + 1;
  }
  return blocks;
}
