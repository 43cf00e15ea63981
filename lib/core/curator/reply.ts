// The model's reply: its shapes, and finding it in what a program printed.
import { type ParseError, parse } from 'jsonc-parser';
import * as z from 'zod/mini';
import { Problem } from '../text/problem.ts';
import { REQUEST_TITLE } from './prompts.ts';

const MOST_ENTRIES = 120;
const MOST_OPERATIONS = 40;

const text = z._default(z.string().check(z.maxLength(10_000)), '');
const names = z._default(z.array(z.string().check(z.maxLength(200))).check(z.maxLength(MOST_ENTRIES)), []);
const kind = z.enum(['habit', 'setup', 'decision', 'lesson', 'wrong-turn', 'open']);

const factSchema = z.object({
  kind,
  said: z.enum(['user', 'agent']),
  scope: z._default(z.enum(['project', 'task']), 'project'),
  from: names,
  text,
  when: names,
  repeats: names,
  replaces: names,
});
const doneSchema = z.object({ turn: z.string(), text });
const lineSchema = z.object({ from: names, text, kind: z.optional(kind) });
/** The reply that the first release asked for. It still applies. */
const operationSchema = z.object({
  op: z.enum(['add', 'reword', 'merge', 'replace', 'drop', 'close', 'promote']),
  ids: names,
  sources: names,
  text,
  section: z.optional(z.enum(['decided', 'encountered', 'pending'])),
  kind: z.optional(z.enum(['cause', 'wrong-turn'])),
});

export type Fact = z.infer<typeof factSchema>;
export type PageLine = z.infer<typeof lineSchema>;
export type Operation = z.infer<typeof operationSchema>;

/** An entry that is malformed stands as the reason for rejecting it. */
export interface Written {
  task: string;
  state: string;
  facts: (Fact | string)[];
  ended: string[];
  done: z.infer<typeof doneSchema>[];
}
export interface Consolidated {
  page: (PageLine | string)[];
  ended: string[];
}
export type Reply = Written | Consolidated | { operations: (Operation | string)[] };

const SCHEMAS = {
  write: z.object({
    task: z.string(),
    state: z.string(),
    facts: z.array(factSchema),
    ended: names,
    done: z.array(doneSchema),
  }),
  consolidate: z.object({ page: z.array(lineSchema), ended: names }),
};

export type RequestKind = keyof typeof SCHEMAS;

export const replySchemaFor = (request: RequestKind): object =>
  z.toJSONSchema(SCHEMAS[request], { io: 'input', target: 'draft-7' });

const SHAPE_FIX = 'The reply must be one JSON object, as `carryover curate --print` describes.';

/** Throws if this is no reply at all. */
export function parseReply(reply: unknown): Reply {
  const found = tidied(typeof reply === 'string' ? jsonIn(reply) : reply);
  const ended = names.safeParse(found.ended).data ?? [];
  const [task = '', state = ''] = [found.task, found.state].map((given) => text.safeParse(given).data);
  const facts = found.facts ?? (task && !found.operations ? [] : undefined);
  if (Array.isArray(found.page) && (found.page.length > 0 || !facts)) {
    return { page: entriesOf(found.page, lineSchema, MOST_ENTRIES), ended };
  }
  if (Array.isArray(facts)) {
    const done = [found.done].flat().flatMap((line) => doneSchema.safeParse(tidied(line)).data ?? []);
    return { task, state, facts: entriesOf(facts, factSchema, MOST_ENTRIES), ended, done };
  }
  if (!Array.isArray(found.operations)) throw new Problem('The reply holds no list of facts or lines.', SHAPE_FIX);
  return { operations: entriesOf(found.operations, operationSchema, MOST_OPERATIONS) };
}

function entriesOf<Entry>(raw: readonly unknown[], schema: z.ZodMiniType<Entry>, most: number): (Entry | string)[] {
  if (raw.length > most) throw new Problem(`The reply has more than ${most} entries.`, SHAPE_FIX);
  const entries = raw.map((entry) => {
    const { data, error } = schema.safeParse(tidied(entry));
    return data ?? `"${String(error?.issues[0]?.path[0])}" is missing or not valid`;
  });
  if (entries.length > 0 && entries.every((entry) => typeof entry === 'string')) {
    throw new Problem(`No entry in the reply is well formed. In the first, ${entries[0]}.`, SHAPE_FIX);
  }
  return entries;
}

const LISTS = ['from', 'when', 'repeats', 'replaces', 'ended', 'ids', 'sources'];
const CHOICES = ['kind', 'said', 'scope'];
const PLURALS = new Map([
  ['id', 'ids'],
  ['source', 'sources'],
]);

/** Models fill the fields that they do not need with null or "", give names without their list, and vary words. */
const tidied = (raw: unknown): Record<string, unknown> =>
  Object.fromEntries(
    Object.entries(raw ?? {})
      .filter(([, value]) => value !== null && value !== '')
      .map(([given, value]) => {
        const key = PLURALS.get(given) ?? given;
        return [key, tidiedValue(key, value)];
      }),
  );

function tidiedValue(key: string, value: unknown): unknown {
  if (LISTS.includes(key)) return typeof value === 'string' ? value.split(/, */) : [value].flat();
  if (!CHOICES.includes(key) || typeof value !== 'string') return value;
  return value.toLowerCase().replace(/[ _]/, '-').replace('assistant', 'agent');
}

/** Small models think aloud first, and wrap their JSON in a fence or a sentence. */
function jsonIn(printed: string): unknown {
  if (printed.trim() === '') throw new Problem('The reply is empty.', SHAPE_FIX);
  if (printed.includes(REQUEST_TITLE)) throw new Problem('The reply only repeats the request.', SHAPE_FIX);
  const answer = printed.slice(printed.lastIndexOf('</think>') + 1);
  const fenced = answer.split('```')[1] ?? '';
  for (const part of [printed, answer, fenced]) {
    const errors: ParseError[] = [];
    const json = part.slice(part.indexOf('{'), part.lastIndexOf('}') + 1);
    const found: unknown = parse(json, errors, { allowTrailingComma: true });
    if (errors.length === 0) return found;
  }
  if (answer.includes('{')) throw new Problem('The reply is not valid JSON, or was cut off.', SHAPE_FIX);
  return undefined;
}
