// Where work stopped: one file per branch, with an entry per worktree, so that parallel sessions keep their own.
import { join } from 'node:path';
import * as v from 'valibot';
import type { CheckRun } from '#diary';
import { askGit, type Checkout, Folder, findCheckout, LOCAL, modifiedAt, statOf } from '#system';
import { type Redacted, shortHash } from '#text';
import type { Redactor } from '../redact/redact.ts';
import type { Project } from './project.ts';

const [text, flag] = [v.string(), v.boolean()];
const redacted = text as unknown as v.GenericSchema<Redacted>;
const optionalText = v.optional(text);

const checkSchema = v.object({
  turn: text,
  kind: v.picklist(['test', 'lint', 'build']),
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

const workSchema = v.object({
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
  uncommitted: v.array(redacted),
  /** Files edited lately, committed or not. */
  files: v.array(redacted),
});

export type CheckRecord = v.InferOutput<typeof checkSchema>;
export type Work = v.InferOutput<typeof workSchema>;

const fileSchema = v.array(workSchema);
const CHECKS_KEPT = 8;
const WORKTREES_KEPT = 8;
const BRANCHES_COMPARED = 8;
const CHECKOUTS_ASKED = 12;
const CHANGES_READ = 200;
const MEMORY_OR_HOST_SETTINGS = /^\.(?:memory|claude|codex|gemini|agents)\//;

export const atCommit = ({ commit, wasDirty }: CheckRecord): string =>
  commit ? ` at ${commit.slice(0, 7)}${wasDirty ? ' with uncommitted changes' : ''}` : '';

export function resultOf({ check, label, passed, summary, isEditedSince }: CheckRun, redact: Redactor) {
  const { kind, folder } = check;
  return { kind, folder, command: redact(label), passed, summary: redact(summary), isEditedSince };
}

export function withCheck(checks: readonly CheckRecord[], check: CheckRecord): CheckRecord[] {
  const others = checks.filter(({ kind, folder }) => kind !== check.kind || folder !== check.folder);
  return [check, ...others].slice(0, CHECKS_KEPT);
}

const fileName = (branch = ''): string => `${LOCAL.work}/${shortHash(branch, 12)}.json`;

/** Newest first. */
export const workOnBranch = (folder: Folder, branch?: string): Work[] =>
  folder.readState(fileName(branch), fileSchema) ?? [];

/** What a turn or a check in this worktree goes on from: its own state, or that of another which had the branch before. */
export function workIn(folder: Folder, branch: string | undefined, worktree: string): Work {
  const all = workOnBranch(folder, branch);
  const none = { branch, worktree, at: 0, isScripted: true, checks: [], uncommitted: [], files: [] };
  return all.find((work) => work.worktree === worktree) ?? all[0] ?? none;
}

export function writeWork(folder: Folder, work: Work): void {
  const others = workOnBranch(folder, work.branch).filter(({ worktree }) => worktree !== work.worktree);
  folder.writeState(fileName(work.branch), [work, ...others].slice(0, WORKTREES_KEPT));
}

/** This branch's, or else the latest anywhere. An import writes several at once, so the newest file need not hold it. */
export function nearestWork(folder: Folder, branch: string | undefined, worktree: string): Work | undefined {
  const own = workIn(folder, branch, worktree);
  if (own.at > 0 || own.checks.length > 0) return own;
  const names = folder.walk(LOCAL.work).filter((name) => name.endsWith('.json'));
  const dated = names.map((name) => ({ name, at: modifiedAt(folder.root, name) })).sort((a, b) => b.at - a.at);
  const works = dated.slice(0, BRANCHES_COMPARED).flatMap(({ name }) => folder.readState(name, fileSchema) ?? []);
  return works.sort((a, b) => b.at - a.at)[0];
}

/** Rewrites every state that `change` alters; undefined removes one. */
export function editAllWork(folder: Folder, change: (work: Work) => Work | undefined): void {
  for (const name of folder.walk(LOCAL.work)) {
    const before = folder.readState(name, fileSchema);
    const after = before?.flatMap((work) => change(work) ?? []) ?? [];
    if (after.length === 0) folder.remove(name);
    else if (JSON.stringify(after) !== JSON.stringify(before)) folder.writeState(name, after);
  }
}

/** The project's own, or else those of the folders in it, each with its path from the root. */
function checkoutsIn({ checkout, worktree }: Project): [Checkout, string][] {
  if (checkout) return [[checkout, '']];
  const names = new Folder(worktree).list('').filter((name) => statOf(join(worktree, name, '.git')));
  return names.slice(0, CHECKOUTS_ASKED).map((name) => [findCheckout(join(worktree, name)) as Checkout, `${name}/`]);
}

/** When HEAD last moved in any repository inside a project that is none itself. */
export function lastCommitInside(project: Project): number {
  const inside = project.checkout ? [] : checkoutsIn(project);
  return Math.max(0, ...inside.map(([{ gitDir }]) => modifiedAt(gitDir, 'logs/HEAD')));
}

/** The files that differ from HEAD and were written after that time. Undefined if git cannot tell. */
export function filesChangedSince(project: Project, time: number): string[] | undefined {
  const question = ['status', '--porcelain', '-z', '--branch', '--no-renames', '--untracked-files=all'];
  const [checkouts, files] = [checkoutsIn(project), [] as string[]];
  for (const [{ worktree }, path] of checkouts) {
    const entries = askGit(worktree, question)?.split('\0').slice(1, CHANGES_READ);
    if (!entries) return undefined;
    files.push(...entries.filter(Boolean).map((entry) => path + entry.slice(3)));
  }
  const isNewWork = (file: string): boolean =>
    !MEMORY_OR_HOST_SETTINGS.test(file) && modifiedAt(project.worktree, file) > time;
  return checkouts.length > 0 ? files.filter(isNewWork) : undefined;
}

/** `session` is as the diary names it. The texts must be redacted. */
const taskSchema = v.object({ session: text, turn: text, task: text, state: text });
type Task = v.InferOutput<typeof taskSchema>;
const TASKS_KEPT = 20;

export const readTasks = (folder: Folder): Task[] => folder.readState(LOCAL.tasks, v.array(taskSchema)) ?? [];

export function writeTask(folder: Folder, task: Task): void {
  const others = readTasks(folder).filter(({ session }) => session !== task.session);
  folder.writeState(LOCAL.tasks, [task, ...others].slice(0, TASKS_KEPT));
}
