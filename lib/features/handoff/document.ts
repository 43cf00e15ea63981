// A handoff's file: its front matter, and the five sections of its body under whatever headings people give them.
import type { MarkedToken } from 'marked';
import { cut, dedupeKey, fairShare, normalizeWords, oneLine, shortHash } from '#text';
import { formatFrontMatter, markdownBlocks, parseValue } from '../../core/store/front-matter.ts';

const STATUS_WORDS = {
  'IN PROGRESS': 'in[ _-]*progress|wip|started|active|blocked',
  PLANNED: 'planned|open|to[ _-]*do|draft',
  RESOLVED: 'resolved|done|completed?|closed|fixed|implemented|abandoned|superseded',
};
export type HandoffStatus = keyof typeof STATUS_WORDS;
export const STATUSES = Object.keys(STATUS_WORDS) as HandoffStatus[];

/** `previous` is the hash in the name of the text that it replaced, and `merged` those of the rivals that it settled. */
export type Revision = { at: string; reason: string; previous?: string; merged?: string[] };

/** `updated` is the time of the last change by a command, and `checksum` tells whether the body was edited since. */
const TEXT_KEYS = ['description', 'status', 'author', 'commit', 'updated', 'checksum'] as const;
const OWN_KEYS = [...TEXT_KEYS, 'cited', 'revisions'] as const;

/** `cited` are the files that it named and that existed then. `foreign` is the rest of the front matter, as written. */
type Fields = { status?: HandoffStatus; cited: string[]; revisions: Revision[]; foreign: string[]; body: string };
export type Document = Partial<Record<(typeof TEXT_KEYS)[number], string>> & Fields;

/** It may stand below a title, and holds a key. `---js` opens none, so it is text and reaches no parser. */
const HEADER =
  /^(# .*\n\s*)?---(?:ya?ml)?[ \t]*\n(?=(?:#.*\n|\s)*[\w"'-]+:)((?:(?!## ).*\n){0,2000}?)---[ \t]*(?:\n\s*|$)/;
const BRIEFED = { length: 850, wrongTurns: 4, landmines: 3 };

/** A field that stands in the body, above any section or fence, such as `**Status:** in-progress`. */
const fieldInBody = (key: string): RegExp =>
  new RegExp(`^((?:(?!##|\`\`\`).*\\n){0,30}?[-*> ]*${key}\\**:[* ]*)(.+)`, 'i');

/** By hand, a revision may be one line, or lack a field. */
function toRevision(written: unknown): Revision {
  const fields: Partial<Revision> = typeof written === 'string' ? { reason: written } : { ...(written as object) };
  return { ...fields, at: `${fields.at ?? ''}`, reason: oneLine(`${fields.reason ?? ''}`) };
}

export function parseDocument(file: string): Document {
  const text = file.replaceAll('\r\n', '\n').trim();
  const [whole = '', title = '', header = ''] = HEADER.exec(text) ?? [];
  const body = (title + text.slice(whole.length)).trim();
  // Field by field, so that one which is not valid YAML spoils no other.
  const fields = header.split(/^(?=[^\s*+\]-])/m).flatMap((field) => field.trimEnd() || []);
  const fieldOf = (key: string): string | undefined => fields.find((each) => each.toLowerCase().startsWith(`${key}:`));
  const written = (key: string): string => fieldOf(key)?.slice(key.length + 1) ?? '';
  const textOf = (key: string): string | undefined => {
    // YAML would refuse `Cart: wrong total`, and cut a value at ` #12`. So only a quoted or folded one is parsed.
    const parsed = /^\s*["'|>]/.test(written(key)) ? parseValue(written(key)) : undefined;
    return oneLine(typeof parsed === 'string' ? parsed : written(key)) || fieldInBody(key).exec(body)?.[2];
  };
  const listOf = (key: string): unknown[] => {
    const parsed = parseValue(written(key).replace(/^( *)[*+] /gm, '$1- '));
    return Array.isArray(parsed) ? parsed : (written(key).match(/(?<=^ *[-*+] ).*(?:\n +\w.*)*/gm) ?? []);
  };
  const stated = textOf('status') ?? '';
  return {
    ...Object.fromEntries(TEXT_KEYS.map((key) => [key, textOf(key)])),
    status: STATUSES.find((each) => new RegExp(`^\\W*(?:${STATUS_WORDS[each]})\\b`, 'i').test(stated)),
    commit: /^\W*([0-9a-f]{4,64})\b/i.exec(textOf('commit') ?? '')?.[1],
    cited: listOf('cited').map(String),
    revisions: listOf('revisions').map(toRevision),
    foreign: fields.filter((field) => !OWN_KEYS.map(fieldOf).includes(field)),
    body,
  };
}

export function formatDocument(document: Document): string {
  const own = OWN_KEYS.filter((key) => document[key]?.length).map((key) => [key, document[key]]);
  const header = formatFrontMatter(Object.fromEntries(own)).trimEnd().slice(0, -'---'.length);
  return `${header}${document.foreign.map((field) => `${field}\n`).join('')}---\n\n${document.body}\n`;
}

export const checksumOf = (body: string): string => shortHash(normalizeWords(body), 4);

export function findingsIn(body: string, description: string): string[] {
  const [diagnosis, wrongTurns] = [textsOf(body, 'Diagnosis').join(' '), textsOf(body, 'Wrong turns')];
  const labelled = (label: string, texts: string[]): string[] => texts.map((text) => `${label}: ${text}`);
  const findings = [
    ...labelled('Diagnosis', diagnosis && diagnosis !== description ? [diagnosis] : []),
    ...labelled('Landmine', textsOf(body, 'Landmines').slice(0, BRIEFED.landmines)),
    ...labelled('Wrong turn', wrongTurns.slice(-BRIEFED.wrongTurns)),
    ...labelled('Likeliest cause', textsOf(body, 'Root causes').slice(0, 1)),
  ];
  return findings.map((text) => cut(text, Math.min(320, fairShare(findings, BRIEFED.length))));
}

const NAMES = {
  Diagnosis: 'diagnos[ie]s|problem|symptoms?|findings',
  'Root causes': 'root causes?|causes',
  'Wrong turns': 'wrong turns?|dead ends?|ruled out|failed attempts|what (?:(?:was|we|i) tried|did(?:n.t| not) work)',
  Plan: 'plan|next steps',
  Landmines: 'land ?mines?|gotchas|pitfalls|traps',
};
export type Title = keyof typeof NAMES;

const TITLES = Object.keys(NAMES) as Title[];
/** A name on a line of its own, in bold or with a colon. */
const LABEL = new RegExp(`^(?=\\*\\*|.*: *$)\\**(${Object.values(NAMES).join('|')})[:* ]*$`, 'gim');
const NOTHING = /^[_*(—-]*(?:(?:none|nothing)(?: yet| so far)?|n\/a|tbd)?[_*).]*$/i;
const FAR_TOO_MANY_LINES = 250;

/** `start` and `end` number the lines below its heading. */
type Section = { title?: Title; depth: number; start: number; end: number; blocks: MarkedToken[] };

function sectionsOf(body: string): Section[] {
  let section: Section = { depth: 0, start: 0, end: 0, blocks: [] };
  const sections = [section];
  for (const block of markdownBlocks(`${body.replace(LABEL, '###### $1')}\n`)) {
    const end = section.end + block.raw.split('\n').length - 1;
    const [depth, name] = block.type === 'heading' ? [block.depth, normalizeWords(block.text)] : [Infinity, ''];
    const title = TITLES.find((each) => new RegExp(`^(?:\\d+ |the )?(?:${NAMES[each]})\\b`).test(name));
    // Below Wrong turns, "Root cause" or "Plan B" is one of its own points.
    if (depth <= section.depth || (title && section.title !== 'Wrong turns')) {
      section = { title, depth, start: section.end + block.raw.trimEnd().split('\n').length, end, blocks: [] };
      sections.push(section);
    } else if (block.type !== 'space' && block.type !== 'hr') section.blocks.push(block);
    section.end = end;
  }
  return sections;
}

/** As Markdown: each bullet with what hangs below it, each paragraph or table row, or all under a subheading. */
function pointsAmong(blocks: readonly MarkedToken[]): string[] {
  const points: string[] = [];
  let isUnderHeading = false;
  for (const block of blocks) {
    isUnderHeading ||= block.type === 'heading';
    if (block.type === 'heading') points.push(`${block.text}:`);
    else if (isUnderHeading || block.type === 'code') points.push(`${points.pop() ?? ''}\n${block.raw.trimEnd()}`);
    else if (block.type === 'list') points.push(...block.items.map(({ text }) => text));
    else if (block.type === 'table') points.push(...block.rows.map((row) => row.map(({ text }) => text).join(' | ')));
    else points.push(block.raw);
  }
  return points.map((point) => point.trim()).filter((point) => !NOTHING.test(point));
}

const pointsOf = (body: string, wanted: Title): string[] =>
  sectionsOf(body).flatMap(({ title, blocks }) => (title === wanted ? pointsAmong(blocks) : []));

const plain = (markdown: string): string => oneLine(markdown.replace(/\*\*|^ *[-*+] /gm, ''));

export const textsOf = (body: string, title: Title): string[] => pointsOf(body, title).map(plain);

/** For a handoff that has no description: its title if that says more than the topic, else how it begins. */
export function describe(body: string, topic: string): string {
  const title = /^# (?:hand-?off\b[ :—–-]*)?(.*)/i.exec(body)?.[1];
  const openings = [title, textsOf(body, 'Diagnosis')[0], /^[^#\s-].*/m.exec(body)?.[0]];
  const candidates = openings.map((text) => plain(text ?? ''));
  return cut(candidates.find((text) => text && normalizeWords(text) !== normalizeWords(topic)) ?? topic, 160);
}

/** What the writer should know about its shape. None of it stops a handoff from being saved. */
export function remarksOn(body: string): string[] {
  const present = sectionsOf(body).flatMap(({ title, blocks }) => (blocks.length > 0 ? title : []));
  const [lacking, lines] = [TITLES.filter((title) => !present.includes(title)), body.split('\n').length];
  const remarks = lacking.length > 0 ? [`It lacks sections: ${lacking.join(', ')}.`] : [];
  if (lines > FAR_TOO_MANY_LINES) remarks.push(`At ${lines} lines it is far longer than the usual 50–150.`);
  return remarks;
}

/** Puts back each earlier wrong turn whose words the new text lacks: above the new ones, or in place of a "None". */
export function keepWrongTurns(body: string, earlierBodies: readonly string[]): { body: string; restored: string[] } {
  const present = textsOf(body, 'Wrong turns').map(dedupeKey);
  const earlier = earlierBodies.flatMap((old) => pointsOf(old, 'Wrong turns'));
  // A point may have been added to. Spacing, case and punctuation do not count.
  const isKept = (key: string): boolean => present.some((words) => ` ${words} `.includes(` ${key} `));
  const byKey = new Map(earlier.map((point) => [dedupeKey(plain(point)), point]));
  const missing = [...byKey].flatMap(([key, point]) => (isKept(key) ? [] : point));
  if (missing.length === 0) return { body, restored: [] };
  const list = missing.map((point) => `- ${point.replace(/\n(?=.)/g, '\n  ')}`);
  const lines = body.split('\n');
  const section = sectionsOf(body).find(({ title }) => title === 'Wrong turns');
  if (section) lines.splice(section.start, present.length > 0 ? 0 : section.end - section.start, ...list, '');
  else lines.push('', '## Wrong turns', ...list);
  return { body: lines.join('\n').trimEnd(), restored: missing.map(plain) };
}
