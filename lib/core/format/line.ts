// An item as a Markdown list entry, and back.
import { alreadyRedacted, ifPossible } from '#text';
import { type Item, PROVENANCES, type Section, typedId } from './item.ts';

/** The keys of the comment, in the order of writing. Each is the name of a field, but for those in `RENAMED`. */
const KEYS =
  'id by session branch tz author kind folder files commit ref sources replaced expires lapsed fact scripted steps partial h';
const RENAMED: Record<string, keyof Item> = { replaced: 'replacedBy', fact: 'isFact', h: 'hash' };
const FIELDS = new Map(KEYS.split(' ').map((key) => [key, RENAMED[key] ?? (key as keyof Item)]));
const LISTS = ['files', 'sources'];
const FLAGS = ['lapsed', 'fact', 'scripted', 'partial'];

const ENTITIES: Record<string, string> = { '&lt;': '<', '&gt;': '>', '&amp;': '&', '&#91;': '[', '&#92;': '\\' };
const LEAD = /^\s*(?:[-*+•]|\d{1,9}[.)])\s+(?:\[([ xX]?)\]\s+)?(?:(\d{4}-\d\d-\d\d):?\s+|(\d\d:\d\d|--:--)\s+)?/;
export const COMMENT = /<!--\s*id=[\w.-][^<>]*-->/;
const COMMENT_AND_GAP = new RegExp(` ?${COMMENT.source}`);

function outsideCode(text: string, change: (prose: string) => string): string {
  // Runs of backticks and escaped ones pair up by other rules: then nothing is taken for code.
  if (text.includes('``') || text.includes('\\`')) return change(text);
  const parts = text.split('`');
  return parts.map((part, index) => (index % 2 === 0 || index === parts.length - 1 ? change(part) : part)).join('`');
}

/** Keeps one line from becoming HTML, an image, a link or a comment when it is rendered. */
export function escapeText(text: string): string {
  if (!/[<>&\\[]/.test(text)) return text;
  const withoutComments = text
    .replace(/&(?=lt;|gt;|amp;|#9[12];)/g, '&amp;')
    .replaceAll('<!--', '&lt;!--')
    .replaceAll('-->', '--&gt;');
  return outsideCode(withoutComments, (prose) =>
    prose
      .replace(/<(?=[A-Za-z/!?])/g, '&lt;')
      .replace(/\[(?=[^[\]]{0,600}\][(:])/g, '&#91;')
      .replace(/\\(?=[*_])/g, '&#92;'),
  );
}

export function unescapeText(text: string): string {
  // Formatters put a backslash before a loose `*` or `_`.
  const plain = text.includes('\\') ? outsideCode(text, (prose) => prose.replace(/\\([*_])/g, '$1')) : text;
  return plain.includes('&') ? plain.replace(/&(?:lt|gt|amp|#9[12]);/g, (entity) => ENTITIES[entity] ?? entity) : plain;
}

/** A backtick that is left open would pair with one on a later line, and turn what is code there into HTML. */
function escapeLines(lines: readonly string[]): string[] {
  const hasOpenCode = lines.some((line) => line.split('`').length % 2 === 0);
  return lines.map((line) => (hasOpenCode ? line.split('`').map(escapeText).join('`') : escapeText(line)));
}

export const encodeValue = (value: string): string =>
  value.replace(/[\s%,<>`]|-(?=-)/g, (mark) => (mark === '-' ? '%2D' : encodeURIComponent(mark)));

export const decodeValue = (value: string): string =>
  (value.includes('%') && ifPossible(() => decodeURIComponent(value))) || value;

/** Matches a value as a line's comment has it. */
export const asPattern = (value: string): string => encodeValue(value).replace(/\W/g, '\\$&');

function formatComment(item: Partial<Item>): string {
  let pairs = '';
  for (const [key, field] of FIELDS) {
    const value = item[field];
    if (value === undefined || value === false || (field === 'by' && value === 'hand')) continue;
    const written = [value === true ? 1 : value].flat().map(String).map(encodeValue).join(',');
    if (written) pairs += ` ${key}=${written}`;
  }
  return `<!--${pairs}${item.unknownKeys?.map((pair) => ` ${pair}`).join('') ?? ''} -->`;
}

function formatEntry(item: Item, box: string, when: string, comment: string): string {
  const [text = '', ...body] = escapeLines([item.text, ...(item.body?.split('\n') ?? [])]);
  // With nothing before it, the text's own start could be read as a time, a box or a block of Markdown.
  const lead = when || (/^[\d[#>*+~`=_|-]/.test(text) ? '--:--' : '');
  return [`- ${box}${lead && `${lead} `}${text} ${comment}`, ...body.map((line) => line && `  ${line}`)].join('\n');
}

export const formatDiaryLine = (item: Item): string =>
  formatEntry(item, item.ticked ? '[x] ' : '', item.time, formatComment(item));

/** Its comment holds only the id, so that the cap is spent on words. */
export const formatFactLine = (item: Item): string =>
  formatEntry(item, item.section === 'pending' ? '[ ] ' : '', item.date, formatComment({ id: item.id }));

/** `line` is the entry's text, joined into one line. `date` is the file's day, if it has one. */
export function parseLine(line: string, body: readonly string[], section: Section, date: string): Item {
  const [lead = '', box, ownDate, time] = LEAD.exec(line) ?? [];
  const comment = COMMENT.exec(line);
  const words = line.slice(lead.length).replace(COMMENT_AND_GAP, '');
  const text = alreadyRedacted(unescapeText(`${date && ownDate ? `${ownDate} ` : ''}${words}`.trim()));
  const stamp = { date: date || (ownDate ?? ''), time: time === '--:--' ? '' : (time ?? '') };
  const item: Item = { id: '', ...stamp, section, text, by: 'hand' };
  if (body.length > 0) item.body = alreadyRedacted(body.map((each) => unescapeText(each.trimEnd())).join('\n'));
  if (box === 'x' || box === 'X') item.ticked = true;
  if (comment) readPairs(comment[0].slice(4, -3), item);
  else item.id = typedId(item.date, text);
  // An unknown origin earns the least trust.
  if (!PROVENANCES.includes(item.by)) item.by = 'tool';
  return item;
}

function readPairs(comment: string, item: Item): void {
  const fields = item as unknown as Record<string, unknown>;
  for (const pair of comment.match(/\S+/g) ?? []) {
    const key = pair.slice(0, pair.indexOf('='));
    const [field, value] = [FIELDS.get(key), pair.slice(key.length + 1)];
    if (!field) item.unknownKeys = [...(item.unknownKeys ?? []), pair];
    else if (LISTS.includes(key)) fields[field] = value.split(',').map(decodeValue);
    else if (FLAGS.includes(key)) fields[field] = value === '1';
    else fields[field] = key === 'steps' ? Number(value) || 0 : decodeValue(value);
  }
}

export const hasBox = (raw: string): boolean => /^\s*\S+\s+\[[ xX]?\]\s/.test(raw);

export const withoutComment = (raw: string): string => raw.replace(COMMENT_AND_GAP, '');

/** The entry with the item's box and comment, and its words as they were. A typed line gets a comment only if needed. */
export function withMarks(raw: string, item: Item): string {
  const box = item.ticked ? '[x] ' : hasBox(raw) ? '[ ] ' : '';
  const boxed = raw.replace(/^(\s*\S+\s+)(?:\[[ xX]?\]\s+)?/, (_whole, bullet: string) => bullet + box);
  if (COMMENT.test(boxed)) return boxed.replace(COMMENT, () => formatComment(item));
  if (!item.replacedBy && !item.lapsed) return boxed;
  return boxed.replace(/(?=\r?\n\s*[-*+] |$)/, () => ` ${formatComment(item)}`);
}
