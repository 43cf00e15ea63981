import { mkdirSync, writeFileSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { describeState, type Present, readPresent } from '../../core/briefing/present.ts';
import { type Folder, realPath, statOf } from '../../core/store/folder.ts';
import { LOCAL, VIEWS } from '../../core/store/layout.ts';
import { byTime, errorCode, Problem, UsageProblem } from '../../core/text/index.ts';
import { readHandoffs } from '../../features/handoff/read.ts';
import { pageHtml } from '../../features/report/html.ts';
import * as views from '../../features/report/views.ts';
import { itemJson, type JsonFlag, openProject, print, printJson, printWarnings } from './shared.ts';

type View = keyof typeof VIEWS | 'html';

export async function run(view: View, { out, json }: JsonFlag & { out?: string }): Promise<void> {
  const { project, settings } = await openProject('read');
  const { memory } = project;
  const present = readPresent(project);
  const render = async (): Promise<string> =>
    view === 'html' ? pageHtml(present, settings) : { progress, decisions }[view](present, json);
  const foreign = view !== 'html' && views.readView(memory, VIEWS[view]) === 'foreign' && VIEWS[view];
  if (foreign)
    printWarnings([new Problem(`.memory/${foreign} is your own, so it is not kept fresh.`, 'Move it away.')]);
  if (out !== undefined) exportView(memory, out, await render());
  else if (view !== 'html') process.stdout.write(await render());
  else await views.whileLocked(memory, async (lock) => memory.write(LOCAL.page, await render(), lock.assertHeld));
  printWarnings(present.store.warnings);
  const path = out === undefined ? view === 'html' && memory.path(LOCAL.page) : resolve(out);
  if (path) json ? printJson({ path }) : print(`Wrote ${path}`);
}

const jsonText = (value: unknown): string => `${JSON.stringify(value, (_key, field: unknown) => field ?? null, 2)}\n`;

async function progress(present: Present, json?: boolean): Promise<string> {
  const { project, store, head, work } = present;
  const found = views.progressOf(present, store.allItems().sort(byTime).reverse(), await readHandoffs(project, store));
  if (!json) return views.progressMarkdown(present, found);
  const checks = (work?.checks ?? []).map(({ turn, at, isEditedSince, wasDirty, ...promised }) => promised);
  const { handoffs, ...lists } = found;
  const listed = Object.entries(lists).map(([name, list]) => [name, list.map((item) => itemJson(item, store.today))]);
  return jsonText({
    currentState: { branch: head.branch, commit: head.commit, summary: describeState(present), checks },
    ...Object.fromEntries(listed),
    handoffs: handoffs.map(({ topic, description, status, path }) => ({ topic, description, status, path })),
  });
}

function decisions({ store }: Present, json?: boolean): string {
  const found = views.decisionsAmong(store.allItems().sort(byTime).reverse());
  if (!json) return views.decisionsMarkdown(found, store.today);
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
  const name = relative(memory.root, real);
  const isView = Object.values<string>(VIEWS).includes(name) && views.readView(memory, name) !== 'foreign';
  if (statOf(real) && !name.startsWith('..') && !isAbsolute(name) && !isView && !name.endsWith('.html'))
    throw new UsageProblem(`${path} is part of the memory, and was left untouched.`, 'Give --out another file.');
  if (statOf(real)?.isDirectory()) throw new UsageProblem(`${path} is a folder.`, 'Give --out the name of a file.');
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  } catch (error) {
    throw new Problem(`${path} could not be written (${errorCode(error)}).`, 'Give --out a file that you may write.');
  }
}
