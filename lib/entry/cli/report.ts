import { VIEWS } from '../../core/store/layout.ts';
import type { Project } from '../../core/store/project.ts';
import { oneOf } from '../../core/text/flag-values.ts';
import { Problem } from '../../core/text/problem.ts';
import { readHandoffs } from '../../features/handoff/read.ts';
import { readCheckout } from '../../features/report/checkout.ts';
import { decisionsIn } from '../../features/report/decisions.ts';
import { exportView } from '../../features/report/export.ts';
import { type History, readHistory } from '../../features/report/history.ts';
import { decisionsMarkdown, progressMarkdown } from '../../features/report/markdown.ts';
import { progressOf } from '../../features/report/progress.ts';
import { readView } from '../../features/report/views.ts';
import { writePage } from '../../features/report/write-page.ts';
import type { Item } from '../../old/memory/item.ts';
import { Memory } from '../../old/store/memory.ts';
import { itemJson, type JsonFlag, print, printJson, printProblem, printWarnings } from './output.ts';
import { type Opened, openProject } from './project.ts';

type Flags = JsonFlag & { out?: string };

export async function run(name: string, flags: Flags): Promise<void> {
  const view = oneOf('The view', name, ['progress', 'decisions', 'html']);
  const opened = await openProject('read');
  await (view === 'html' ? reportPage(opened, flags) : reportText(opened, view, flags));
}

async function reportPage({ project, settings }: Opened, { out, json }: Flags): Promise<void> {
  const { path, warnings } = await writePage(project, settings, out);
  printWarnings(warnings);
  printWritten(path, json);
}

async function reportText({ project }: Opened, view: keyof typeof VIEWS, { out, json }: Flags): Promise<void> {
  const store = new Memory(project.memory);
  const text = view === 'progress' ? await progressText(project, store, json) : decisionsText(readHistory(store), json);
  printWarnings(store.warnings);
  if (readView(project.memory, VIEWS[view]) === 'foreign') {
    const cause = `.memory/${VIEWS[view]} was not written by Carryover, so it is not kept fresh.`;
    printProblem(new Problem(cause, 'Move it away to get the generated one.'), 'warning');
  }
  if (out === undefined) process.stdout.write(text);
  else printWritten(exportView(project, out, text), json);
}

const printWritten = (path: string, json?: boolean): void => (json ? printJson({ path }) : print(`Wrote ${path}`));

const jsonText = (value: unknown): string => `${JSON.stringify(value, (_key, field: unknown) => field ?? null, 2)}\n`;

async function progressText(project: Project, store: Memory, json?: boolean): Promise<string> {
  const history = readHistory(store);
  const handoffs = await readHandoffs(project, { warnings: store.warnings });
  const progress = progressOf(history, readCheckout(project), handoffs);
  if (!json) return progressMarkdown(progress);
  const { branch, commit, state, work } = progress;
  const items = (some: readonly Item[]): unknown => some.map((item) => itemJson(item, history.today));
  const checks = (work?.checks ?? []).map(({ kind, folder, command, passed, summary, date, commit }) => {
    return { kind, folder, command, passed, summary, date, commit };
  });
  return jsonText({
    currentState: { branch, commit, summary: state, checks },
    completed: items(progress.completed),
    inProgress: items(progress.inProgress),
    knownIssues: items(progress.knownIssues),
    nextSteps: items(progress.nextSteps),
    handoffs: progress.handoffs.map(({ topic, description, status, path }) => ({ topic, description, status, path })),
  });
}

function decisionsText(history: History, json?: boolean): string {
  const decisions = decisionsIn(history);
  if (!json) return decisionsMarkdown(decisions);
  return jsonText(
    decisions.map(({ item, decision, reason, rejected, constraint, replacement }) => ({
      ...itemJson(item, history.today),
      ...{ decision, reason, rejected, constraint },
      replacedBy: item.replacedBy && { id: item.replacedBy, date: replacement?.date, text: replacement?.text },
    })),
  );
}
