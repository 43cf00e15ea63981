// `init --track`: .memory/ is committed with the code, and git is taught to merge it.
import { join } from 'node:path';
import { isTracking, refreshBackup } from '../../core/store/backup.ts';
import { TEMPORARY_SUFFIX } from '../../core/store/folder.ts';
import { askGit } from '../../core/store/git.ts';
import { IGNORE_FILE, LOCAL_FOLDER, MEMORY_FOLDER, PROGRAM_FOLDER, VIEWS } from '../../core/store/layout.ts';
import { programOf } from '../../core/store/program.ts';
import type { Project } from '../../core/store/project.ts';
import { IGNORE_ALL } from '../../core/store/tracking.ts';
import { transact } from '../../core/store/transaction.ts';
import { Problem } from '../../core/text/problem.ts';

const DRIVER = 'merge.carryover';

export function missingDriver(project: Project): Problem[] {
  if (!isTracking(project) || askGit(project.root, ['config', `${DRIVER}.driver`])) return [];
  return [new Problem(`Git tracks ${MEMORY_FOLDER}/, but would merge it as plain text here.`, 'Run `carryover init`.')];
}

/** Git's configuration is not cloned, so each teammate's `init` comes here too. */
export async function startTracking(project: Project): Promise<void> {
  const { root, checkout } = project;
  if (!isTracking(project) && askGit(root, ['check-ignore', '--no-index', MEMORY_FOLDER]) !== undefined) {
    const fix = `Remove the rule that \`git check-ignore -v ${MEMORY_FOLDER}\` shows, and run \`carryover init --track\` again.`;
    throw new Problem(`Git is told to ignore ${MEMORY_FOLDER}, so it cannot be tracked.`, fix);
  }
  // This one holds even on a branch that has no .memory/.gitignore.
  addLines(project, `${LOCAL_FOLDER}/${IGNORE_FILE}`, ['*']);
  addLines(project, '.gitattributes', ['*.md merge=carryover', '*.jsonl merge=carryover']);
  // Git runs it in whichever worktree is merging, and only the main one is sure to have the program.
  const program =
    checkout?.commonDir === join(root, '.git')
      ? `node "$(git rev-parse --git-common-dir)/../${PROGRAM_FOLDER}/cli.cjs"`
      : programOf({ ...project, worktree: root }).replaceAll('%', '%%');
  // When a driver fails, git keeps one side and no trace of the other. Conflict markers keep both.
  const driver = `${program} merge-driver %O %A %B %P || git merge-file %A %O %B`;
  if (askGit(root, ['config', '--local', `${DRIVER}.driver`, driver]) === undefined) {
    throw new Problem("Git's merge driver could not be set.", 'Check that `git config --local --list` works here.');
  }
  // The views show this checkout's state, and would change with every commit.
  addLines(project, IGNORE_FILE, [`${LOCAL_FOLDER}/`, ...Object.values(VIEWS), `*${TEMPORARY_SUFFIX}`]);
  // Or the change would be taken for one that git had made.
  transact(project.memory, () => refreshBackup(project));
}

/** The tracked files are the team's, and stay. Without the driver, git merges them as text. */
export async function stopTracking({ root, checkout }: Project): Promise<void> {
  if (checkout) askGit(root, ['config', '--local', '--remove-section', DRIVER]);
}

function addLines({ memory }: Project, name: string, wanted: readonly string[]): void {
  const found = memory.read(name);
  const kept = found?.text.replace(IGNORE_ALL, '') ?? '';
  const text = wanted.map((line) => (kept.split('\n').includes(line) ? '' : `${line}\n`)).join('') + kept;
  if (text !== found?.text) memory.rewrite(name, text, found);
}
