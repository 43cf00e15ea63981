// The model's reply: its shape, and finding it in what a program printed.
import * as z from 'zod/mini';
import { Problem } from '../text/problem.ts';

export const MOST_OPERATIONS = 40;
const VERBS = ['add', 'reword', 'merge', 'replace', 'drop', 'close', 'promote'] as const;
const SECTIONS = ['decided', 'encountered', 'pending'] as const;
const KINDS = ['cause', 'wrong-turn'] as const;

/** The request's first line. A reply that holds it is an echo, and the example in it is no answer. */
export const REQUEST_TITLE = '# Curate the memory of a software project';

const idList = z.array(z.string().check(z.maxLength(80))).check(z.maxLength(MOST_OPERATIONS));
const operationSchema = z.object({
  op: z.enum(VERBS),
  ids: z._default(idList, []),
  sources: z._default(idList, []),
  text: z._default(z.string().check(z.maxLength(10_000)), ''),
  section: z.optional(z.enum(SECTIONS)),
  kind: z.optional(z.enum(KINDS)),
});

export type Operation = z.infer<typeof operationSchema>;

/** One flat shape for every operation: not all models can be held to a union. */
export const REPLY_SCHEMA = z.toJSONSchema(z.object({ operations: z.array(operationSchema) }), {
  io: 'input',
  target: 'draft-7',
});

const SHAPE_FIX = 'The reply must be one JSON object, {"operations": […]}, as `carryover curate --print` describes.';

/** A malformed operation becomes the reason for rejecting it. Throws if this is no reply at all. */
export function parseReply(reply: unknown): (Operation | string)[] {
  const found = z
    .object({ operations: z.array(z.unknown()) })
    .safeParse(typeof reply === 'string' ? jsonIn(reply) : reply);
  if (!found.success) throw new Problem('The reply holds no list of operations.', SHAPE_FIX);
  if (found.data.operations.length > MOST_OPERATIONS) {
    throw new Problem(`The reply has more than ${MOST_OPERATIONS} operations.`, SHAPE_FIX);
  }
  const operations = found.data.operations.map(parseOperation);
  if (operations.length > 0 && operations.every((each) => typeof each === 'string')) {
    throw new Problem(`No operation in the reply is well formed. In the first, ${operations[0]}.`, SHAPE_FIX);
  }
  return operations;
}

/** Small models think aloud first, and wrap their JSON in a fence or a sentence. */
function jsonIn(text: string): unknown {
  if (text.trim() === '') throw new Problem('The reply is empty.', SHAPE_FIX);
  if (text.includes(REQUEST_TITLE)) throw new Problem('The reply only repeats the request.', SHAPE_FIX);
  const answer = text.slice(text.lastIndexOf('</think>') + 1);
  const fenced = answer.split('```')[1] ?? '';
  for (const part of [text, answer, fenced]) {
    try {
      return JSON.parse(part.slice(part.indexOf('{'), part.lastIndexOf('}') + 1));
    } catch {
      // The next part may be it.
    }
  }
  return undefined;
}

function parseOperation(raw: unknown): Operation | string {
  // Models fill the fields that they do not need with null or "", and give a lone id without its list.
  const given = Object.entries(raw ?? {}).filter(([, value]) => value !== null && value !== '');
  const { id, source, ids = id ?? [], sources = source ?? [], ...rest } = Object.fromEntries(given);
  const parsed = operationSchema.safeParse({ ...rest, ids: [ids].flat(), sources: [sources].flat() });
  return parsed.success ? parsed.data : `"${String(parsed.error.issues[0]?.path[0])}" is missing or not valid`;
}
