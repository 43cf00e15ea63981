// A handoff's file as text, and back. It loads the YAML parser, so hooks reach it only through `import()`.
import * as z from 'zod/mini';
import { type Fields, parseFrontMatter, withFrontMatter } from '../../core/store/front-matter.ts';
import { oneLine } from '../../core/text/cut.ts';
import { plainText } from '../../old/outline.ts';
import type { HandoffStatus, Revision } from './handoff.ts';

export interface Document {
  description?: string;
  status?: HandoffStatus;
  commit?: string;
  /** ISO time of the last change by a command. */
  updated?: string;
  /** Of the body at that time, to tell when a person has edited it since. */
  checksum?: string;
  /** The cited files that existed at that time. */
  cited: string[];
  revisions: Revision[];
  /** The rest of the front matter, as it was written. */
  foreign: string[];
  body: string;
}

const OWN_KEYS = ['description', 'status', 'commit', 'updated', 'checksum', 'cited', 'revisions'];
const KEY = /^["']?([A-Za-z_][\w -]{0,40})["']?:(?=\s|$)/;
const HEADER_LINES = 2000;

const text = z.catch(z.optional(z.string()), undefined);
const texts = z.catch(z.optional(z.array(z.string())), undefined);
const revisionSchema = z.object({ at: text, time: text, date: text, reason: text, previous: text, merged: texts });

export function parseDocument(file: string): Document {
  const { header, body } = splitHeader(file.replaceAll('\r\n', '\n'));
  const own = new Map<string, string>();
  const foreign: string[] = [];
  for (const field of fieldsIn(header)) {
    const key = KEY.exec(field)?.[1]?.trim().toLowerCase() ?? '';
    if (OWN_KEYS.includes(key) && !own.has(key)) own.set(key, field.replace(KEY, ''));
    else foreign.push(field);
  }
  const stated = (key: string): string | undefined => scalarOf(own.get(key) ?? '') || statedIn(body, key)?.value;
  return {
    description: stated('description'),
    status: statusFrom(stated('status') ?? '')?.status,
    commit: /^`?([0-9a-f]{4,64})\b/i.exec(stated('commit') ?? '')?.[1],
    updated: stated('updated'),
    checksum: scalarOf(own.get('checksum') ?? '') || undefined,
    cited: listOf(own.get('cited') ?? '').filter((path) => typeof path === 'string'),
    revisions: revisionsFrom(own.get('revisions') ?? ''),
    foreign,
    body,
  };
}

export function formatDocument({ foreign, body, ...own }: Document): string {
  const values = OWN_KEYS.map((key) => [key, (own as Fields)[key]] as const);
  const fields = values.filter(([key, value]) => value && (key !== 'cited' || own.cited.length > 0));
  const header = withFrontMatter(Object.fromEntries(fields), '').trimEnd().slice(0, -'---'.length);
  return `${header}${foreign.map((field) => `${field}\n`).join('')}---\n\n${body}\n`;
}

/** Only a block that opens with a bare `---` or `---yaml` is front matter: `---js` is text, and reaches no parser. */
function splitHeader(file: string): { header: string[]; body: string } {
  const lines = file.split('\n');
  const first = lines.findIndex((line) => line.trim() !== '');
  const isTitled = /^#{1,6} /.test(lines[first] ?? '');
  const open = isTitled ? lines.findIndex((line, at) => at > first && line.trim() !== '') : first;
  const close = lines.findIndex((line, at) => at > open && /^(?:---|\.\.\.)\s*$/.test(line));
  const header = lines.slice(open + 1, Math.max(0, close));
  const isFenced = /^---(?:ya?ml)?\s*$/i.test(lines[open] ?? '') && close > 0 && header.length < HEADER_LINES;
  const isField = (line: string): boolean => KEY.test(line) || /^(?:\s|# |[-*+] |$)/.test(line);
  const keys = header.flatMap((line) => KEY.exec(line)?.[1]?.toLowerCase() ?? []);
  // Two rules with prose between them are not front matter.
  const isHeader = keys.some((key) => OWN_KEYS.includes(key))
    ? !header.some((line) => line.startsWith('## '))
    : !isTitled && header.every(isField) && (keys.length > 0 || header.join('').trim() === '');
  if (!isFenced || !isHeader) return { header: [], body: trimmed(lines) };
  const title = isTitled ? `${lines[first]}\n\n` : '';
  return { header, body: `${title}${trimmed(lines.slice(close + 1))}`.trimEnd() };
}

const trimmed = (lines: readonly string[]): string =>
  lines
    .slice(
      Math.max(
        0,
        lines.findIndex((line) => line.trim() !== ''),
      ),
    )
    .join('\n')
    .trimEnd();

/** Each key with its lines, so that one which is not valid YAML spoils no other, and a person's own stay as they are. */
function fieldsIn(header: readonly string[]): string[] {
  const fields: string[] = [];
  let current = -1;
  for (const line of header) {
    if (line.startsWith('#')) fields.push(line);
    else if (KEY.test(line) || (current < 0 && line.trim() !== '')) current = fields.push(line) - 1;
    else if (current >= 0) fields[current] += `\n${line}`;
  }
  return fields.map((field) => field.trimEnd());
}

function yamlOf(value: string): unknown {
  try {
    return value.trim() ? parseFrontMatter(`---\nvalue:${value}\n---\n`).fields.value : undefined;
  } catch {
    return undefined;
  }
}

/** A value that is not valid YAML, such as `Cart: wrong total`, or that YAML would cut at ` #12`, is taken as written. */
function scalarOf(value: string): string {
  const parsed = /^\s*["'|>]/.test(value) ? yamlOf(value) : undefined;
  return oneLine(typeof parsed === 'string' ? parsed : value.replace(/^\s*(?:null|~)$/, ''));
}

function listOf(value: string): unknown[] {
  const items = value.split(/^ {0,4}[-*+] /m).slice(1);
  const parsed = yamlOf(value) ?? yamlOf(value.replace(/^( *)[*+] /gm, '$1- '));
  return Array.isArray(parsed) ? parsed : items.map((item) => yamlOf(`\n  ${item.replace(/\n\s+/g, '\n  ')}`) ?? item);
}

/** By hand, it may be only their number. */
const revisionsFrom = (value: string): Revision[] =>
  (/^\s*\d\d?$/.test(value) ? Array<string>(Number(value)).fill('') : listOf(value)).map(revisionFrom);

/** By hand, a revision is often one line: its date, then its reason. */
function revisionFrom(written: unknown): Revision {
  const { at, time, date, reason, previous, merged } = revisionSchema.safeParse(written).data ?? {};
  if (at || time || date || reason) {
    const notes = Object.entries(written as Fields).filter(
      ([key, value]) => !(key in revisionSchema.shape) && typeof value === 'string',
    );
    return {
      at: at ?? [date, time].filter(Boolean).join(' '),
      reason: oneLine(reason ?? ''),
      ...(previous && { previous }),
      ...(merged && { merged }),
      ...Object.fromEntries(notes),
    };
  }
  const parts = typeof written === 'string' ? [written] : Object.entries(written ?? {}).flat();
  const line = oneLine(parts.filter((part) => typeof part === 'string').join(' '));
  const [lead = '', day = ''] =
    /^(?:at: )?(\d{4}-\d\d-\d\d(?:T[\d:.+-]*\dZ?)?)[\s:,—–-]*(?:reason: )?/.exec(line) ?? [];
  return { at: day, reason: line.slice(lead.length) };
}

const STATUS_WORDS: [HandoffStatus, RegExp][] = [
  ['IN PROGRESS', /^(?:in[\s_-]*progress|wip|started|active|ongoing|doing|blocked)\b/i],
  ['RESOLVED', /^(?:resolved|done|completed?|closed|fixed|finished|implemented|shipped|abandoned|superseded)\b/i],
  ['PLANNED', /^(?:planned|open|to[\s_-]*do|draft|new|not started|pending)\b/i],
];

function statusFrom(value: string): { status: HandoffStatus; word: string } | undefined {
  const words = value.replace(/^[^A-Za-z]+/, '');
  for (const [status, pattern] of STATUS_WORDS) {
    const word = pattern.exec(words)?.[0];
    if (word) return { status, word };
  }
  return undefined;
}

const TOP_LINES = 30;

/** A field written into the top of the body, before any section: `Status: in-progress`, or a `## Status` of its own. */
function statedIn(body: string, key: string): { value: string; line: number } | undefined {
  const lines = body.split('\n', TOP_LINES).map((line) => plainText(line.slice(0, 1000)).trim());
  const field = new RegExp(`(?:^(?:[-*+>#]+ )?|[|·] ?)(?:last[ _-])?${key}\\s*[:|]\\s*([^|·]+)`, 'i');
  for (const [line, written] of lines.entries()) {
    const value = field.exec(written)?.[1]?.trim();
    if (value) return { value, line };
    if (new RegExp(`^(?:#+ ?)?${key}:?$`, 'i').test(written)) {
      const next = lines.findIndex((below, at) => at > line && below !== '');
      return next > 0 && !lines[next]?.startsWith('#') ? { value: lines[next] ?? '', line: next } : undefined;
    }
    if (/^(?:##|```|~~~)/.test(written) && lines.slice(0, line).some(Boolean)) return undefined;
  }
  return undefined;
}

/** The document with this status. One that the body states moves to the front matter, or else is made to agree. */
export function withStatus(document: Document, status: HandoffStatus): Document {
  const stated = statedIn(document.body, 'status');
  const found = stated && statusFrom(stated.value);
  if (!stated || !found) return { ...document, status };
  const lines = document.body.split('\n');
  const line = lines[stated.line] ?? '';
  const saysNoMore = /^\W*status\W*$/i.test(line.replace(found.word, ''));
  if (saysNoMore) lines.splice(stated.line, !lines[stated.line - 1] && lines[stated.line + 1] === '' ? 2 : 1);
  else if (found.status !== status) lines[stated.line] = line.replace(found.word, status);
  return { ...document, status, body: trimmed(lines) };
}
