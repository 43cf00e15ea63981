// The model's reply: its shapes, and finding it in what a program printed.
import { type ParseError, parse } from 'jsonc-parser';
import * as z from 'zod/mini';
import { Problem } from '../text/problem.ts';
import { REQUEST_TITLE } from './prompts.ts';

export const SHAPE_FIX = 'The reply must be one JSON object, as `carryover curate --print` describes.';
const MOST_ENTRIES = 200;
const LISTS = ['from', 'when', 'repeats', 'replaces'];
const CHOICES = ['kind', 'said', 'scope'];

const [text, names] = [z.string(), z.array(z.string())];
export const factSchema = z.object({
  kind: z.enum(['habit', 'setup', 'decision', 'lesson', 'wrong-turn', 'open']),
  said: z._default(z.enum(['user', 'agent']), 'agent'),
  scope: z._default(z.enum(['project', 'task', 'personal']), 'project'),
  from: names,
  quote: text,
  text,
  when: z._default(names, []),
  repeats: z._default(names, []),
  replaces: z._default(names, []),
  documented: z.optional(z.boolean()),
});
export const endedSchema = z.object({ fact: text, from: names, quote: text });
const ended = z.array(z.extend(endedSchema, { from: text }));
const conflicts = z.optional(z.array(z.object({ text, quote: text })));
const SCHEMAS = {
  write: z.object({ task: text, state: text, facts: z.array(factSchema), ended, conflicts }),
  consolidate: z.object({ page: z.array(z.object({ from: names })), conflicts }),
};

export type Proposal = z.infer<typeof factSchema>;
export type Ended = z.infer<typeof endedSchema>;
/** Its entries are checked one by one, so that a malformed one costs only itself. */
export type Reply = Record<string, unknown>;

export const replySchemaFor = (kind: keyof typeof SCHEMAS): object =>
  z.toJSONSchema(SCHEMAS[kind], { io: 'input', target: 'draft-7' });

export const listOf = (value: unknown): unknown[] => [value ?? []].flat().slice(0, MOST_ENTRIES);
export const namesIn = (value: unknown): string[] =>
  listOf(value).flatMap((each) => (typeof each === 'string' ? each.split(/, */) : []));

/** Models fill the fields that they do not need with null or "", give names without their list, and vary words. */
export function tidied(entry: unknown): Reply {
  const fields = Object.entries(entry ?? {}).filter(([, value]) => value !== null && value !== '');
  const asChoice = (value: unknown): unknown =>
    typeof value === 'string' ? value.toLowerCase().replace(/[ _]/, '-').replace('assistant', 'agent') : value;
  return Object.fromEntries(
    fields.map(([key, value]) => [
      key,
      LISTS.includes(key) ? namesIn(value) : CHOICES.includes(key) ? asChoice(value) : value,
    ]),
  );
}

/** Small models think aloud first, and wrap their JSON in a fence or a sentence. */
export function parseReply(printed: unknown): Reply {
  if (typeof printed !== 'string') return tidied(printed);
  if (printed.trim() === '') throw new Problem('The reply is empty.', SHAPE_FIX);
  if (printed.includes(REQUEST_TITLE)) throw new Problem('The reply only repeats the request.', SHAPE_FIX);
  const answer = printed.slice(printed.lastIndexOf('</think>') + 1);
  for (const part of [printed, answer, answer.split('```')[1] ?? '']) {
    const errors: ParseError[] = [];
    const json = part.slice(part.indexOf('{'), part.lastIndexOf('}') + 1);
    const found: unknown = parse(json, errors, { allowTrailingComma: true });
    if (errors.length === 0) return tidied(found);
  }
  throw new Problem('The reply is not valid JSON, or was cut off.', SHAPE_FIX);
}
