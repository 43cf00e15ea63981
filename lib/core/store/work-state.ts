// Where work stopped: one file per branch, with an entry per worktree, so that parallel sessions keep their own.
import { join } from 'node:path';
import * as v from 'valibot';
import { type Work, workSchema } from '#diary';
import { askGit, type Checkout, Folder, findCheckout, LOCAL, modifiedAt, statOf } from '#system';
import { shortHash } from '#text';
import type { Project } from './project.ts';

const fileSchema = v.array(workSchema);
const WORKTREES_KEPT = 8;
const BRANCHES_COMPARED = 8;
const CHECKOUTS_ASKED = 12;
const CHANGES_READ = 200;
/** Memory, and the hosts' own settings. */
const NOT_THE_WORK = /^\.(?:memory|claude|codex|gemini|agents)\//;

const fileName = (branch = ''): string => `${LOCAL.work}/${shortHash(branch, 12)}.json`;

/** Newest first. */
export const workOnBranch = (folder: Folder, branch?: string): Work[] =>
  folder.readState(fileName(branch), fileSchema) ?? [];

/** This worktree's, or else that of another which had the branch before. */
function readWork(folder: Folder, branch: string | undefined, worktree: string): Work | undefined {
  const all = workOnBranch(folder, branch);
  return all.find((work) => work.worktree === worktree) ?? all[0];
}

const NO_WORK = { at: 0, isScripted: true, checks: [], uncommitted: [], files: [] };

/** The state that a turn or a check in this worktree goes on from. */
export const workIn = (folder: Folder, branch: string | undefined, worktree: string): Work =>
  readWork(folder, branch, worktree) ?? { ...NO_WORK, branch, worktree };

export function writeWork(folder: Folder, work: Work): void {
  const others = workOnBranch(folder, work.branch).filter(({ worktree }) => worktree !== work.worktree);
  folder.writeState(fileName(work.branch), [work, ...others].slice(0, WORKTREES_KEPT));
}

/** This branch's, or else the latest anywhere. An import writes several at once, so the newest file need not hold it. */
export function nearestWork(folder: Folder, branch: string | undefined, worktree: string): Work | undefined {
  const own = readWork(folder, branch, worktree);
  const names = own ? [] : folder.walk(LOCAL.work).filter((name) => name.endsWith('.json'));
  const dated = names.map((name) => ({ name, at: modifiedAt(folder.root, name) })).sort((a, b) => b.at - a.at);
  const works = dated.slice(0, BRANCHES_COMPARED).flatMap(({ name }) => folder.readState(name, fileSchema) ?? []);
  return own ?? works.sort((a, b) => b.at - a.at)[0];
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
  const isNewWork = (file: string): boolean => !NOT_THE_WORK.test(file) && modifiedAt(project.worktree, file) > time;
  return checkouts.length > 0 ? files.filter(isNewWork) : undefined;
}

const taskSchema = v.object({ session: v.string(), turn: v.string(), task: v.string(), state: v.string() });
/** `session` is as the diary names it. The texts must be redacted. */
export type Task = v.InferOutput<typeof taskSchema>;

const TASKS_KEPT = 20;

export const readTasks = (folder: Folder): Task[] => folder.readState(LOCAL.tasks, v.array(taskSchema)) ?? [];

export function writeTask(folder: Folder, task: Task): void {
  const others = readTasks(folder).filter(({ session }) => session !== task.session);
  folder.writeState(LOCAL.tasks, [task, ...others].slice(0, TASKS_KEPT));
}
