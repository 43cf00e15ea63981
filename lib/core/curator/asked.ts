import * as v from 'valibot';

/** What a request showed, by id. A handle in the reply is a place in one of its lists. */
export const askedSchema = v.object({
  kind: v.picklist(['write', 'consolidate']),
  turns: v.array(v.object({ turn: v.string(), date: v.string(), steps: v.optional(v.number()) })),
  facts: v.array(v.string()),
  /** How much had been forgotten. If that grows, the model has seen what it must not bring back. */
  forgettings: v.number(),
});

export type Asked = v.InferOutput<typeof askedSchema>;
