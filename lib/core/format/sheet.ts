// A memory file as front matter and parts under headings. Only the lines that are asked for are parsed, so finding,
// adding or changing one costs about the same in a long file as in a short one.
import { alreadyRedacted, oneLine, Problem } from '#text';
import type { Redactor } from '../redact/redact.ts';
import { type Block, blocksOf, entryAround, fenceAt, lineAt, type Place } from './blocks.ts';
import { FORMAT, type Item, isTypedId, type Section, titleOf, typedId } from './item.ts';

export interface Layout {
  /** In lower case and in order, each with the section of the items under it. */
  headings: Readonly<Record<string, Section>>;
  /** The section of items under a heading of the person's own. */
  elsewhere: Section;
}

export interface Part {
  /** As it is written, with its newline. Empty above the first heading. */
  heading: string;
  /** The layout's name for the heading; empty for a person's own. */
  under: string;
  text: string;
  /** The blank lines after the text, kept apart so that appending need not search it. */
  gap: string;
}

export interface Entry extends Block {
  item: Item;
  part: Part;
}

/** Only `key: value` lines are ever read from it, so no front matter is evaluated, whatever language it names. */
const FRONT_MATTER =
  /^\s{0,20}---[a-z]{0,12}[ \t\r]*\n(?:(?!#{1,6} |[-*+] .*<!--)[^\n]*\n){0,400}?---[ \t\r]*(?:\n|$)/i;
/** A title that was typed above the front matter goes below it. */
const TITLE_ON_TOP = /^(#.*\n\s{0,20})(---\nformat:.*\n(?:.+\n){0,400}?---\n)/;
const LABEL_LEVEL = 7;

export function splitFrontMatter(file: string): { frontMatter: string; body: string } {
  const text = file.startsWith('#') ? file.replace(TITLE_ON_TOP, '$2$1') : file;
  const frontMatter = FRONT_MATTER.exec(text)?.[0] ?? '';
  return { frontMatter, body: text.slice(frontMatter.length) };
}

/** With the lines that a formatter has wrapped its value into. */
const fieldPattern = (key: string): RegExp => new RegExp(`^${key}\\s*:(.*(?:\\n[ \\t\\]].*)*)\\n`, 'm');

export function readField(text: string, key: string): string | undefined {
  const value = fieldPattern(key).exec(splitFrontMatter(text).frontMatter)?.[1];
  return value?.replace(/^[\s"']+|[\s"']+$/g, '');
}

export function assertKnownFormat(name: string, text = ''): void {
  const fix = 'Upgrade Carryover, then run `carryover init`.';
  const isNewer = Number(readField(text, 'format')) > FORMAT;
  if (isNewer) throw new Problem(`${name} has a newer format, and was left untouched.`, fix);
}

type Heading = { raw: string; name: string; level: number };

/** Hashes, a bold or plain label on a line of its own, or an underlined word. */
function headingAt(body: string, start: number, line: string): Heading | undefined {
  const hashes = /^ ?(#{1,6})(?!#)/.exec(line)?.[1]?.length;
  const after = start + line.length;
  const underline = hashes ? undefined : /^\n(?:-{3,}|={3,})[ \t\r]*(?=\n)/.exec(body.slice(after, after + 200))?.[0];
  if (!hashes && !underline && !/^(?:\*\*[\w :]+\*\*:?|[A-Za-z]+:)\s*$/.test(line)) return undefined;
  const name = line.toLowerCase().replace(/[^a-z0-9]+/g, ' ');
  return { raw: `${line}${underline ?? ''}\n`, name: name.trim(), level: hashes ?? (underline ? 2 : LABEL_LEVEL) };
}

function toPart(heading: string, under: string, content: string): Part {
  const end = content.trimEnd().length;
  const text = content.slice(0, end && content.indexOf('\n', end) + 1);
  return { heading, under, text, gap: content.slice(text.length) };
}

function candidateLines(body: string, { headings }: Layout): number[] {
  const starts = body.startsWith('#') ? [0] : [];
  for (let at = body.indexOf('\n#'); at >= 0; at = body.indexOf('\n#', at + 1)) starts.push(at + 1);
  // A file with just its title and our headings, as most are, needs no closer look.
  const found = starts.slice(1).map((start) => lineAt(body, start).toLowerCase());
  const isPlain = starts[0] === 0 && found.join() === `## ${Object.keys(headings).join(',## ')}`;
  return isPlain ? starts : Array.from(body.matchAll(/^(?:[^\s-]| #)/gm), ({ index }) => index);
}

function splitParts(body: string, layout: Layout): Part[] {
  const parts: Part[] = [];
  let open = { raw: '', under: '', level: LABEL_LEVEL, from: 0 };
  let codeEnd = 0;
  for (const start of candidateLines(body, layout)) {
    if (start < Math.max(codeEnd, open.from)) continue;
    codeEnd = start + (fenceAt(body, start)?.length ?? 0);
    const heading = codeEnd > start ? undefined : headingAt(body, start, lineAt(body, start));
    const under = heading && Object.hasOwn(layout.headings, heading.name) ? heading.name : '';
    if (!heading || (!under && (heading.level === LABEL_LEVEL || (open.under && heading.level > open.level)))) continue;
    parts.push(toPart(open.raw, open.under, body.slice(open.from, start)));
    open = { raw: heading.raw, under, level: heading.level, from: start + heading.raw.length };
  }
  return [...parts, toPart(open.raw, open.under, body.slice(open.from))];
}

export class Sheet {
  frontMatter: string;
  readonly parts: Part[];
  private readonly hasPrivatePassage: boolean;

  constructor(
    text: string,
    private readonly layout: Layout,
    private readonly date = '',
  ) {
    const { frontMatter, body } = splitFrontMatter(text);
    this.frontMatter = frontMatter;
    this.parts = splitParts(body === '' || body.endsWith('\n') ? body : `${body}\n`, layout);
    this.hasPrivatePassage = body.includes('</') && /<\/private\b/i.test(body);
  }

  field(key: string): string | undefined {
    return readField(this.frontMatter, key);
  }

  /** An empty value removes the field. */
  setField(key: string, value: string): void {
    const line = value && `${key}: ${value}\n`;
    const yaml = /^\s*---\s*\n/.test(this.frontMatter) ? this.frontMatter : '---\n---\n';
    const place = fieldPattern(key).test(yaml) ? fieldPattern(key) : /(?=---\s*$)/;
    this.frontMatter = yaml.replace(place, () => line);
  }

  blocksIn(part: Part): Block[] {
    return blocksOf(part.text, this.placeOf(part));
  }

  entries(under?: string): Entry[] {
    return this.partsUnder(under).flatMap((part) => entriesAmong(this.blocksIn(part), part));
  }

  /** The entries whose first line, comment included, matches a global pattern: the last `most`, or the first `-most`. */
  matching(pattern: RegExp, under?: string, most = Infinity): Entry[] {
    const wanted = <Each>(all: Each[]): Each[] => (most < 0 ? all.slice(0, -most) : all.slice(-most));
    if (this.hasPrivatePassage) return wanted(this.entries(under).filter(({ raw }) => raw.search(pattern) >= 0));
    const placesIn = (part: Part) => Array.from(part.text.matchAll(pattern), ({ index }) => ({ part, index }));
    const places = wanted(this.partsUnder(under).flatMap(placesIn));
    return places.flatMap(({ part, index }) => this.entryAround(part, index) ?? []);
  }

  textUnder(under: string): string {
    return this.partsUnder(under).reduce((text, part) => text + part.text, '');
  }

  /** The last entry under a heading that has this in its comment. */
  last(under: string, mark = '<!-- id='): Entry | undefined {
    const part = this.partsUnder(under).at(-1);
    const index = part?.text.lastIndexOf(mark) ?? -1;
    return part && index >= 0 ? this.entryAround(part, index) : undefined;
  }

  /** From the end, where the lines are that a new turn closes. */
  find(id: string): Entry | undefined {
    for (const part of this.parts.toReversed()) {
      const index = part.text.lastIndexOf(`id=${id} `);
      const entry = index < 0 ? undefined : this.entryAround(part, index);
      if (entry?.item.id === id) return entry;
    }
    const mayBeThere = isTypedId(id) || this.parts.some(({ text }) => text.includes(`id=${id}`));
    return mayBeThere ? this.entries().find(({ item }) => item.id === id) : undefined;
  }

  /** Undefined removes it. Other entries of the part that were found before are out of date afterwards. */
  replace({ part, start, raw }: Entry, replacement?: string): void {
    const after = part.text.slice(start + raw.length + 1);
    part.text = part.text.slice(0, start) + (replacement === undefined ? '' : `${replacement}\n`) + after;
  }

  /** The part is added if it is missing, before the next one of the layout. */
  partNamed(under: string): Part {
    const found = this.parts.findLast((part) => part.under === under);
    if (found) return found;
    const names = Object.keys(this.layout.headings);
    const next = this.parts.findIndex((part) => names.indexOf(part.under) > names.indexOf(under));
    const at = next < 0 ? this.parts.length : next;
    const before = this.parts[at - 1];
    if (before && before.heading + before.text !== '') before.gap ||= '\n';
    const part = { heading: `## ${titleOf(under)}\n`, under, text: '', gap: next < 0 ? '' : '\n' };
    this.parts.splice(at, 0, part);
    return part;
  }

  addMissingHeadings(): void {
    for (const name of Object.keys(this.layout.headings)) this.partNamed(name);
  }

  toString(): string {
    return this.frontMatter + this.parts.map(({ heading, text, gap }) => heading + text + gap).join('');
  }

  private partsUnder(under?: string): Part[] {
    return under === undefined ? this.parts : this.parts.filter((part) => part.under === under);
  }

  private placeOf({ under }: Part): Place {
    return { section: this.layout.headings[under] ?? this.layout.elsewhere, date: this.date, isOwnHeading: !under };
  }

  private entryAround(part: Part, index: number): Entry | undefined {
    // Only a reading from the top shows whether a line stands inside a private passage.
    const blocks = this.hasPrivatePassage
      ? this.blocksIn(part).filter(({ start, raw }) => start <= index && index <= start + raw.length)
      : [entryAround(part.text, index, this.placeOf(part)) ?? []].flat();
    return entriesAmong(blocks, part)[0];
  }
}

const entriesAmong = (blocks: readonly Block[], part: Part): Entry[] =>
  blocks.flatMap(({ item, raw, start }) => (item?.text ? { item, raw, start, part } : []));

/** Each paragraph as an item, so that it can be found and shown like one. */
export function proseItems(sheet: Sheet, date: string, redact: Redactor): Item[] {
  const lines = sheet.parts.flatMap((part) => [...sheet.blocksIn(part).map(({ raw, item }) => (item ? '' : raw)), '']);
  const prose = lines.join('\n').replace(/<!--[\s\S]*?-->/g, '');
  const paragraphs = prose.trim() ? redact(prose).split(/\n\s*\n/) : [];
  return paragraphs.map(oneLine).flatMap((text) => {
    const item = { date, time: '', section: 'encountered', text: alreadyRedacted(text), by: 'hand' } as const;
    return text ? { ...item, id: typedId(date, text) } : [];
  });
}
