// What the commands share: opening the project, and printing. Colour appears only on a terminal.
import { styleText } from 'node:util';
import { type Item, statusOf, turnOf } from '../../core/format/item.ts';
import { followMove, isTracking, restoreIfVanished } from '../../core/store/backup.ts';
import { LOCAL } from '../../core/store/layout.ts';
import { locateProject, type Project, requireSetUp } from '../../core/store/project.ts';
import { loadSettings, type Settings } from '../../core/store/settings.ts';
import { type Problem, printable } from '../../core/text/index.ts';
import { isMigrationDue } from '../../features/migrate/is-due.ts';

export { refreshDerived } from '../../features/report/views.ts';

export type Opened = { project: Project; settings: Settings };

/**
 * Reading needs no consent to be recorded, so it also works after `uninstall` and in a teammate's clone.
 * What is `personal` belongs to no project, and works anywhere.
 */
export async function openProject(purpose: 'read' | 'write' | 'personal', warn = printWarnings): Promise<Opened> {
  const project = locateProject(process.cwd());
  if (purpose === 'write' || (purpose === 'read' && project.memory.list('').length === 0)) requireSetUp(project);
  if (restoreIfVanished(project)) process.stderr.write(".memory/ had vanished, and was restored from git's folder.\n");
  followMove(project);
  const { settings, warnings } = loadSettings(project);
  warn(warnings);
  if (isMigrationDue(project)) {
    (await import('../install/program-files.ts')).upgradeHooksProgram(project);
    await (await import('../../features/migrate/migrate.ts')).migrate(project, settings);
  }
  if (isTracking(project))
    warn(await (await import('../../features/sync/track.ts')).restoreOverwritten(project, settings));
  if (project.marker && project.memory.stat(LOCAL.forgetting))
    await (await import('../../features/forget/forget.ts')).finishForgetting(project, settings);
  return { project, settings };
}

type Style = 'bold' | 'dim' | 'red' | 'green' | 'yellow';
export type JsonFlag = { json?: boolean };

export const styled = (style: Style, text: string, stream: NodeJS.WriteStream = process.stdout): string =>
  stream.isTTY && !process.env.NO_COLOR ? styleText(style, text, { validateStream: false }) : text;

export function print(...lines: string[]): void {
  process.stdout.write(`${lines.join('\n')}\n`);
}

export const printJson = (value: unknown): void => print(JSON.stringify(value, null, 2));

export function printProblem({ message, fix }: Problem, label: 'error' | 'warning' = 'error'): void {
  const lead = styled(label === 'error' ? 'red' : 'yellow', `${label}:`, process.stderr);
  process.stderr.write(`${lead} ${printable(message)}\n${fix}\n`);
}

export function printWarnings(warnings: readonly Problem[]): void {
  for (const warning of warnings) printProblem(warning, 'warning');
}

/** The fields that `--json` promises for an item. */
export function itemJson(item: Item, today: string): Record<string, string | null> {
  const { id, date, time, section, text, body = null, by, session = null, branch = null, author = null } = item;
  const [turn, status] = [turnOf(id), statusOf(item, today)];
  return { id, turn, date, time, section, text, body, by, session, branch, status, author };
}
