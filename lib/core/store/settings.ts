// Settings. Whatever spends money, runs a program or pushes is read from this person's own file, never the project's.
import { basename, dirname, join } from 'node:path';
import * as v from 'valibot';
import { asProblem, Problem } from '../text/index.ts';
import { Folder, ifPossible, personalFolder, realPath } from './folder.ts';
import { CONFIG } from './layout.ts';
import type { Project } from './project.ts';

/** `project`: shared, in .memory/. `person`: for all of one person's projects. `own`: one person, one project. */
type Scope = 'project' | 'person' | 'own';

function define<Value>(scope: Scope, fallback: Value, expects: string, schema: v.GenericSchema<Value>) {
  return { scope, fallback, expects, accepts: (value: unknown): value is Value => v.is(schema, value) };
}
const between = (least: number, most: number) => v.pipe(v.number(), v.integer(), v.minValue(least), v.maxValue(most));
const whole = (scope: Scope, fallback: number, least: number, most: number) =>
  define(scope, fallback, `a whole number from ${least} to ${most}`, between(least, most));
const flag = (scope: Scope, fallback: boolean) => define(scope, fallback, 'true or false', v.boolean());
const text = (scope: Scope, expects: string) => define(scope, '', expects, v.string());

export const DEFINITIONS = {
  longMemoryBytes: whole('project', 8000, 300, 1_000_000),
  retentionDays: whole('project', 0, 0, 36_500),
  handoffNudgePercent: whole('project', 60, 0, 100),
  briefingChars: whole('project', 9500, 0, 9500),
  reminders: flag('project', true),
  'curator.enabled': flag('own', false),
  'curator.command': text('person', 'a shell command'),
  'curator.model': text('person', "a model's name"),
  'curator.useApiKey': flag('person', false),
  'curator.dailyCalls': whole('person', 40, 0, 40),
  'curator.requestChars': whole('person', 60_000, 10_000, 400_000),
  'curator.timeoutSeconds': whole('person', 120, 1, 600),
  'verify.command': text('own', 'a shell command'),
  'verify.folder': text('own', "a path from the project's root"),
  'sync.auto': flag('own', false),
  'sync.share': define<string>('own', 'knowledge', 'knowledge or all', v.picklist(['knowledge', 'all'])),
};
export const PERSONAL_CAP = DEFINITIONS.longMemoryBytes.fallback;

export type SettingKey = keyof typeof DEFINITIONS;
export type Settings = { [Key in SettingKey]: (typeof DEFINITIONS)[Key]['fallback'] };
type Values = Record<string, unknown>;

export const isSettingKey = (key: string): key is SettingKey => Object.hasOwn(DEFINITIONS, key);
const isValues = (value: unknown): value is Values => !!value && typeof value === 'object' && !Array.isArray(value);

export function settingsFile(project: Project, scope: Scope): [Folder, string] {
  if (scope === 'project') return [project.memory, CONFIG];
  const path = realPath(join(personalFolder('config'), CONFIG));
  return [new Folder(dirname(path)), basename(path)];
}

function readValues([folder, name]: [Folder, string]): Values {
  const content = folder.read(name)?.text.trim() || '{}';
  // The parser's message would quote the file.
  const values: unknown = ifPossible(() => JSON.parse(content));
  if (isValues(values)) return values;
  throw new Problem(`${folder.path(name)} is not a JSON object.`, 'Correct it (it takes no comments), or delete it.');
}

/** `{"sync": {"auto": true}}` and `{"sync.auto": true}` say the same. */
const flatten = (values: unknown): [string, unknown][] =>
  Object.entries(isValues(values) ? values : {}).flatMap(([key, value]): [string, unknown][] =>
    isValues(value) ? Object.entries(value).map(([inner, leaf]) => [`${key}.${inner}`, leaf]) : [[key, value]],
  );

/** `chosen` has only what a file sets. */
export function loadSettings(project: Project): { settings: Settings; chosen: Partial<Settings>; warnings: Problem[] } {
  const chosen: Values = {};
  const warnings: Problem[] = [];
  for (const scope of ['project', 'person'] as const) {
    try {
      const file = settingsFile(project, scope);
      const { projects, ...values } = readValues(file);
      const own = scope === 'person' && isValues(projects) ? projects[project.base] : undefined;
      for (const [key, value] of [...flatten(values), ...flatten(own)]) {
        const [why, fix = ''] = refusal(key, value, scope);
        const shownKey = key.replace(/[^\w.-]/g, '?').slice(0, 60);
        if (why) warnings.push(new Problem(`${shownKey} in ${file[0].path(file[1])} was ignored: ${why}.`, fix));
        else chosen[key] = value;
      }
    } catch (error) {
      warnings.push(asProblem(error));
    }
  }
  const fallbacks = Object.entries(DEFINITIONS).map(([key, { fallback }]) => [key, fallback]);
  return { settings: { ...Object.fromEntries(fallbacks), ...chosen }, chosen, warnings };
}

function refusal(key: string, value: unknown, source: Scope): [why?: string, fix?: string] {
  if (!isSettingKey(key)) return ['there is no such setting', 'Run `carryover config` for the list.'];
  const { scope, accepts, expects } = DEFINITIONS[key];
  const fix = `Remove it there, or set it with \`carryover config ${key}\`.`;
  if (source === 'project' && scope !== 'project') return ['a project may not set it', fix];
  return accepts(value) ? [] : [`it must be ${expects}`, fix];
}

export function saveSetting(project: Project, key: SettingKey, value: unknown): void {
  const [folder, name] = settingsFile(project, DEFINITIONS[key].scope);
  const found = folder.read(name);
  const values = readValues([folder, name]);
  const path = [...(DEFINITIONS[key].scope === 'own' ? ['projects', project.base] : []), ...key.split('.')];
  let parent = values;
  for (const step of path.slice(0, -1)) {
    delete parent[key];
    if (!isValues(parent[step])) parent[step] = {};
    parent = parent[step] as Values;
  }
  parent[path.at(-1) ?? key] = value;
  folder.rewrite(name, `${JSON.stringify(values, null, 2)}\n`, found);
}

/** The person's settings for a project are filed under its place. */
export function copySettingsFrom(oldBase: string, project: Project): void {
  const [before, now] = [loadSettings({ ...project, base: oldBase }).settings, loadSettings(project).settings];
  for (const key of Object.keys(DEFINITIONS).filter(isSettingKey))
    if (before[key] !== now[key]) saveSetting(project, key, before[key]);
}
