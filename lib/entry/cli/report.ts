import { mkdirSync, writeFileSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { type Present, readPresent } from '../../core/briefing/present.ts';
import type { Folder } from '../../core/store/folder.ts';
import { LOCAL, VIEWS } from '../../core/store/layout.ts';
import { realPath, statOf } from '../../core/store/system.ts';
import { oneOf } from '../../core/text/flag-values.ts';
import { errorCode, Problem, UsageProblem } from '../../core/text/problem.ts';
import { listHandoffs } from '../../features/handoff/read.ts';
import { decisionsAmong, decisionsMarkdown } from '../../features/report/decisions.ts';
import { pageHtml } from '../../features/report/html.ts';
import { progressMarkdown, progressOf } from '../../features/report/progress.ts';
import { newestFirst, readView, whileLocked } from '../../features/report/views.ts';
import { itemJson, type JsonFlag, print, printJson, printProblem, printWarnings } from './output.ts';
import { openProject } from './project.ts';

export async function run(name: string, { out, json }: JsonFlag & { out?: string }): Promise<void> {
  const view = oneOf('The view', name, ['progress', 'decisions', 'html']);
  const { project, settings } = await openProject('read');
  const { memory } = project;
  const present = readPresent(project);
  const render = async (): Promise<string> =>
    view === 'html' ? pageHtml(present, settings) : { progress, decisions }[view](present, json);
  if (view !== 'html' && readView(memory, VIEWS[view]) === 'foreign') {
    const cause = `.memory/${VIEWS[view]} was not written by Carryover, so it is not kept fresh.`;
    printProblem(new Problem(cause, 'Move it away to get the generated one.'), 'warning');
  }
  if (out !== undefined) exportView(memory, out, await render());
  else if (view !== 'html') process.stdout.write(await render());
  else await whileLocked(memory, async (lock) => memory.write(LOCAL.page, await render(), lock.assertHeld));
  printWarnings(present.store.warnings);
  const path = out === undefined ? view === 'html' && memory.path(LOCAL.page) : resolve(out);
  if (path) json ? printJson({ path }) : print(`Wrote ${path}`);
}

const jsonText = (value: unknown): string => `${JSON.stringify(value, (_key, field: unknown) => field ?? null, 2)}\n`;

async function progress(present: Present, json?: boolean): Promise<string> {
  const { project, store, head, work } = present;
  const found = progressOf(present, newestFirst(store.allItems()), await listHandoffs(project, store));
  if (!json) return progressMarkdown(present, found);
  const checks = (work?.checks ?? []).map(({ kind, folder, command, passed, summary, date, commit }) => {
    return { kind, folder, command, passed, summary, date, commit };
  });
  const lists = Object.entries(found.lists).map(([name, list]) => [
    name,
    list.map((item) => itemJson(item, store.today)),
  ]);
  return jsonText({
    currentState: { branch: head.branch, commit: head.commit, summary: found.state, checks },
    ...Object.fromEntries(lists),
    handoffs: found.handoffs.map(({ topic, description, status, path }) => ({ topic, description, status, path })),
  });
}

function decisions({ store }: Present, json?: boolean): string {
  const found = decisionsAmong(newestFirst(store.allItems()));
  if (!json) return decisionsMarkdown(found, store.today);
  return jsonText(
    found.map(({ item, decision, reason, rejected, constraint, replacement }) => ({
      ...itemJson(item, store.today),
      ...{ decision, reason, rejected, constraint },
      replacedBy: item.replacedBy && { id: item.replacedBy, date: replacement?.date, text: replacement?.text },
    })),
  );
}

/** A slip of the hand may not replace the memory with a view of it. */
function exportView(memory: Folder, out: string, text: string): void {
  const path = resolve(out);
  const real = realPath(join(realPath(dirname(path)), basename(path)));
  const [found, name] = [statOf(real), relative(memory.root, real)];
  if (found?.isDirectory() || /[\\/]$/.test(out))
    throw new UsageProblem(`${path} is a folder.`, 'Give --out the name of a file.');
  const isView = Object.values<string>(VIEWS).includes(name) && readView(memory, name) !== 'foreign';
  if (found && !name.startsWith('..') && !isAbsolute(name) && !isView && !name.endsWith('.html'))
    throw new UsageProblem(`${path} is part of the memory, and was left untouched.`, 'Give --out another file.');
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  } catch (error) {
    throw new Problem(`${path} could not be written (${errorCode(error)}).`, 'Give --out a file that you may write.');
  }
}
