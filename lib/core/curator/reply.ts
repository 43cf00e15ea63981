// The model's reply: its shapes, and finding it in what a program printed.
import { type ParseError, parse } from 'jsonc-parser';
import * as z from 'zod/mini';
import { Problem } from '../text/problem.ts';
import type { Asked } from './asked.ts';
import { REQUEST_TITLE } from './prompts.ts';

export const SHAPE_FIX = 'The reply must be one JSON object, as `carryover curate --print` describes.';
const MOST_ENTRIES = 200;
const LISTS = ['from', 'when', 'repeats', 'replaces'];
const CHOICES = ['kind', 'said', 'scope'];

const names = z._default(z.array(z.string()), []);
export const factSchema = z.object({
  kind: z.enum(['habit', 'setup', 'decision', 'lesson', 'wrong-turn', 'open']),
  said: z._default(z.enum(['user', 'agent']), 'agent'),
  scope: z._default(z.enum(['project', 'task', 'personal']), 'project'),
  from: z.array(z.string()),
  quote: z.string(),
  text: z.string(),
  when: names,
  repeats: names,
  replaces: names,
  documented: z.optional(z.boolean()),
});
export const endedSchema = z.object({ fact: z.string(), from: z.array(z.string()), quote: z.string() });
const lineSchema = z.object({ from: z.array(z.string()) });
export const conflictSchema = z.object({ text: z.string(), quote: z.string() });

const conflicts = z.optional(z.array(conflictSchema));
const ended = z.array(z.extend(endedSchema, { from: z.string() }));
const SCHEMAS = {
  write: z.object({ task: z.string(), state: z.string(), facts: z.array(factSchema), ended, conflicts }),
  consolidate: z.object({ page: z.array(lineSchema), conflicts }),
};

export type Proposal = z.infer<typeof factSchema>;
/** Its entries are checked one by one, so that a malformed one costs only itself. */
export type Reply = Record<string, unknown>;

export const replySchemaFor = (kind: Asked['kind']): object =>
  z.toJSONSchema(SCHEMAS[kind], { io: 'input', target: 'draft-7' });

export const listOf = (value: unknown): unknown[] => [value ?? []].flat().slice(0, MOST_ENTRIES);

/** Models fill the fields that they do not need with null or "", give names without their list, and vary words. */
export function tidied(entry: unknown): Reply {
  const fields = Object.entries(entry ?? {}).filter(([, value]) => value !== null && value !== '');
  const tidy = (key: string, value: unknown): unknown => {
    if (LISTS.includes(key))
      return listOf(value).flatMap((each) => (typeof each === 'string' ? each.split(/, */) : []));
    if (!CHOICES.includes(key) || typeof value !== 'string') return value;
    return value.toLowerCase().replace(/[ _]/, '-').replace('assistant', 'agent');
  };
  return Object.fromEntries(fields.map(([key, value]) => [key, tidy(key, value)]));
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
