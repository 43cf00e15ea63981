// An item as one line of Markdown, and back.
import { alreadyRedacted } from '../../core/redact/redact.ts';
import { handId, type Item, PROVENANCES, type Section } from './item.ts';

type Shape = 'text' | 'list' | 'number' | 'flag';

/** Comment key, field and shape, in the order of writing. */
const KEY_TABLE: readonly (readonly [string, keyof Item, Shape])[] = [
  ['id', 'id', 'text'],
  ['by', 'by', 'text'],
  ['session', 'session', 'text'],
  ['branch', 'branch', 'text'],
  ['tz', 'tz', 'text'],
  ['author', 'author', 'text'],
  ['kind', 'kind', 'text'],
  ['w', 'weight', 'number'],
  ['files', 'files', 'list'],
  ['commit', 'commit', 'text'],
  ['ref', 'ref', 'text'],
  ['closes', 'closes', 'list'],
  ['replaces', 'replaces', 'list'],
  ['replaced', 'replacedBy', 'text'],
  ['restates', 'restates', 'text'],
  ['sources', 'sources', 'list'],
  ['expires', 'expires', 'text'],
  ['touched', 'touched', 'text'],
  ['pin', 'pin', 'flag'],
  ['scripted', 'scripted', 'flag'],
  ['steps', 'steps', 'number'],
  ['partial', 'partial', 'flag'],
  ['said', 'said', 'text'],
  ['scope', 'scope', 'text'],
  ['when', 'when', 'list'],
  ['sessions', 'sessions', 'list'],
  ['lines', 'lines', 'list'],
  ['reviewed', 'reviewed', 'flag'],
  ['seen', 'seen', 'flag'],
  ['h', 'hash', 'text'],
];
/** Every field that a line holds. */
export const FIELDS = ['time', 'section', 'text', 'ticked', ...KEY_TABLE.map(([, field]) => field)];
const KEYS = new Map(KEY_TABLE.map(([key, field, shape]) => [key, { key, field, shape }]));

const ENTITIES: Record<string, string> = { '&lt;': '<', '&gt;': '>', '&amp;': '&', '&#91;': '[', '&#92;': '\\' };

function outsideCode(text: string, change: (prose: string) => string): string {
  const parts = text.split('`');
  // Runs of backticks and escaped ones pair up by other rules: then nothing is taken for code.
  if (text.includes('``') || text.includes('\\`')) return change(text);
  return parts.map((part, index) => (index % 2 === 0 || index === parts.length - 1 ? change(part) : part)).join('`');
}

/** Keeps text from becoming HTML, an image, a link or a comment when it is rendered. */
export function escapeText(text: string): string {
  if (!/[<>&\\[]/.test(text)) return text;
  const withoutComments = text
    .replace(/&(?=lt;|gt;|amp;|#9[12];)/g, '&amp;')
    .replaceAll('<!--', '&lt;!--')
    .replaceAll('-->', '--&gt;');
  return outsideCode(withoutComments, (prose) =>
    prose
      .replace(/<(?=[A-Za-z/!?])/g, '&lt;')
      .replace(/\[(?=[^[\]]{0,600}\]\()/g, '&#91;')
      .replace(/\\(?=[*_])/g, '&#92;'),
  );
}

function unescapeText(text: string): string {
  // Formatters put a backslash before a loose `*` or `_`.
  const plain = text.includes('\\') ? outsideCode(text, (prose) => prose.replace(/\\([*_])/g, '$1')) : text;
  return plain.includes('&') ? plain.replace(/&(?:lt|gt|amp|#9[12]);/g, (entity) => ENTITIES[entity] ?? entity) : plain;
}

const encodeValue = (value: string): string =>
  value.replace(/[\s%,<>`]|-(?=-)/g, (mark) => (mark === '-' ? '%2D' : encodeURIComponent(mark)));

function decodeValue(value: string): string {
  try {
    return value.includes('%') ? decodeURIComponent(value) : value;
  } catch {
    return value;
  }
}

export function formatComment(item: Item): string {
  let pairs = '';
  for (const { key, field, shape } of KEYS.values()) {
    const value = item[field];
    if (value === undefined || value === false) continue;
    const written =
      shape === 'flag' ? '1' : Array.isArray(value) ? value.map(encodeValue).join(',') : encodeValue(`${value}`);
    if (written) pairs += ` ${key}=${written}`;
  }
  return `<!--${pairs}${item.unknownKeys?.map((pair) => ` ${pair}`).join('') ?? ''} -->`;
}

/** A daily file shows the time, long memory the date. */
export function formatLine(item: Item, when: 'time' | 'date'): string {
  const box = item.section === 'pending' || item.ticked ? `[${item.ticked ? 'x' : ' '}] ` : '';
  const text = escapeText(item.text);
  // With nothing before it, the text's own start could be read as a time, a box or a block of Markdown.
  const lead = item[when] || (/^[\d[#>*+~`=_|-]/.test(text) ? '--:--' : '');
  return `- ${box}${lead && `${lead} `}${text} ${formatComment(item)}`;
}

const LEAD = /^\s*(?:[-*+•]|\d{1,9}[.)])\s+(?:\[([ xX]?)\]\s+)?(?:(\d{4}-\d\d-\d\d):?\s+|(\d\d:\d\d|--:--)\s+)?/;
const COMMENT_START = /^<!--\s*id=[\w.-]/;

/** Where the machine's comment stands in a line, if it has one. */
export function findComment(line: string): { start: number; end: number } | undefined {
  for (let start = line.lastIndexOf('<!--'), tries = 0; start > 0 && tries < 4; tries++) {
    const end = line.indexOf('-->', start);
    if (end > 0 && COMMENT_START.test(line.slice(start, start + 40))) return { start, end: end + 3 };
    start = line.lastIndexOf('<!--', start - 1);
  }
  return undefined;
}

export function withComment(raw: string, comment: string): string {
  const found = findComment(raw);
  return found ? raw.slice(0, found.start).trimEnd() + comment + raw.slice(found.end) : raw;
}

/** Reads a list entry, already joined into one line. `date` is the file's day, if it has one. */
export function parseLine(line: string, section: Section, date: string): Item {
  const [lead = '', box, ownDate, time] = LEAD.exec(line) ?? [];
  const comment = findComment(line);
  const body = comment
    ? line.slice(lead.length, comment.start).trimEnd() + line.slice(comment.end)
    : line.slice(lead.length);
  const text = unescapeText(`${date && ownDate ? `${ownDate} ` : ''}${body}`.trim());
  const item: Item = {
    id: '',
    date: date || (ownDate ?? ''),
    time: time === '--:--' ? '' : (time ?? ''),
    section,
    text: alreadyRedacted(text),
    by: 'hand',
  };
  if (box === 'x' || box === 'X') item.ticked = true;
  if (comment) readPairs(line.slice(comment.start + 4, comment.end - 3), item);
  else item.id = handId(item.date, text);
  // An unknown origin earns the least trust.
  if (!PROVENANCES.includes(item.by)) item.by = 'tool';
  return item;
}

function readPairs(comment: string, item: Item): void {
  const fields = item as unknown as Record<string, unknown>;
  for (const pair of comment.trim().split(/\s+/)) {
    const equals = pair.indexOf('=');
    const name = pair.slice(0, Math.max(0, equals));
    const key = KEYS.get(name);
    if (!key) {
      item.unknownKeys ??= [];
      item.unknownKeys.push(pair);
      continue;
    }
    const value = pair.slice(equals + 1);
    if (key.shape === 'text') fields[key.field] = decodeValue(value);
    else if (key.shape === 'list') fields[key.field] = value.split(',').map(decodeValue);
    else fields[key.field] = key.shape === 'flag' ? value === '1' : Number(value) || 0;
  }
}

export const hasBox = (raw: string): boolean => /^\s*\S+\s+\[.?\]/.test(raw);

/** The same entry with its box ticked and every other byte as it was. */
export const tickLine = (raw: string): string =>
  raw.replace(/^(\s*\S+\s+)(?:\[[ xX]?\]\s+)?/, (_whole, bullet: string) => `${bullet}[x] `);
