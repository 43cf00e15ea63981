// facts.jsonl: what is known of each fact besides its words. It stands apart so that it does not use up the cap.
import * as v from 'valibot';
import { FACT_KINDS, mapThree, PROVENANCES, pick, SECTIONS, type Three } from '#format';
import { parseAs } from '#text';

const text = v.optional(v.string());
const list = v.optional(v.array(v.string()));

const detailsSchema = v.object({
  id: v.string(),
  by: v.optional(v.picklist(PROVENANCES)),
  /** Of its words as they were generated. */
  hash: text,
  time: text,
  tz: text,
  /** When it was added, in milliseconds, which orders the facts of one minute. */
  added: v.optional(v.number()),
  /** For a pinned fact, whose heading does not tell. */
  section: v.optional(v.picklist(SECTIONS)),
  kind: v.optional(v.picklist(FACT_KINDS)),
  session: text,
  branch: text,
  author: text,
  expires: text,
  /** Who stated a fact that the curator worded. */
  said: v.optional(v.picklist(['user', 'agent'])),
  /** A fact of one task is never on the page. */
  scope: v.optional(v.picklist(['project', 'task'])),
  /** Words that a later request would hold when the fact matters. They are indexed, and never shown to the agent. */
  when: list,
  /** The evidence, from one of the `sources`, which are turns. */
  quote: text,
  sources: list,
  replaces: list,
  /** The sessions in which a habit was asked for. */
  sessions: list,
  /** The files that it names and that existed then. */
  files: list,
  /** Its place in the last consolidation's page, from 1. 0 means that it was seen and left off. */
  rank: v.optional(v.number()),
  /** The turn that suggests that a person's line is out of date. */
  doubtedBy: text,
});
export type Details = v.InferOutput<typeof detailsSchema>;

export const detailsLine = (fact: object): string => JSON.stringify(v.parse(detailsSchema, fact));

/** Lines by id. They are parsed when they are asked for. */
export const detailLines = (file: string): Map<string, string> =>
  new Map(Array.from(file.matchAll(/^\{"id":"([^"]+)".*\}/gm), ([line, id = '']) => [id, line]));

/** A damaged line is absent: its fact then counts as typed by a person, which loses nothing. */
export const parseDetails = (line?: string): Details | undefined => parseAs(detailsSchema, line);

export const formatDetails = (lines: string[]): string => [...lines.sort(), ''].join('\n');

/** Field by field. A line that either side has is kept: condensing removes those whose fact has ended. */
export function mergeDetails(files: Three<string>): string {
  const sides = mapThree(files, detailLines);
  const [, ours, theirs] = sides;
  const merged = Array.from(new Map([...ours, ...theirs]), ([id, line]) => {
    if (!ours.has(id) || ours.get(id) === line) return line;
    const versions = mapThree(sides, (side): Record<string, unknown> => parseDetails(side.get(id)) ?? { id });
    const fields = Object.keys({ ...versions[1], ...versions[2] });
    const values = fields.map((field) => [field, pick(mapThree(versions, (version) => version[field]))]);
    return detailsLine(Object.fromEntries(values));
  });
  return formatDetails(merged);
}
