// The state of the work on one branch in one worktree.
import * as v from 'valibot';
import type { Redacted } from '../redact/redact.ts';

const [text, flag] = [v.string(), v.boolean()];
const redacted = text as unknown as v.GenericSchema<Redacted>;
const optionalText = v.optional(text);

const checkSchema = v.object({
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
  at: v.optional(v.number()),
  commit: optionalText,
  isEditedSince: flag,
  /** It ran on changes that the commit lacks. Only `verify` asks git. */
  wasDirty: v.optional(flag),
});

export const workSchema = v.object({
  branch: optionalText,
  worktree: text,
  /** When the last turn began and ended, and its session. */
  at: v.number(),
  endedAt: v.optional(v.number()),
  session: optionalText,
  /** The session that ended last, which a start after `/clear` goes on from. */
  closed: v.optional(v.object({ session: text, at: v.number() })),
  isScripted: flag,
  /** HEAD, as memory last saw it. */
  commit: optionalText,
  checks: v.array(checkSchema),
  /** Files edited since the last commit. */
  uncommitted: v.array(redacted),
  /** Files edited lately, committed or not. */
  files: v.array(redacted),
});

export type CheckRecord = v.InferOutput<typeof checkSchema>;
export type Work = v.InferOutput<typeof workSchema>;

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
