// The curator's wording of each recent session's task, and of where it stood after a turn.
import * as v from 'valibot';
import type { Folder } from './folder.ts';
import { LOCAL } from './layout.ts';

const taskSchema = v.object({ session: v.string(), turn: v.string(), task: v.string(), state: v.string() });
/** `session` is as the diary names it. The texts must be redacted. */
export type Task = v.InferOutput<typeof taskSchema>;

const TASKS_KEPT = 20;

export const readTasks = (folder: Folder): Task[] => folder.readState(LOCAL.tasks, v.array(taskSchema)) ?? [];

export function writeTask(folder: Folder, task: Task): void {
  const others = readTasks(folder).filter(({ session }) => session !== task.session);
  folder.writeState(LOCAL.tasks, [task, ...others].slice(0, TASKS_KEPT));
}
