// The curator's wording of each recent session's task, and of where it stood after a turn.
import * as z from 'zod/mini';
import type { Folder } from './folder.ts';
import { LOCAL } from './layout.ts';

const taskSchema = z.object({ session: z.string(), turn: z.string(), task: z.string(), state: z.string() });
/** `session` is as the diary names it. The texts must be redacted. */
export type Task = z.infer<typeof taskSchema>;

const TASKS_KEPT = 20;

export const readTasks = (folder: Folder): Task[] => folder.readState(LOCAL.tasks, z.array(taskSchema)) ?? [];

export function writeTask(folder: Folder, task: Task): void {
  const others = readTasks(folder).filter(({ session }) => session !== task.session);
  folder.writeState(LOCAL.tasks, [task, ...others].slice(0, TASKS_KEPT));
}
