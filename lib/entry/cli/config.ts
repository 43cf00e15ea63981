// The commands that govern what is kept: `config`, `pause`, `resume` and `condense`.
import { catchUp } from '../../core/capture/capture.ts';
import { setPaused } from '../../core/capture/kept-out.ts';
import { pruneOldDays } from '../../core/capture/prune.ts';
import { readState, updateState } from '../../core/curator/state.ts';
import type { Folder } from '../../core/store/folder.ts';
import { resolveProblem } from '../../core/store/health.ts';
import { LONG_MEMORY } from '../../core/store/layout.ts';
import { noteOpenDays } from '../../core/store/open-lines.ts';
import { recentEntries } from '../../core/store/sessions.ts';
import { DEFINITIONS, isSettingKey, type SettingKey, saveSetting, settingsFile } from '../../core/store/settings.ts';
import { transact } from '../../core/store/transaction.ts';
import { count, Problem, UsageProblem } from '../../core/text/index.ts';
import { refreshIndex } from '../../features/search/search-index.ts';
import { type JsonFlag, openProject, print, printJson, printWarnings, refreshDerived } from './shared.ts';

export async function config(key: string | undefined, text: string | undefined, { json }: JsonFlag): Promise<void> {
  if (key !== undefined && !isSettingKey(key))
    throw new UsageProblem('There is no such setting.', `Choose from ${Object.keys(DEFINITIONS).join(', ')}.`);
  const isPersonal = key !== undefined && DEFINITIONS[key].scope === 'person';
  const { project, settings } = await openProject(isPersonal ? 'personal' : text === undefined ? 'read' : 'write');
  if (key === undefined) {
    const lines = Object.entries(settings).map(([name, value]) => `${name} = ${JSON.stringify(value)}`);
    return json ? printJson(settings) : print(...lines);
  }
  if (text === undefined) return json ? printJson(settings[key]) : print(String(settings[key]));
  const value = parseValue(key, text);
  saveSetting(project, key, value);
  if (key === 'curator.enabled' && !value) resolveProblem(project, 'curator');
  if (key.startsWith('curator.') && key !== 'curator.dailyCalls' && value !== settings[key]) endWait(project.memory);
  if (key === 'curator.command' && value && project.marker && !settings['curator.enabled']) {
    const cause = 'The curator is off in this project, so only `carryover curate` runs the command.';
    printWarnings([new Problem(cause, 'To have it run by itself: `carryover config curator.enabled true`.')]);
  }
  if (key === 'longMemoryBytes' && project.memory.stat(LONG_MEMORY)) {
    transact(project.memory, (store) => {
      store.save(Number(value), { always: true });
      printWarnings(store.warnings);
    });
  }
  const [folder, name] = settingsFile(project, DEFINITIONS[key].scope);
  return json ? printJson(value) : print(`Set ${key} in ${folder.path(name)}.`);
}

/** The change may be the cure for the curator's failures, so it need not sit out their wait. */
function endWait(memory: Folder): void {
  if (readState(memory).failures > 0) transact(memory, () => updateState(memory, () => ({ lastCallAt: 0 })));
}

function parseValue(key: SettingKey, text: string): unknown {
  const { fallback, accepts, expects } = DEFINITIONS[key];
  const value = typeof fallback !== 'string' && /^(?:true|false|0|[1-9]\d*)$/.test(text) ? JSON.parse(text) : text;
  if (accepts(value)) return value;
  throw new UsageProblem(`${key} must be ${expects}.`, `For example: carryover config ${key} ${fallback}`);
}

export async function pause(): Promise<void> {
  const { project } = await openProject('write');
  const already = setPaused(project, true) ? '' : 'already ';
  await refreshDerived(project);
  print(`Capture is ${already}paused: turns made before \`carryover resume\` are never captured.`);
}

export async function resume(): Promise<void> {
  const { project, settings } = await openProject('write');
  // Turns of the pause that got no Stop are marked as skipped now.
  catchUp(project, settings);
  const wasPaused = setPaused(project, false);
  await refreshDerived(project);
  print(wasPaused ? 'Capture is on again.' : 'Capture was not paused.');
}

export async function condense({ rebuild = false }: { rebuild?: boolean }): Promise<void> {
  const { project, settings } = await openProject('write');
  const cap = settings.longMemoryBytes;
  const summary = transact(project.memory, (store) => {
    const pruned = pruneOldDays(store, settings.retentionDays);
    if (rebuild) store.setRecentWork(recentEntries(store));
    store.save(cap, { always: true });
    noteOpenDays(store);
    printWarnings(store.warnings);
    const size = `${store.folder.stat(LONG_MEMORY)?.size} of ${cap} bytes`;
    const pruning = pruned > 0 ? ` Pruned ${count(pruned, 'daily file')}.` : '';
    return `${LONG_MEMORY} holds ${count(store.facts.in('page').length, 'item')} in ${size}.${pruning}`;
  });
  await refreshDerived(project);
  if (rebuild) await refreshIndex(project);
  print(summary);
}
