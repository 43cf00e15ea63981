// A handoff's file as text, and back. It loads the parsers, so hooks reach it only through `import()`.
import { formatFrontMatter, parseValue } from '../../core/store/front-matter.ts';
import { oneLine } from '../../core/text/cut.ts';
import { type HandoffStatus, type Revision, revisionSchema } from './handoff.ts';

/** `updated` is the time of the last change by a command, and `checksum` tells whether the body was edited since. */
const TEXT_KEYS = ['description', 'status', 'author', 'commit', 'updated', 'checksum'] as const;
const OWN_KEYS = [...TEXT_KEYS, 'cited', 'revisions'] as const;

export interface Document extends Partial<Record<(typeof TEXT_KEYS)[number], string>> {
  status?: HandoffStatus;
  /** The files that it named and that existed when it was saved. */
  cited: string[];
  revisions: Revision[];
  /** The rest of the front matter, as it was written. */
  foreign: string[];
  body: string;
}

/** It may stand below a title, and holds a key. `---js` opens none, so it is text and reaches no parser. */
const HEADER =
  /^(# .*\n\s*)?---(?:ya?ml)?[ \t]*\n(?=(?:#.*\n|\s)*[\w"'-]+:)((?:(?!## ).*\n){0,2000}?)---[ \t]*(?:\n\s*|$)/;
const STATUS_WORDS: Record<HandoffStatus, string> = {
  'IN PROGRESS': 'in[ _-]*progress|wip|started|active|blocked',
  RESOLVED: 'resolved|done|completed?|closed|fixed|implemented|abandoned|superseded',
  PLANNED: 'planned|open|to[ _-]*do|draft',
};

/** A field that stands in the body, above any section or fence, such as `**Status:** in-progress`. */
const fieldInBody = (key: string): RegExp =>
  new RegExp(`^((?:(?!##|\`\`\`).*\\n){0,30}?[-*> ]*${key}\\**:[* ]*)(.+)`, 'i');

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
    return Array.isArray(parsed)
      ? parsed
      : written(key)
          .split(/^ *[-*+] /m)
          .slice(1);
  };
  const stated = textOf('status') ?? '';
  const status = Object.entries(STATUS_WORDS).find(([, words]) => new RegExp(`^\\W*(?:${words})\\b`, 'i').test(stated));
  return {
    ...Object.fromEntries(TEXT_KEYS.map((key) => [key, textOf(key)])),
    status: status?.[0] as HandoffStatus | undefined,
    commit: /^\W*([0-9a-f]{4,64})\b/i.exec(textOf('commit') ?? '')?.[1],
    cited: listOf('cited').map(String),
    revisions: listOf('revisions').map(
      (each) => revisionSchema.safeParse(each).data ?? { at: '', reason: oneLine(`${each}`) },
    ),
    foreign: fields.filter((field) => !OWN_KEYS.map(fieldOf).includes(field)),
    body,
  };
}

export function formatDocument(document: Document): string {
  const own = OWN_KEYS.filter((key) => document[key]?.length).map((key) => [key, document[key]]);
  const header = formatFrontMatter(Object.fromEntries(own)).trimEnd().slice(0, -'---'.length);
  return `${header}${document.foreign.map((field) => `${field}\n`).join('')}---\n\n${document.body}\n`;
}

/** A status that the body states is made to agree. */
export function withStatus(document: Document, status: HandoffStatus): Document {
  const anyStatus = new RegExp(`(?<=^\\W*)(?:${Object.values(STATUS_WORDS).join('|')})\\b`, 'i');
  const restate = (_line: string, lead: string, value: string): string => lead + value.replace(anyStatus, status);
  return { ...document, status, body: document.body.replace(fieldInBody('status'), restate) };
}
