import { mkdirSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { describeState, type Present, readPresent } from '#briefing';
import type { Project } from '#store';
import { type Folder, LOCAL, pathWithin, realPath, statOf, VIEWS } from '#system';
import { byTime, errorCode, Problem, UsageProblem } from '#text';
import { readHandoffs } from '../../features/handoff/handoff.ts';
import { pageHtml } from '../../features/report/html.ts';
import * as views from '../../features/report/views.ts';
import { itemJson, type JsonFlag, print, printJson, printWarnings } from './shared.ts';

type View = keyof typeof VIEWS | 'html';

export function run(project: Project, view: View, { out, json }: JsonFlag & { out?: string }): void {
  const { memory } = project;
  const render = () => ({ progress, decisions, html: pageHtml })[view](readPresent(project), json);
  const foreign = view !== 'html' && views.readView(memory, VIEWS[view]) === 'foreign' && `.memory/${VIEWS[view]}`;
  if (foreign) printWarnings([new Problem(`${foreign} is your own, so it is not kept fresh.`, 'Move it away.')]);
  const path = out === undefined ? memory.path(LOCAL.page) : resolve(out);
  if (out !== undefined) exportView(memory, path, render());
  else if (view === 'html') memory.transact(({ assertHeld }) => memory.write(LOCAL.page, render(), assertHeld));
  else process.stdout.write(render());
  if (out !== undefined || view === 'html') json ? printJson({ path }) : print(`Wrote ${path}`);
}

const jsonText = (value: unknown): string => `${JSON.stringify(value, (_key, field: unknown) => field ?? null, 2)}\n`;

function progress(present: Present, json?: boolean): string {
  const { project, store, head, work } = present;
  const found = views.progressOf(present, store.allItems().sort(byTime).reverse(), readHandoffs(project));
  if (!json) return views.progressMarkdown(present, found);
  const checks = (work?.checks ?? []).map(({ turn, at, isEditedSince, wasDirty, ...promised }) => promised);
  const { handoffs, ...lists } = found;
  const listed = Object.entries(lists).map(([name, list]) => [name, list.map(itemJson)]);
  return jsonText({
    currentState: { branch: head.branch, commit: head.commit, summary: describeState(present), checks },
    ...Object.fromEntries(listed),
    handoffs: handoffs.map(({ topic, description, status, path }) => ({ topic, description, status, path })),
  });
}

function decisions({ store }: Present, json?: boolean): string {
  const found = views.decisionsAmong(store.allItems().sort(byTime).reverse());
  if (!json) return views.decisionsMarkdown(found, store.today);
  const listed = found.map(({ item, decision, reason, rejected, constraint, replacement }) => {
    const replacedBy = item.replacedBy && { id: item.replacedBy, date: replacement?.date, text: replacement?.text };
    return { ...itemJson(item), decision, reason, rejected, constraint, replacedBy };
  });
  return jsonText(listed);
}

/** A slip of the hand may not replace the memory with a view of it. */
function exportView(memory: Folder, path: string, text: string): void {
  const real = realPath(join(realPath(dirname(path)), basename(path)));
  const name = pathWithin(memory.root, real) ?? '';
  const isView = Object.values<string>(VIEWS).includes(name) && views.readView(memory, name) !== 'foreign';
  if (statOf(real) && name && !isView && !name.endsWith('.html'))
    throw new UsageProblem(`${path} is part of the memory, and was left untouched.`, 'Give --out another file.');
  if (statOf(real)?.isDirectory()) throw new UsageProblem(`${path} is a folder.`, 'Give --out the name of a file.');
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  } catch (error) {
    throw new Problem(`${path} could not be written (${errorCode(error)}).`, 'Give --out a file that you may write.');
  }
}
