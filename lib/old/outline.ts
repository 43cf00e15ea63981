// The reader of prose: Markdown as people write it, as blocks. Wrapped lines are joined; comments and rules are left out.
import { isCjk } from '../core/text/words.ts';

export interface Block {
  kind: 'heading' | 'bullet' | 'paragraph' | 'row' | 'code';
  /** A heading's level, or the indentation of anything else. */
  depth: number;
  /** Without its marker, and on one line unless it is code. */
  text: string;
  /** The lines that it covers, from zero; `end` is the first after it. */
  start: number;
  end: number;
}

/** The level of a line that serves as a heading without being one: `**Plan**` or `Plan:`. */
export const LABEL_LEVEL = 7;

const BULLET = /^(?:[-*+•]|\d{1,3}[.)])(?:\s+|$)/;
const HASHES = /^(#{1,6})(?:\s+|(?<=##)(?=[A-Za-z]))/;
const RULE = /^(?:[-*_=] ?){3,200}$/;
const UNDERLINE = /^(?:-{3,}|={3,})$/;
const TABLE_RULE = /^(?=.*\|)(?=.*-)[|: -]+$/;
const FENCE = /^(?:`{3,}(?=[^`]*$)|~{3,})/;
const LABEL =
  /^(?:\*\*[^*]{1,60}\*\*:?|__[^_]{1,60}__:?|[^\sa-z:.,`]{1}[^\s:.,`]{0,20}(?: [^\s:.,`]{1,20}){0,2}[:：])$/;
const FIELD = /^(?:\*\*[^*]{1,40}(?::\*\*|\*\*:)|[A-Z][A-Za-z]{1,15}(?: [A-Za-z]{1,15})?:)\s/;
const MARKED = /^(?:\[?\d{4}-\d\d-\d\d\b|\[[ xX]\] )/;
const DATE_LINE = /^\[?\d{4}-\d\d-\d\d\]?:?$/;
const TELLING_COLUMN = /^(?:why|reason|rationale|alternatives?|rejected|status)\b/i;
const LONGEST_HEADING = 400;
const DEEPEST = 16;

export function outline(markdown: string): Block[] {
  const raw = withoutComments(markdown).split('\n');
  const lines = raw.map((line) =>
    line
      .trim()
      .replace(/^(?:> ?){1,9}/, '')
      .trim(),
  );
  const blocks: Block[] = [];
  const unclosed = new Set<string>();
  let columns: string[] = [];
  for (let start = 0, end = 1; start < lines.length; start = end, end = start + 1) {
    const line = lines[start] ?? '';
    if (line === '' || RULE.test(line) || TABLE_RULE.test(line)) continue;
    const depth = indentOf(raw[start] ?? '');
    const last = blocks.at(-1);
    const open = last?.end === start && (last.kind === 'bullet' || last.kind === 'paragraph') ? last : undefined;
    const heading = depth < 4 ? headingAt(lines, start, open !== undefined, depth > 0) : undefined;
    const closing = closingFence(lines, start, unclosed);
    if (closing > 0) {
      end = closing + 1;
      blocks.push({ kind: 'code', depth, text: lines.slice(start + 1, closing).join('\n'), start, end });
    } else if (heading) {
      end = heading.end;
      blocks.push(heading);
    } else if (line.startsWith('|')) {
      const isHeader = TABLE_RULE.test(lines[end] || (lines[end + 1] ?? ''));
      if (isHeader) columns = cellsOf(line);
      else blocks.push({ kind: 'row', depth, text: rowText(line, columns), start, end });
    } else if (BULLET.test(line)) blocks.push({ kind: 'bullet', depth, text: line.replace(BULLET, ''), start, end });
    else if (open && !startsAnew(line, open, lines[open.start] ?? '')) {
      open.text += isCjk(lines[start - 1]?.slice(-1) ?? '') && isCjk(line) ? line : ` ${line}`;
      open.end = end;
    } else blocks.push({ kind: 'paragraph', depth, text: line, start, end });
  }
  return blocks;
}

/** Plain text has no bullets: there, a run of dated lines or of fields is a list, and not one wrapped paragraph. */
const startsAnew = (line: string, open: Block, firstLine: string): boolean =>
  open.kind === 'paragraph' && [FIELD, MARKED].some((start) => start.test(line) && start.test(firstLine));

export interface Tree extends Block {
  children: Tree[];
}

/** A heading holds what follows it, a bullet what is indented below it, and any text the code after it. */
export function nest(blocks: readonly Block[]): Tree[] {
  const top: Tree[] = [];
  const open: Tree[] = [];
  for (const block of blocks) {
    open.length = open.findLastIndex((parent) => holds(parent, block)) + 1;
    const tree = { ...block, children: [] };
    (open.at(-1)?.children ?? top).push(tree);
    if (open.length < DEEPEST) open.push(tree);
  }
  return top;
}

function holds(parent: Block, block: Block): boolean {
  if (parent.kind === 'heading') return block.kind !== 'heading' || block.depth > parent.depth;
  if (block.kind === 'heading' || parent.kind === 'code') return false;
  return block.kind === 'code' || (parent.kind === 'bullet' && block.depth > parent.depth);
}

/** A block and all below it, in the order of the text. */
export const blocksIn = (tree: Tree): Block[] => [tree, ...tree.children.flatMap(blocksIn)];

/** Without bold marks and the targets of links; code keeps every character. */
export const plainText = (text: string): string =>
  text
    .split('`')
    .map((part, index) =>
      index % 2 === 1
        ? part
        : part.replace(/(?<![/*])\*\*(?![/*])/g, '').replace(/!?\[([^[\]]{1,200})\]\(([^()\s]{1,500})\)/g, linkText),
    )
    .join('`');

const linkText = (_link: string, text: string, target: string): string =>
  target.endsWith(text) || target.startsWith('#') ? text : `${text} (${target})`;

/** Line numbers stay as they were. A comment that is quoted as code, or never closed, is text. */
function withoutComments(markdown: string): string {
  const closable = markdown.lastIndexOf('-->') + 3;
  const head = markdown
    .slice(0, closable)
    .replace(/(?<!`)<!--[\s\S]*?(?:-->|$)/g, (comment) => comment.replace(/[^\n]+/g, ''));
  return closable < 3 ? markdown : head + markdown.slice(closable);
}

const indentOf = (line: string): number => (/^[ \t]*/.exec(line)?.[0] ?? '').replaceAll('\t', '    ').length;

/** A fence that is never closed is a line like any other. */
function closingFence(lines: readonly string[], start: number, unclosed: Set<string>): number {
  const fence = FENCE.exec(lines[start] ?? '')?.[0];
  if (!fence || unclosed.has(fence)) return -1;
  for (let at = start + 1; at < lines.length; at++) if (lines[at]?.startsWith(fence)) return at;
  unclosed.add(fence);
  return -1;
}

function headingAt(
  lines: readonly string[],
  start: number,
  followsText: boolean,
  isIndented: boolean,
): Block | undefined {
  const [line = '', next = ''] = lines.slice(start, start + 2);
  if (line.length > LONGEST_HEADING) return undefined;
  const heading = (depth: number, text: string, end = start + 1): Block => {
    const name = plainText(text)
      .replace(/^__(.+)__(?=:?$)/, '$1')
      .replace(/\s#+$|\s*[:：]$/, '');
    return { kind: 'heading', depth, text: name.trim(), start, end };
  };
  const [marker, hashes] = HASHES.exec(line) ?? [];
  if (marker && hashes) return heading(hashes.length, line.slice(marker.length));
  if (isIndented || BULLET.test(line) || line.startsWith('|')) return undefined;
  // People also put a rule straight under a sentence or a field.
  if (!followsText && UNDERLINE.test(next) && line.length < 80 && !/\.$|: /.test(line)) {
    return heading(next.startsWith('=') ? 1 : 2, line, start + 2);
  }
  if (DATE_LINE.test(line)) return heading(LABEL_LEVEL - 1, line);
  return LABEL.test(line) && !/\.\*\*$/.test(line) ? heading(LABEL_LEVEL, line) : undefined;
}

const cellsOf = (row: string): string[] => row.split(/(?<!\\)\|/).map((cell) => cell.trim().replaceAll('\\|', '|'));

/** A cell under "Reason" or "Status" gets its column's name, without which it could not be understood. */
const rowText = (row: string, columns: readonly string[]): string =>
  cellsOf(row)
    .map((cell, index) => (cell && TELLING_COLUMN.test(columns[index] ?? '') ? `${columns[index]}: ${cell}` : cell))
    .filter(Boolean)
    .join(' — ');
