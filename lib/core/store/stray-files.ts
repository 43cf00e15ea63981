// A file service that finds two versions of a file keeps one under another name, where nothing of ours would read it.
import { listSome } from '../text/cut.ts';
import { Problem } from '../text/problem.ts';
import { reportProblem, resolveProblem } from './health.ts';
import { DAYS, MEMORY_FOLDER } from './layout.ts';
import type { Project } from './project.ts';
import { ifPossible } from './system.ts';

/** As `2026-03-18 (conflicted copy).md`, `2026-03-18 2.md` or `long_memory.sync-conflict-20260318.md`. */
const COPY = /^(?:\d{4}-\d\d-\d\d|long_memory|ledger).+\.(?:md|jsonl)$/;

export function noteStrayCopies(project: Project): void {
  const copiesIn = (folder: string): string[] =>
    ifPossible(() => project.memory.names(folder))?.filter((name) => COPY.test(name)) ?? [];
  const copies = [...copiesIn(''), ...copiesIn(DAYS).map((name) => `${DAYS}/${name}`)];
  const cause = `${MEMORY_FOLDER}/ holds copies that are not read: ${listSome(copies, 3)}.`;
  const fix = 'Move the lines that you want into the file that was copied, then delete the copy.';
  if (copies.length > 0) reportProblem(project, 'copies', new Problem(cause, fix));
  else resolveProblem(project, 'copies');
}
