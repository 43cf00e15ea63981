// A quick look at a daily file, much cheaper than parsing it. It only chooses the days that are worth parsing.
import { SECTIONS, type Section } from '../memory/item.ts';
import { decode } from '../text/encoding.ts';
import { hash32 } from '../text/hash.ts';
import { fold } from './terms.ts';

/** A bullet with the lines that it was wrapped into, or a line of prose. */
export interface Entry {
  start: number;
  /** Where its comment starts. */
  textEnd: number;
  end: number;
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
  for (let start = 0, end = 0; start < text.length; start = end) {
    end = text.indexOf('\n', start) + 1 || text.length;
    const isBullet = text.startsWith('- ', start) || matchAt(BULLET, text, start) !== null;
    const heading = isBullet ? null : matchAt(HEADING, text, start);
    if (heading) section = SECTIONS.find((name) => name === heading[1]?.toLowerCase());
    if (heading || end - start < 3 || text.startsWith('<!-- turns', start)) {
      unfinished = undefined;
      continue;
    }
    const entry = (!isBullet && unfinished) || { start, textEnd: end, end, section };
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

// An entry's shape is one number: its length, its section, two marks and a hash of its branch.
const LENGTH = 0xfff;
const SECTION_SHIFT = 12;
const ENDED = 1 << 15;
const BY_TOOL = 1 << 16;
const BRANCH_SHIFT = 17;
const BRANCH_START = /^(?:[\w./]|-(?!-))*/;

/** Of the plain start of its name, which reads the same however the rest was escaped. */
export const branchCode = (branch: string): number => hash32(BRANCH_START.exec(fold(branch))?.[0] ?? '') >>> 18;

export function shapeOf(text: string, { start, textEnd, end, section }: Entry): number {
  const comment = text.slice(textEnd, end);
  const hasEnded = comment.includes('replaced=') || /^\s*\S+\s+\[[xX]\]/.test(text.slice(start, start + 16));
  return (
    Math.min(LENGTH, textEnd - start) |
    ((section ? SECTIONS.indexOf(section) + 1 : 0) << SECTION_SHIFT) |
    (hasEnded ? ENDED : 0) |
    (comment.includes('by=tool') ? BY_TOOL : 0) |
    (branchCode(/branch=(\S+)/.exec(comment)?.[1] ?? '') << BRANCH_SHIFT)
  );
}

export interface Shape {
  length: number;
  section?: Section;
  hasEnded: boolean;
  isByTool: boolean;
  branchCode: number;
}

export const readShape = (shape: number): Shape => ({
  length: shape & LENGTH,
  section: SECTIONS[((shape >>> SECTION_SHIFT) & 7) - 1],
  hasEnded: (shape & ENDED) !== 0,
  isByTool: (shape & BY_TOOL) !== 0,
  branchCode: shape >>> BRANCH_SHIFT,
});
