import * as z from 'zod/mini';

/** What a request showed, by id. A handle in the reply is a place in one of its lists. */
export const askedSchema = z.object({
  kind: z.enum(['write', 'consolidate']),
  turns: z.array(z.object({ turn: z.string(), date: z.string(), steps: z.optional(z.number()) })),
  facts: z.array(z.string()),
  /** How much had been forgotten. If that grows, the model has seen what it must not bring back. */
  forgettings: z.number(),
});

export type Asked = z.infer<typeof askedSchema>;
