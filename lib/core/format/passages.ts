// Free Markdown as passages that can be erased one by one. A passage has no id, so its tombstone is a hash of its words.
// Ledgers hold these hashes, so the boundaries here must never move.
import { normalizeWords, shortHash } from '#text';
import type { Ledger } from './ledger.ts';
import { splitFrontMatter } from './sheet.ts';

/** A sentence, a list entry, a heading, a row, a line of code, or a value in the front matter. */
type Passage = { text: string; start: number; end: number; filler?: string };

/** Takes a passage's place, where the structure needs something. */
const FILLER = '[forgotten]';

const ENTRY = /^[\s>]*(?:[-*+•]|\d{1,9}[.)])\s+(?:\[.?\]\s+)?/;
const FIELD = /^[\w-]+: /;
const SENTENCE_END = /(?<=[.!?]\s|[。！？])(?=\S)/;
const FENCE = /^\s*(?:```|~~~)/;
const STANDS_ALONE = /^\s*(?:#{1,6} |\||<!--|[-=*_]{3,}\s*$)/;
const FIXED_HEADING = /^(?:diagnosis|root causes|wrong turns|plan|landmines|long memory|[\d ]*)$/;
const FIXED_KEY = /^(?:format|ids|date|status|at|time|created|updated|commit|hash|previous)$/i;
/** A shorter line was ended by its writer, not by wrapping. */
const WRAPPED_LENGTH = 60;

export const tombstoneOf = (text: string): string => `${shortHash(normalizeWords(text) || text.trim(), 16)}.text`;

/** Where the parts of a split text stood. `gap` is the length of what it was split at. */
function spansOf(parts: readonly string[], offset: number, gap: number): Passage[] {
  let end = offset - gap;
  return parts.map((text) => {
    end += gap + text.length;
    return { text, start: end - text.length, end };
  });
}

const indentOf = (line: string): number => line.length - line.trimStart().length;

function unquoted(value: string): string {
  const joined = value.replace(/^[|>][+-]?\s*\n/, '').trim();
  if (/^'.*'$/s.test(joined)) return joined.slice(1, -1).replaceAll("''", "'");
  return /^".*"$/s.test(joined) ? joined.slice(1, -1).replace(/\\n/g, ' ').replace(/\\(.)/g, '$1') : joined;
}

/** Read by its lines, so that everything around an erased value stays as it was written. */
function frontMatterValues(frontMatter: string): Passage[] {
  const values: (Passage & { key: string; indent: number })[] = [];
  let open: (typeof values)[number] | undefined;
  for (const line of spansOf(frontMatter.split('\n'), 0, 1)) {
    if (open && (indentOf(line.text) > open.indent || line.text.trim() === '')) {
      if (line.text.trim()) open.end = line.end;
      continue;
    }
    const [lead = '', indent = '', key = ''] = /^(\s*(?:- +)?)(?:([\w -]{1,60}):(?:\s+|$))?/.exec(line.text) ?? [];
    const hasValue = lead.length < line.text.length && !line.text.startsWith('---');
    const depth = key ? indent.length : indentOf(line.text);
    open = hasValue ? { ...line, start: line.start + lead.length, key, indent: depth } : undefined;
    if (open) values.push(open);
  }
  return values.flatMap(({ start, end, key }) => {
    const text = unquoted(frontMatter.slice(start, end));
    // An entry of a list goes whole.
    if (!key) return { text, start: frontMatter.lastIndexOf('\n', start) + 1, end };
    return FIXED_KEY.test(key) ? [] : { text, start, end, filler: `"${FILLER}"` };
  });
}

function continues(previous: string, line: string): boolean {
  if (STANDS_ALONE.test(previous) || STANDS_ALONE.test(line) || ENTRY.test(line) || FIELD.test(line)) return false;
  const isFlowing = previous.length >= WRAPPED_LENGTH || /[a-z][.!?] \S/.test(previous);
  return isFlowing || /^(?:\s|>? ?[a-z(`])/.test(line);
}

function unitsOf(body: string, offset: number): (Passage & { isCode: boolean })[] {
  const units: (Passage & { isCode: boolean })[] = [];
  let [previous, isCode] = ['', false];
  for (const line of spansOf(body.split('\n'), offset, 1)) {
    const isBlank = FENCE.test(line.text) || line.text.trim() === '';
    if (FENCE.test(line.text)) isCode = !isCode;
    const last = !isBlank && previous && !isCode && continues(previous, line.text) && units.at(-1);
    if (last) Object.assign(last, { text: `${last.text}\n${line.text}`, end: line.end });
    else if (!isBlank) units.push({ ...line, isCode });
    previous = isBlank ? '' : line.text;
  }
  return units;
}

export function passagesIn(markdown: string): Passage[] {
  const { frontMatter, body } = splitFrontMatter(markdown);
  const inBody = unitsOf(body, frontMatter.length).flatMap((unit): Passage | Passage[] => {
    if (unit.isCode) return unit;
    const hashes = /^\s*#{1,6} +/.exec(unit.text)?.[0].length ?? 0;
    const heading = { text: unit.text.slice(hashes), start: unit.start + hashes, end: unit.end, filler: FILLER };
    if (hashes) return FIXED_HEADING.test(normalizeWords(heading.text)) ? [] : heading;
    if (ENTRY.test(unit.text)) return { ...unit, text: unit.text.replace(ENTRY, '') };
    return STANDS_ALONE.test(unit.text) ? unit : spansOf(unit.text.split(SENTENCE_END), unit.start, 0);
  });
  return [...frontMatterValues(frontMatter), ...inBody].filter(({ text }) => text !== FILLER);
}

export function withoutForgotten(markdown: string, ledger: Ledger): string {
  let [kept, from] = ['', 0];
  const mayHaveLost = markdown.trim() && ledger.byId('forgotten').size > 0;
  for (const { text, start, end, filler = '' } of mayHaveLost ? passagesIn(markdown) : []) {
    if (!ledger.has('forgotten', tombstoneOf(text))) continue;
    kept += markdown.slice(from, Math.max(from, start)) + filler;
    from = end;
    if (filler || (end < markdown.length && markdown[end] !== '\n')) continue;
    // Its line ends here: leave no space at the end, no empty line, and no doubled gap.
    if (kept.endsWith(' ')) kept = kept.slice(0, -1);
    else if (kept === '' || kept.endsWith('\n')) from += kept.endsWith('\n\n') && markdown[end + 1] === '\n' ? 2 : 1;
  }
  return kept + markdown.slice(from);
}
