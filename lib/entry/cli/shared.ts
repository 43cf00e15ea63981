// What the commands share: opening the project, and printing. Colour appears only on a terminal.
import { styleText } from 'node:util';
import { marksOf } from '#briefing';
import { DROPPED, type Item, statusOf, turnOf } from '#format';
import { followMove, locateProject, type Project, restoreIfVanished } from '#store';
import { LOCAL } from '#system';
import { formatJson, joinSome, localToday, Problem, printable } from '#text';
import { dueStores } from '../../features/migrate/is-due.ts';
import { refreshDerived } from '../../features/report/views.ts';
import type { Hit } from '../../features/search/search.ts';

/**
 * What a command needs of the project. Reading needs no consent to be recorded, so it also works after `uninstall` and
 * in a teammate's clone. What is `personal` works anywhere. After a `change`, the views and the backup are renewed.
 */
export type Purpose = 'personal' | 'read' | 'write' | 'change';

export async function withProject(purpose: Purpose, work: (project: Project) => unknown): Promise<void> {
  const project = locateProject();
  if (purpose !== 'personal' && (purpose !== 'read' || project.memory.list('').length === 0)) requireSetUp(project);
  if (restoreIfVanished(project)) process.stderr.write(".memory/ had vanished, and was restored from git's folder.\n");
  followMove(project);
  project.memory.warnings.push(...project.loadSettings());
  try {
    if (dueStores(project).length > 0) {
      (await import('../install/program-files.ts')).upgradeHooksProgram(project);
      (await import('../../features/migrate/migrate.ts')).migrate(project);
    }
    if (project.isTracking) (await import('../../features/sync/track.ts')).restoreOverwritten(project);
    if (project.marker && project.memory.stat(LOCAL.forgetting))
      (await import('../../features/forget/forget.ts')).finishForgetting(project);
    await work(project);
    if (purpose === 'change') refreshDerived(project);
  } finally {
    printWarnings(project.warnings);
  }
}

export function requireSetUp({ marker, root }: Project): void {
  if (!marker) throw new Problem(`Carryover is not set up in ${root}.`, 'Run `carryover init` there first.');
}

type Style = 'bold' | 'dim' | 'red' | 'green' | 'yellow';
export type JsonFlag = { json?: boolean };

export const styled = (style: Style, text: string, stream: NodeJS.WriteStream = process.stdout): string =>
  stream.isTTY && !process.env.NO_COLOR ? styleText(style, text, { validateStream: false }) : text;

export const print = (...lines: string[]): void => void process.stdout.write(`${lines.join('\n')}\n`);
export const printJson = (value: unknown): void => void process.stdout.write(formatJson(value));

export function printProblem({ message, fix }: Problem, label: 'error' | 'warning' = 'error'): void {
  const lead = styled(label === 'error' ? 'red' : 'yellow', `${label}:`, process.stderr);
  process.stderr.write(`${lead} ${printable(message)}\n${fix}\n`);
}

export function printWarnings(warnings: readonly Problem[]): void {
  for (const warning of warnings) printProblem(warning, 'warning');
}

/** Where it is from; and below that its status, marks such as a teammate's name, and its words. */
export function itemText(item: Hit, { author }: Project, below: string = item.body ?? ''): string {
  const today = localToday();
  const when = `${item.date} ${item.time}`.trim() || 'undated';
  const head = [when, item.path ?? item.section, item.source === 'personal' && 'personal', item.branch, item.id];
  const status = item.replacedBy === DROPPED ? 'dropped' : statusOf(item, today);
  const marks = (status === 'current' ? '' : `[${status}] `) + marksOf(item, { today, author });
  const words = printable(joinSome([marks + item.text, below]));
  return `${styled('dim', printable(joinSome(head, '  ')))}\n${words.replace(/^(?=.)/gm, '  ')}`;
}

export function itemJson(item: Item): Record<string, string | null> {
  const { id, date, time, section, text, body = null, by, session = null, branch = null, author = null } = item;
  const [turn, status] = [turnOf(id), statusOf(item, localToday())];
  return { id, turn, date, time, section, text, body, by, session, branch, status, author };
}
