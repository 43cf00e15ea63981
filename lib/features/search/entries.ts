// A quick look at a daily file, much cheaper than parsing it. It only chooses the lines that are worth parsing.
import { SECTIONS, type Section } from '../../core/memory/item.ts';
import { decode } from '../../core/text/encoding.ts';
import { hash32 } from '../../core/text/hash.ts';
import { fold } from './terms.ts';

/** A bullet with the lines that it was wrapped into, or a line of prose. */
export interface Entry {
  start: number;
  /** Where its comment starts. */
  textEnd: number;
  end: number;
  line: number;
  /** Undefined under a heading of a person's own. */
  section?: Section;
}

const BULLET = /[ \t]*(?:[-*+•]|\d{1,9}[.)])\s/y;
const HEADING = /(?:#{1,6} *|\*\*)?(done|decided|encountered|pending)\b[^a-z\n]{0,12}$|#{1,6} /imy;
/** Comment keys whose values can be searched for: the files, and the links between items. */
const SEARCHED_KEY = /(?:id|files|closes|replaces|restates|sources)=/y;

/** Most files hold nothing beyond ASCII but punctuation, and are searched without the cost of decoding them. */
export function searchableText(bytes: Buffer): string {
  const raw = bytes.toString('latin1');
  const isPlain = bytes[0] === 45 && bytes[1] !== 0 && raw.includes('\n') && !/[\xc3-\xe1\xe3-\xef]/.test(raw);
  return isPlain ? raw : fold(decode(bytes).text);
}

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

export function entriesOf(text: string): Entry[] {
  const entries: Entry[] = [];
  let section: Section | undefined;
  let unfinished: Entry | undefined;
  let comment = -1;
  for (let start = 0, end = 0, line = 0; start < text.length; start = end, line++) {
    end = text.indexOf('\n', start) + 1 || text.length;
    const isBullet = text.startsWith('- ', start) || matchAt(BULLET, text, start) !== null;
    const heading = isBullet ? null : matchAt(HEADING, text, start);
    if (heading) section = SECTIONS.find((name) => name === heading[1]?.toLowerCase());
    if (heading || end - start < 3 || text.startsWith('<!-- turns', start)) {
      unfinished = undefined;
      continue;
    }
    const entry = (!isBullet && unfinished) || { start, textEnd: end, end, line, section };
    if (entry !== unfinished) entries.push(entry);
    if (comment < entry.start) comment = text.indexOf('<!--', start) >>> 0;
    entry.textEnd = Math.min(comment, end);
    entry.end = end;
    unfinished = isBullet || entry === unfinished ? entry : undefined;
  }
  return entries;
}

/** Whether the word at this place belongs to the entry's text, or to a value that can be searched for. */
export function isSearched(text: string, { start, textEnd, end }: Entry, at: number): boolean {
  if (at < textEnd) return at >= start;
  const key = matchAt(SEARCHED_KEY, text, text.lastIndexOf(' ', at) + 1);
  if (!key) return at < end && text.indexOf('-->', textEnd) < at;
  // An id is found by its turn, the part before the dot.
  return at >= key.index + key[0].length && (key[0] === 'files=' || text[at - 1] !== '.');
}

// An entry's shape is one number. From the lowest bit: length in eighths (7), section (3), ended, by a tool,
// a hash of the branch (8), and the line (12).
const LAST_LINE = 0xfff;
const SECTION_CODES = [undefined, ...SECTIONS];
const BRANCH_START = /^(?:[\w./]|-(?!-))*/;

/** Of the plain start of its name, which reads the same however the rest was escaped. */
const branchCode = (branch: string): number => hash32(BRANCH_START.exec(branch)?.[0] ?? '') & 0xff;

let lastBranch = { name: '', code: branchCode('') };

export function shapeOf(text: string, { start, textEnd, end, line, section }: Entry): number {
  const comment = text.slice(textEnd, end);
  const isOver = comment.includes('replaced=') || text.startsWith('- [x]', start);
  const name = /branch=(\S+)/.exec(comment)?.[1] ?? '';
  if (name !== lastBranch.name) lastBranch = { name, code: branchCode(name) };
  return (
    Math.min(0x7f, (textEnd - start) >> 3) |
    ((section ? SECTIONS.indexOf(section) + 1 : 0) << 7) |
    (Number(isOver) << 10) |
    (Number(comment.includes('by=tool')) << 11) |
    (lastBranch.code << 12) |
    (Math.min(line, LAST_LINE) << 20)
  );
}

export const lengthOf = (shape: number): number => (shape & 0x7f) << 3;
export const sectionOf = (shape: number): Section | undefined => SECTION_CODES[(shape >> 7) & 7];
export const hasEnded = (shape: number): boolean => (shape & (1 << 10)) !== 0;
export const isByTool = (shape: number): boolean => (shape & (1 << 11)) !== 0;
export const lineOf = (shape: number): number | undefined => (shape >>> 20 < LAST_LINE ? shape >>> 20 : undefined);

/** A name that is not plain ASCII may have been folded, so it rules nothing out. */
export function branchTest(branch: string): (shape: number) => boolean {
  const code = branchCode(branch);
  return /[^ -~]/.test(branch) ? () => true : (shape) => ((shape >> 12) & 0xff) === code;
}
