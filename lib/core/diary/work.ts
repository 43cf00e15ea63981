// The state of the work on one branch in one worktree.
import * as z from 'zod/mini';
import type { Redacted } from '../redact/redact.ts';

const [text, flag] = [z.string(), z.boolean()];
const redacted = text as unknown as z.ZodMiniType<Redacted>;
const optionalText = z.optional(text);

const checkSchema = z.object({
  turn: text,
  /** test, lint or build */
  kind: text,
  /** From the project's root; empty for the root itself. */
  folder: text,
  command: redacted,
  passed: flag,
  summary: redacted,
  date: text,
  /** When it had ended. */
  at: z.optional(z.number()),
  commit: optionalText,
  isEditedSince: flag,
  /** It ran on changes that the commit lacks. Only `verify` asks git. */
  wasDirty: z.optional(flag),
});

export const workSchema = z.object({
  branch: optionalText,
  worktree: text,
  /** When the last turn began and ended, and its session. */
  at: z.number(),
  endedAt: z.optional(z.number()),
  session: optionalText,
  /** The session that ended last, which a start after `/clear` goes on from. */
  closed: z.optional(z.object({ session: text, at: z.number() })),
  isScripted: flag,
  /** HEAD, as memory last saw it. */
  commit: optionalText,
  checks: z.array(checkSchema),
  /** Files edited since the last commit. */
  uncommitted: z.array(redacted),
  /** Files edited lately, committed or not. */
  files: z.array(redacted),
});

export type CheckRecord = z.infer<typeof checkSchema>;
export type Work = z.infer<typeof workSchema>;

const CHECKS_KEPT = 8;

export const newWork = (branch: string | undefined, worktree: string): Work => ({
  branch,
  worktree,
  at: 0,
  isScripted: true,
  checks: [],
  uncommitted: [],
  files: [],
});

export const atCommit = ({ commit, wasDirty }: CheckRecord): string =>
  commit ? ` at ${commit.slice(0, 7)}${wasDirty ? ' with uncommitted changes' : ''}` : '';

/** The last result of each kind is kept for each folder. */
export function withCheck(checks: readonly CheckRecord[], check: CheckRecord): CheckRecord[] {
  const others = checks.filter(({ kind, folder }) => kind !== check.kind || folder !== check.folder);
  return [check, ...others].slice(0, CHECKS_KEPT);
}

export const isSameCommit = (first?: string, second?: string): boolean =>
  !first || !second || first.startsWith(second) || second.startsWith(first);
