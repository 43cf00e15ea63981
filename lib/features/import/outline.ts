// A notes file as a tree of headings, list entries and other blocks.
import { Lexer, type MarkedToken } from 'marked';
import { SECTIONS, type Section } from '../../core/format/item.ts';
import { splitFrontMatter } from '../../core/format/sheet.ts';
import { normalizeWords } from '../../core/text/words.ts';
import { isOnlyADay, withoutDates } from './dates.ts';

export interface Part {
  /** A heading's words, or all the text of anything else. */
  head: string;
  /** As it was written, without what stands under a heading. */
  raw: string;
  parts: Part[];
  /** Of a heading. */
  depth?: number;
  isListed?: boolean;
  isChecked?: boolean;
  /** A list entry of one line, but for the entries below it. */
  isBare?: boolean;
}

/** Each must be the whole of a heading: "Done and next" and "Error handling" name no section. */
const NAMES: Record<Section, RegExp> = {
  done: /^(?:(?:what (?:was|i|we) |work |bugs )?(?:done|did|completed|finished|shipped|fixed)(?: work| tasks)?|已?完成)$/,
  decided: /^(?:(?:key |design |technical )?decisions(?: made)?|decision ?log|decided|决策|决定)$/,
  encountered: /^(?:(?:known )?(?:issues|problems)|gotchas|lessons(?: learned)?|learnings|encountered)$/,
  pending: /^(?:next(?: steps)?|to ?dos?|pending|open (?:questions|issues|tasks)|in progress|blockers|待办|下一步)$/,
};
/** Within a paragraph, a label or a date begins something new. */
const BLOCK_START = /\n(?:(?=\W{0,4}\d{4}-|.{1,20}:\W{0,4}$)|(?<=^\W{0,4}[\d-]{10}\W{0,4}\n))/m;
/** A line that only names a day or a section serves as a heading, below all real ones. */
const LABEL_DEPTH = 7;

export function sectionNamed(head: string): Section | undefined {
  const words = normalizeWords(withoutDates(head).replace(/^\d+\./, ''));
  return SECTIONS.find((section) => NAMES[section].test(words));
}

export const textOf = ({ raw, parts, depth }: Part): string => [raw, ...(depth ? parts.map(textOf) : [])].join('\n');

function partsOf(token: MarkedToken): Part[] {
  const raw = token.raw.trimEnd();
  if (token.type === 'space' || token.type === 'hr' || /^<!--(?:(?!-->).)*-->$/s.test(raw)) return [];
  if (token.type === 'heading') return [{ head: token.text, raw, parts: [], depth: token.depth }];
  if (token.type === 'list')
    return token.items.map(({ text, raw, tokens, checked: isChecked }) => {
      const parts = tokens.flatMap((inner) => (inner.type === 'list' ? partsOf(inner as MarkedToken) : []));
      const isBare =
        tokens.slice(1).every(({ type }) => type === 'list' || type === 'space') &&
        !tokens[0]?.raw.trim().includes('\n');
      return { head: text.trim(), raw: raw.trimEnd(), parts, isListed: true, isChecked, isBare };
    });
  if (token.type === 'table' && token.rows.length > 0) {
    const rows = token.rows.map((row) => row.map(({ text }, at) => `${token.header[at]?.text}: ${text}`).join('; '));
    return rows.map((head) => ({ head, raw: `- ${head}`, parts: [], isListed: true }));
  }
  const blocks = token.type === 'paragraph' ? raw.split(BLOCK_START) : [raw];
  return blocks.map((head) => {
    const depth = isOnlyADay(head) && !/^\W*date/i.test(head) ? LABEL_DEPTH : sectionNamed(head) && LABEL_DEPTH + 1;
    return { head, raw: head, parts: [], depth };
  });
}

/** The file's name stands as the heading above all others. */
export function outlineOf(markdown: string, name: string): Part {
  const { frontMatter, body } = splitFrontMatter(markdown);
  const fields = frontMatter.replace(/^\s*---.*$/gm, '').trim();
  const file: Part = {
    head: name,
    raw: '',
    parts: fields ? [{ head: fields, raw: fields, parts: [] }] : [],
    depth: -1,
  };
  const open = [file];
  for (const part of Lexer.lex(body).flatMap((token) => partsOf(token as MarkedToken))) {
    while (part.depth && (open.at(-1)?.depth ?? 0) >= part.depth) open.pop();
    open.at(-1)?.parts.push(part);
    if (part.depth) open.push(part);
  }
  return file;
}
