// A notes file as records. What stands under one heading stays together, unless a part has its own day, section or box.
import { Lexer, type MarkedToken } from 'marked';
import { BODY_LIMIT, SECTIONS, type Section, splitFrontMatter } from '#format';
import { addDays, isDate, localToday, normalizeWords } from '#text';

export type NoteRecord = { text: string; date?: string; section?: Section };
/** A heading, which has a `depth`, with the parts under it; a list entry with its own; or any other block. */
type Part = { text: string; raw: string; parts: Part[]; depth?: number; isListed?: boolean; checked?: boolean };

/** Each must be the whole of a heading: "Done and next" and "Error handling" name no section. */
const NAMES: Record<Section, RegExp> = {
  done: /^(?:(?:what (?:was|i|we) |work |bugs )?(?:done|did|completed|finished|shipped|fixed)(?: work| tasks)?|已?完成)$/,
  decided: /^(?:(?:key |design |technical )?decisions(?: made)?|decision ?log|decided|决策|决定)$/,
  encountered: /^(?:(?:known )?(?:issues|problems)|gotchas|lessons(?: learned)?|learnings|encountered)$/,
  pending: /^(?:next(?: steps)?|to ?dos?|pending|open (?:questions|issues|tasks)|in progress|blockers|待办|下一步)$/,
};
/** These go with what stands before them, as does a paragraph that opens with a bold label. */
const REASON = /^\W*(?:why|reason|rationale|because|action|how to apply|consequences|alternatives|status)\W*(?::|$)/i;
const DECISION = /^[#* -]{0,12}decision(?:\**:|\W*$| \d)/im;
const NOTHING = /^\W*(?:none|nothing|n\/a|no \w+s\b).{0,25}$/i;
/** Within a paragraph, a label or a date begins something new. */
const BLOCK_START = /\n(?:(?=\W{0,4}\d{4}-|.{1,20}:\W{0,4}$)|(?<=^\W{0,4}[\d-]{10}\W{0,4}\n))/m;

const sectionNamed = (text: string) => SECTIONS.find((name) => NAMES[name].test(normalizeWords(withoutDates(text))));
const textOf = ({ raw, parts, depth }: Part): string => [raw, ...(depth ? parts.map(textOf) : [])].join('\n');
const block = (text: string, more: Partial<Part> = {}): Part => ({ text, raw: text, parts: [], ...more });
/** A line that only names a day or a section serves as a heading, below all real ones. */
const labelDepth = (text: string) => (isOnlyADay(text) && !/^\W*date/i.test(text) ? 7 : sectionNamed(text) && 8);

function partsOf(token: MarkedToken): Part[] {
  const raw = token.raw.trimEnd();
  if (token.type === 'space' || token.type === 'hr' || /^<!--(?:(?!-->).)*-->$/s.test(raw)) return [];
  // The heading of a reason counts as a little deeper, which puts it under the one before it.
  if (token.type === 'heading') return [block(token.text, { raw, depth: token.depth + (REASON.test(raw) ? 0.5 : 0) })];
  if (token.type === 'list')
    return token.items.map(({ text, raw, tokens, checked }) => {
      const parts = tokens.flatMap((inner) => (inner.type === 'list' ? partsOf(inner as MarkedToken) : []));
      return block(text.trim(), { raw: raw.trimEnd(), parts, isListed: true, checked });
    });
  if (token.type === 'table' && token.rows.length > 0) {
    const rows = token.rows.map((row) => row.map(({ text }, at) => `${token.header[at]?.text}: ${text}`).join('; '));
    return rows.map((text) => block(text, { isListed: true }));
  }
  if (token.type !== 'paragraph') return [block(raw)];
  return raw.split(BLOCK_START).map((text) => block(text, { depth: labelDepth(text) }));
}

/** The file's name stands as the heading above all others. */
function outlineOf(markdown: string, name: string): Part {
  const { frontMatter, body } = splitFrontMatter(markdown);
  const fields = frontMatter.replace(/^\s*---.*$/gm, '').trim();
  const file = block(name, { raw: '', depth: -1, parts: fields ? [block(fields)] : [] });
  const open = [file];
  for (const part of Lexer.lex(body).flatMap((token) => partsOf(token as MarkedToken))) {
    while (part.depth && (open.at(-1)?.depth ?? 0) >= part.depth) open.pop();
    const { parts } = open.at(-1) ?? file;
    const last = part.depth || part.checked !== undefined ? undefined : parts.at(-1);
    const goesOn = REASON.test(part.text) || (!last?.isListed && /^\*\*[^*\d]+(?::\*\*|\*\*:)/.test(part.raw));
    if (last && goesOn) Object.assign(last, { text: `${last.text}\n${part.raw}`, raw: `${last.raw}\n${part.raw}` });
    else parts.push(part);
    if (part.depth) open.push(part);
  }
  return file;
}

function sectionOf({ text, depth, isListed, checked }: Part, above?: Section): Section | undefined {
  if (checked !== undefined || /^\W*todo\W*:/i.test(text)) return checked ? 'done' : 'pending';
  // Prose or a subheading under "Next steps" may be about anything.
  const isOfIt = above !== 'pending' || isListed || (depth && isOnlyADay(text));
  return (depth && sectionNamed(text)) || (isOfIt && !NOTHING.test(text) ? above : undefined);
}

export function readRecords(markdown: string, name: string): NoteRecord[] {
  function dateOf({ text, depth, parts }: Part): string | undefined {
    const fields = parts.filter((part) => !part.depth || /^(?:date|status)$/i.test(part.text)).map(textOf);
    const own = dateIn(text, depth ? 'heading' : 'entry', markdown);
    return own ?? dateIn(depth ? fields.join('\n') : text, 'field', markdown);
  }
  const standsApart = (part: Part, isDated: boolean): boolean =>
    (sectionOf(part) ?? 'encountered') !== 'encountered' ||
    ((!isDated || !!part.depth) && !!dateIn(part.text, part.depth ? 'heading' : 'entry', markdown)) ||
    part.parts.some((inner) => standsApart(inner, isDated));

  /** `above` is what the headings say. Its text has those that name neither a day nor a section. */
  function recordsOf(part: Part, above: NoteRecord & { label?: string }, isTitle = false): NoteRecord[] {
    const { text, depth, parts } = part;
    const [ownDate, section] = [dateOf(part), sectionOf(part, above.section)];
    const isLabel = !!depth && parts.length > 0 && !!(sectionNamed(text) || (ownDate && isOnlyADay(text)));
    const topic = isLabel || isTitle ? '' : `${depth ? text : text.split('\n')[0]} — `;
    const label = sectionNamed(text) && `${text} — `;
    const below = { text: above.text + topic, date: ownDate ?? above.date, section, label };
    const isOneRecord = (ownDate && depth === 1) || parts.some((each) => each.depth && DECISION.test(each.raw));
    const isSplit = isLabel || (isTitle && !isOneRecord) || textOf(part).length > BODY_LIMIT;
    const apart = new Set(parts.filter((each) => (depth ? isSplit || standsApart(each, !!ownDate) : sectionOf(each))));
    const rest = depth ? parts.filter((each) => !apart.has(each)).map(textOf) : [];
    const words = [above.text + (section ? '' : (above.label ?? '')) + text, ...rest].join('\n');
    const own = { text: words, date: below.date, section: section ?? (DECISION.test(words) ? 'decided' : undefined) };
    const isOnlyTopic = depth && rest.length === 0 && (apart.size > 0 || isTitle || (label && !above.text));
    const hasOneTitle = parts.filter((each) => each.depth === 1).length === 1;
    const others = [...apart].flatMap((each) => recordsOf(each, below, hasOneTitle && each.depth === 1));
    return isOnlyTopic ? others : [own, ...others];
  }
  return recordsOf(outlineOf(markdown, name), { text: '' }, true);
}

const YEAR_FIRST = String.raw`(?<year>\d{4})(?:[-/.年년] ?(?<month>\d\d?)[-/.月월] ?(?<day>\d\d?)[日일]?|(?<digits>\d{4}))`;
const YEAR_LAST = String.raw`(?<start>\d\d?[-/.]\d\d?[-/.]|(?:\d\d?\w{0,2}\.? \p{L}+\.?|\p{L}+\.? \d\d?\w{0,2}),? )(?<lastYear>\d{4})`;
const TIME = String.raw`,?[T ]\d\d?:\d\d[\d:.]*(?: ?[AP]M)?(?: ?(?:Z|UTC|[+-]\d\d:?\d\d))?`;
/** A date within a path or a file's name is none. */
const DATE = String.raw`(?<![\w/.-])(?:${YEAR_FIRST}|${YEAR_LAST})(?:${TIME})?(?![\w/]|[-.]\w)`;
const FIELD = String.raw`^(?!.*(?:due|deadline|expir|until))[^\d\n]{2,30}[:：]\W{0,5}(?:\w+day, )?`;
/** Where a date dates its text: anywhere in a heading, at either end of an entry, and as a field's value. */
const PLACES = {
  heading: new RegExp(DATE, 'giu'),
  entry: new RegExp(String.raw`(?<=^[^\p{L}\d]*(?:(?:date|decision|\w+day)\W+)?|^.*\((?=[^()]*\)\W*$))${DATE}`, 'giu'),
  field: new RegExp(String.raw`(?<=${FIELD}|^#+ date\s+)${DATE}(?= *[(|*"'\]]| *$)`, 'gimu'),
};
const DAY_WORDS = /\b(?:date|(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?)\b/gi;
const MONTHS = ['en', 'de', 'fr', 'es', 'ru', 'uk'].flatMap((language) => {
  const { format } = new Intl.DateTimeFormat(language, { day: 'numeric', month: 'long', timeZone: 'UTC' });
  return Array.from({ length: 12 }, (_, month) => ` ${normalizeWords(format(Date.UTC(2000, month)))}`);
});

const withoutDates = (text: string): string => text.replace(PLACES.heading, '');

const isOnlyADay = (text: string): boolean =>
  withoutDates(text) !== text && !normalizeWords(withoutDates(text).replace(DAY_WORDS, ''));

/** 03/04/2026 has none, unless another date in the same file shows which part is the month. */
function monthAndDay(start: string, file: string): number[] {
  const [first = 0, second = 0] = start.match(/\d+/g)?.map(Number) ?? [];
  const name = /\p{L}{3,}/u.exec(start)?.[0].toLowerCase();
  if (name) return [(MONTHS.findIndex((month) => month.includes(` ${name}`)) % 12) + 1, first];
  if (second > 12 || (first <= 12 && /\b\d\d?[-/](?:1[3-9]|[23]\d)[-/]\d{4}/.test(file))) return [first, second];
  const isDayFirst = first === second || start.includes('.') || /\b(?:1[3-9]|[23]\d)[-/]\d\d?[-/]\d{4}/.test(file);
  return isDayFirst ? [second, first] : [];
}

/** A day to come is a deadline, and dates nothing. A colleague to the east may be in tomorrow. */
function dateIn(text: string, place: keyof typeof PLACES, file: string): string | undefined {
  for (const { groups = {} } of text.slice(0, 600).matchAll(PLACES[place])) {
    const { year, lastYear, month, day, digits, start } = groups;
    const rest = start ? monthAndDay(start, file) : (digits?.match(/../g) ?? [month, day]);
    const date = [year ?? lastYear, ...rest.map((number) => `${number}`.padStart(2, '0'))].join('-');
    if (isDate(date) && date > '1990' && date <= addDays(localToday(), 1)) return date;
  }
  return undefined;
}
