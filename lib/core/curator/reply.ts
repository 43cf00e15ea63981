// The model's reply: its shapes, and finding it in what a program printed.
import { type ParseError, parse } from 'jsonc-parser';
import * as z from 'zod/mini';
import { Problem } from '#text';
import { REQUEST_TITLE } from './prompts.ts';

export const SHAPE_FIX = 'The reply must be one JSON object, as `carryover curate --print` describes.';

const [text, names] = [z.string(), z.array(z.string())];
export const factSchema = z.object({
  kind: z.enum(['habit', 'setup', 'decision', 'lesson', 'wrong-turn', 'open']),
  said: z.catch(z.enum(['user', 'agent']), 'agent'),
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
export type Reply = ReturnType<typeof parseReply>;

export const replySchemaFor = (kind: keyof typeof SCHEMAS): object =>
  z.toJSONSchema(SCHEMAS[kind], { io: 'input', target: 'draft-7' });

const listOf = (value: unknown): unknown[] => [value ?? []].flat().slice(0, 200);
const namesIn = (value: unknown): string[] =>
  listOf(value).flatMap((each) => (typeof each === 'string' ? each.split(/, */) : []));

/** Models fill the fields that they do not need with null or "", give names without their list, and vary words. */
function tidied(entry: unknown): Record<string, unknown> {
  const fields = Object.fromEntries(Object.entries(entry ?? {}).filter(([, value]) => value !== null && value !== ''));
  for (const key of ['from', 'when', 'repeats', 'replaces']) fields[key] &&= namesIn(fields[key]);
  for (const key of ['kind', 'said', 'scope'])
    if (typeof fields[key] === 'string') fields[key] = fields[key].toLowerCase().replace(/[ _]/, '-');
  return fields;
}

export function parseReply(answer: unknown, kind: keyof typeof SCHEMAS) {
  const { task, state, facts, ended, conflicts, page } = tidied(typeof answer === 'string' ? jsonIn(answer) : answer);
  if (kind === 'write' && !task && !Array.isArray(facts))
    throw new Problem('The reply holds no list of facts.', SHAPE_FIX);
  const entries = (list: unknown) => listOf(list).map(tidied);
  const lines = listOf(page).map((line) => namesIn(tidied(line).from ?? line));
  return { task, state, facts: entries(facts), ended: entries(ended), conflicts: entries(conflicts), lines };
}

/** Small models think aloud first, and wrap their JSON in a fence or a sentence. */
function jsonIn(printed: string): unknown {
  if (printed.includes(REQUEST_TITLE)) throw new Problem('The reply only repeats the request.', SHAPE_FIX);
  const answer = printed.slice(printed.lastIndexOf('</think>') + 1);
  for (const part of [printed, answer, answer.split('```')[1] ?? '']) {
    const errors: ParseError[] = [];
    const json = part.slice(part.indexOf('{'), part.lastIndexOf('}') + 1);
    const found: unknown = parse(json, errors, { allowTrailingComma: true });
    if (errors.length === 0) return found;
  }
  throw new Problem('The reply is empty, cut off or not valid JSON.', SHAPE_FIX);
}
