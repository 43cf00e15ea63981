// The state of the work on one branch in one worktree.
import * as shape from '../text/shape.ts';

const { text, flag } = shape;
const optionalText = shape.optional(text);

const goalShape = shape.object({
  session: text,
  turn: text,
  date: text,
  request: text,
  constraints: shape.list(shape.object({ turn: text, text })),
  isCommitted: flag,
});

const checkShape = shape.object({
  turn: text,
  /** test, lint or build */
  kind: text,
  /** From the project's root; empty for the root itself. */
  folder: text,
  command: text,
  passed: flag,
  summary: text,
  date: text,
  commit: optionalText,
  isEditedSince: flag,
  /** It ran on changes that the commit lacks. Only `verify` asks git. */
  wasDirty: shape.optional(flag),
});

export const workShape = shape.object({
  branch: optionalText,
  worktree: text,
  /** The time of the last turn. */
  at: shape.number,
  isScripted: flag,
  /** HEAD, as memory last saw it. */
  commit: optionalText,
  /** The task of each recent session, the latest first. */
  goals: shape.list(goalShape),
  checks: shape.list(checkShape),
  /** Files edited since the last commit. */
  uncommitted: shape.list(text),
  /** Files edited lately, committed or not. */
  files: shape.list(text),
});

export type Goal = shape.Of<typeof goalShape>;
export type CheckRecord = shape.Of<typeof checkShape>;
export type Work = shape.Of<typeof workShape>;

const CHECKS_KEPT = 8;

export const newWork = (branch: string | undefined, worktree: string): Work => ({
  branch,
  worktree,
  at: 0,
  isScripted: true,
  goals: [],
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
