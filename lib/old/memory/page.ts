// The reader of memory files: a file as a list of blocks.
// Each keeps its own text, so whatever we do not change is written back as it was.
import { isCjk } from '../../core/text/words.ts';
import { FORMAT, type Item, isReworded, type Section, titleOf } from './item.ts';
import { findComment, hasBox, parseLine } from './line.ts';

export interface Block {
  raw: string;
  /** The known heading that it stands under, in lower case; empty elsewhere. */
  under: string;
  isHeading?: boolean;
  isConflictMarker?: boolean;
  /** A `<private>` passage of several lines: a person's prose, even if it encloses lines of ours. */
  isPrivate?: boolean;
  item?: Item;
}

export interface Page {
  /** With its fences and final newline; empty if there is none. */
  frontMatter: string;
  blocks: Block[];
}

/** The headings that a kind of file has, and the section of the items under each. */
export type Layout = Readonly<Record<string, Section>>;

const BULLET = /^\s*(?:[-*+•]|\d{1,9}[.)])\s+\S/;
const STAMPED_BULLET = /^\s*[-*+]\s+(?:\[.?\]\s+)?(?:\d\d:\d\d|\d{4}-\d\d-\d\d)\s/;
const CONFLICT_MARKER = /^(?:<{7}|\|{7}|>{7})(?: |\s*$)|^={7}\s*$/;

/** Only `key: value` lines are ever read from it, so no front matter is evaluated, whatever language it names. */
export function splitFrontMatter(text: string): { frontMatter: string; body: string } {
  const frontMatter =
    /^\s{0,20}---[a-z]{0,12}[ \t\r]*\n(?:(?!#{1,6} |[-*+] .*<!--)[^\n]*\n){0,400}?---[ \t\r]*(?:\n|$)/i.exec(
      text,
    )?.[0] ?? '';
  return { frontMatter, body: text.slice(frontMatter.length) };
}

export function isNewerFormat(text: string): boolean {
  const declared = /^\s*format\s*:\s*["']?(\d+)/im.exec(text.slice(0, 2000))?.[1];
  return Number(declared) > FORMAT;
}

function readHeading(line: string, next: string): { name: string; level: number } | undefined {
  if (line.length > 200) return undefined;
  const hashes = /^ {0,3}(#{1,6})(?!#)/.exec(line)?.[1]?.length;
  const isUnderlined = /^[A-Za-z]/.test(line) && /^(?:-{3,}|={3,6}|={8,})\s*$/.test(next);
  const isLabel = /^(?:\*\*[\w :]+\*\*:?|[A-Za-z]+:)\s*$/.test(line);
  if (!hashes && !isUnderlined && !isLabel) return undefined;
  return {
    name: line
      .toLowerCase()
      .replace(/[^a-z0-9]+/g, ' ')
      .trim(),
    level: hashes ?? (isLabel ? 7 : 2),
  };
}

/** The index after the last line of the entry that starts at `start`; editors and formatters wrap long ones. */
function entryEnd(lines: readonly string[], start: number): number {
  const isStamped = (): boolean => STAMPED_BULLET.test(lines[start] ?? '');
  let end = start + 1;
  let indentedEnd = end;
  for (; !lines[end - 1]?.includes('-->'); end++) {
    const line = lines[end];
    if (line === undefined || line.trim() === '' || end - start > 100) return indentedEnd;
    if (STAMPED_BULLET.test(line) || CONFLICT_MARKER.test(line) || /^#{1,6} |^<!-- turns/.test(line))
      return indentedEnd;
    if (/^[-*+•]\s/.test(line) || (!isStamped() && /^\d+[.)]\s|^```/.test(line))) return indentedEnd;
    if (indentedEnd === end && (/^\s/.test(line) || !readHeading(line, lines[end + 1] ?? ''))) indentedEnd++;
  }
  return end;
}

function unwrap(lines: readonly string[]): string {
  return lines
    .map((line) => line.trim())
    .reduce((joined, line) => joined + (isCjk(joined.slice(-1)) && isCjk(line) ? '' : ' ') + line);
}

function fenceEnd(lines: readonly string[], start: number): number {
  const fence = /^(?:```|~~~)/.exec(lines[start] ?? '')?.[0];
  for (let end = start + 1; fence && end < Math.min(lines.length, start + 500); end++) {
    if (lines[end]?.startsWith(fence)) return end + 1;
    if (findComment(lines[end] ?? '')) break;
  }
  return start + 1;
}

/** Where a `<private>` passage ends that begins in these lines and goes on past them. Its bullets are no items. */
function privateEnd(lines: readonly string[], start: number, end: number): number | undefined {
  let depth = 0;
  for (let at = start; at < Math.min(lines.length, start + 500) && !lines[at]?.startsWith('## '); at++) {
    const tags = lines[at]?.includes('<') ? lines[at]?.match(/<\/?private\b/gi) : undefined;
    for (const tag of tags ?? []) depth += tag[1] === '/' ? -1 : 1;
    if (depth <= 0 && at >= end - 1) return at >= end ? at + 1 : undefined;
  }
  return undefined;
}

/** An item that a person moved out of the known sections is still an item. */
const straySection = (line: string): Section =>
  hasBox(line) ? 'pending' : /id=\w+\.0\s/.test(line) ? 'done' : 'encountered';

export function parsePage(text: string, layout: Layout, date = ''): Page {
  const { frontMatter, body } = splitFrontMatter(text);
  const lines = body === '' ? [] : body.replace(/\n$/, '').split('\n');
  const blocks: Block[] = [];
  let place = { under: '', level: 0 };
  let beforeConflict = place;
  let inMergeBase = false;
  for (let at = 0, end = 1; at < lines.length; at = end, end = at + 1) {
    const line = lines[at] ?? '';
    if (line === '') {
      blocks.push({ raw: line, under: place.under });
      continue;
    }
    const isEntry = BULLET.test(line);
    if (isEntry) end = entryEnd(lines, at);
    const hiddenTo = line.startsWith('#') || line.includes('<!-- id=') ? undefined : privateEnd(lines, at, end);
    if (hiddenTo) {
      end = hiddenTo;
      blocks.push({ raw: lines.slice(at, end).join('\n'), under: place.under, isPrivate: true });
    } else if (isEntry) {
      const own = lines.slice(at, end);
      const joined = own.length === 1 ? line : unwrap(own);
      const section = layout[place.under] ?? (findComment(joined) && straySection(joined));
      const item = section && !inMergeBase ? parseLine(joined, section, date) : undefined;
      blocks.push({ raw: own.join('\n'), under: place.under, item });
    } else if (CONFLICT_MARKER.test(line)) {
      // Both sides of a conflict start under the heading that stood before it.
      if (line.startsWith('<')) beforeConflict = place;
      else if (!line.startsWith('>')) place = beforeConflict;
      inMergeBase = line.startsWith('|');
      blocks.push({ raw: line, under: place.under, isConflictMarker: true });
    } else {
      const heading = readHeading(line, lines[at + 1] ?? '');
      const isKnown = heading !== undefined && Object.hasOwn(layout, heading.name);
      if (heading && isKnown) place = { under: heading.name, level: heading.level };
      else if (heading && heading.level <= Math.min(place.level, 6)) place = { under: '', level: 0 };
      if (heading?.level === 2 && !line.includes('#')) end++;
      else if (line.startsWith('<!-- turns'))
        while (end < lines.length && /^[\s\w]+(?:-->)?\s*$/.test(lines[end] ?? '') && !lines[end - 1]?.includes('-->'))
          end++;
      else end = fenceEnd(lines, at);
      blocks.push({ raw: lines.slice(at, end).join('\n'), under: place.under, isHeading: isKnown });
    }
  }
  return { frontMatter, blocks };
}

export const formatPage = ({ frontMatter, blocks }: Page): string =>
  `${frontMatter}${blocks.map(({ raw }) => raw).join('\n')}\n`;

/** Each id once: a file with conflict markers can hold an item twice. */
export function itemsOf(page: Page): Item[] {
  const items = new Map<string, Item>();
  for (const { item } of page.blocks) {
    if (!item) continue;
    const first = items.get(item.id);
    items.set(item.id, first ? fromBothSides(first, item) : item);
  }
  return [...items.values()];
}

/** A rewording, a tick or a replacement counts, whichever side has it. */
const fromBothSides = (first: Item, second: Item): Item => ({
  ...(isReworded(second) && !isReworded(first) ? second : first),
  ticked: first.ticked || second.ticked,
  replacedBy: first.replacedBy ?? second.replacedBy,
});

/** Adds the headings that are missing, each before the next one of the layout. */
export function ensureHeadings(page: Page, layout: Layout): void {
  let before = page.blocks.length;
  for (const name of Object.keys(layout).reverse()) {
    const found = page.blocks.findIndex((block) => block.isHeading && block.under === name);
    if (found < 0) {
      const gap = (needed: boolean, under: string): Block[] => (needed ? [{ raw: '', under }] : []);
      const lead = gap(before > 0 && page.blocks[before - 1]?.raw !== '', page.blocks[before - 1]?.under ?? '');
      const heading = { raw: `## ${titleOf(name)}`, under: name, isHeading: true };
      page.blocks.splice(before, 0, ...lead, heading, ...gap(before < page.blocks.length, name));
      before += lead.length;
    } else before = found;
  }
}

/** Where a new entry goes: after the last entry under the heading, so that prose below does not run into it. */
export function sectionEnd(page: Page, under: string): number {
  const last = page.blocks.findLastIndex((block) => block.under === under && (block.item || block.isHeading));
  return last + 1;
}
