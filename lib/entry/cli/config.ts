// The commands that govern what is kept: `config`, `pause`, `resume` and `condense`.
import { catchUp, pruneOldDays, setPaused } from '#capture';
import { DEFINITIONS, isSettingKey, noteOpenDays, type Project, type SettingKey, settingsPath } from '#store';
import { LONG_MEMORY } from '#system';
import { count, Problem, parseJson, UsageProblem } from '#text';
import { readState, updateState } from '../../core/curator/state.ts';
import { refreshIndex } from '../../features/search/search-index.ts';
import { type JsonFlag, print, printJson, requireSetUp } from './shared.ts';

export function config(project: Project, key: string | undefined, text: string | undefined, { json }: JsonFlag): void {
  const { memory, settings } = project;
  if (key !== undefined && !isSettingKey(key))
    throw new UsageProblem('There is no such setting.', `Choose from ${Object.keys(DEFINITIONS).join(', ')}.`);
  const isPersonal = key && DEFINITIONS[key].scope === 'person';
  if (!isPersonal && (text !== undefined || memory.list('').length === 0)) requireSetUp(project);
  const value = key && (text === undefined ? settings[key] : change(project, key, text));
  if (json) printJson(value ?? settings);
  else if (!key) print(...Object.entries(settings).map(([name, each]) => `${name} = ${JSON.stringify(each)}`));
  else print(text === undefined ? `${value}` : `Set ${key} in ${settingsPath(project, DEFINITIONS[key].scope)}.`);
}

function change(project: Project, key: SettingKey, text: string): unknown {
  const { memory, settings: before } = project;
  const { fallback, accepts, expects } = DEFINITIONS[key];
  const value = typeof fallback === 'string' ? text : parseJson(text);
  const example = `For example: carryover config ${key} ${fallback}`;
  if (!accepts(value)) throw new UsageProblem(`${key} must be ${expects}.`, example);
  project.set(key, value);
  if (key === 'curator.enabled' && !value) project.health.update('curator');
  // The change may be the cure for the curator's failures, so it need not sit out their wait.
  const mayCure = key.startsWith('curator.') && key !== 'curator.dailyCalls' && value !== before[key];
  if (mayCure && readState(memory).failures > 0) memory.transact(() => updateState(memory, { lastCallAt: 0 }));
  if (key === 'curator.command' && value && project.marker && !before['curator.enabled']) {
    const cause = 'The curator is off in this project, so only `carryover curate` runs the command.';
    memory.warnings.push(new Problem(cause, 'To have it run by itself: `carryover config curator.enabled true`.'));
  }
  if (key === 'longMemoryBytes' && memory.stat(LONG_MEMORY)) memory.transact((store) => store.save({ always: true }));
  return value;
}

export function pause(project: Project): void {
  const already = setPaused(project, true) ? '' : 'already ';
  print(`Capture is ${already}paused: turns made before \`carryover resume\` are never captured.`);
}

export function resume(project: Project): void {
  // Turns of the pause that got no Stop are marked as skipped now.
  catchUp(project);
  print(setPaused(project, false) ? 'Capture is on again.' : 'Capture was not paused.');
}

export function condense(project: Project, { rebuild }: { rebuild?: boolean }): void {
  project.memory.transact((store) => {
    const pruned = pruneOldDays(store, project.settings.retentionDays);
    if (rebuild) store.renewRecentWork();
    store.save({ always: true });
    noteOpenDays(store);
    const size = `${store.folder.stat(LONG_MEMORY)?.size} of ${store.cap()} bytes`;
    const pruning = pruned > 0 ? ` Pruned ${count(pruned, 'daily file')}.` : '';
    print(`${LONG_MEMORY} holds ${count(store.facts.in('page').length, 'item')} in ${size}.${pruning}`);
  });
  if (rebuild) refreshIndex(project);
}
