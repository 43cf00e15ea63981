// Settings. Whatever spends money, runs a program or pushes is read from this person's own file, never the project's.
import { basename, dirname, join } from 'node:path';
import * as v from 'valibot';
import { CONFIG, Folder, personalFolder, realPath } from '#system';
import { asProblem, type Fields, formatJson, Problem, parseJson } from '#text';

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

export type SettingKey = keyof typeof DEFINITIONS;
export type Settings = { [Key in SettingKey]: (typeof DEFINITIONS)[Key]['fallback'] };
/** The person's settings for a project are filed under its `base`. */
type Owner = { memory: Folder; base: string };

export const isSettingKey = (key: string): key is SettingKey => Object.hasOwn(DEFINITIONS, key);
const isObject = (value: unknown): value is Fields => !!value && typeof value === 'object' && !Array.isArray(value);

/** The person's own file may be a link into their dotfiles. */
export const settingsPath = ({ memory }: Owner, scope: Scope): string =>
  scope === 'project' ? memory.path(CONFIG) : realPath(join(personalFolder('config'), CONFIG));

function readFields(path: string): { values: Fields; save(): void } {
  const [folder, name] = [new Folder(dirname(path)), basename(path)];
  const found = folder.read(name);
  const values = parseJson(found?.text.trim() || '{}');
  if (isObject(values)) return { values, save: () => folder.rewrite(name, formatJson(values), found) };
  throw new Problem(`${path} is not a JSON object.`, 'Correct it (it takes no comments), or delete it.');
}

/** `{"sync": {"auto": true}}` and `{"sync.auto": true}` say the same. */
const flatten = (values: unknown): [string, unknown][] =>
  Object.entries(isObject(values) ? values : {}).flatMap(([key, value]): [string, unknown][] =>
    isObject(value) ? Object.entries(value).map(([inner, leaf]) => [`${key}.${inner}`, leaf]) : [[key, value]],
  );

/** `chosen` has only what a file sets. */
export function readSettings(project: Owner): { settings: Settings; chosen: Partial<Settings>; warnings: Problem[] } {
  const chosen: Fields = {};
  const warnings: Problem[] = [];
  for (const scope of ['project', 'person'] as const) {
    try {
      const path = settingsPath(project, scope);
      const { projects, ...values } = readFields(path).values;
      const own = scope === 'person' && isObject(projects) ? projects[project.base] : undefined;
      for (const [key, value] of [...flatten(values), ...flatten(own)]) {
        const [why, fix = ''] = refusal(key, value, scope);
        const shownKey = key.replace(/[^\w.-]/g, '?').slice(0, 60);
        if (why) warnings.push(new Problem(`${shownKey} in ${path} was ignored: ${why}.`, fix));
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

export function writeSetting(project: Owner, key: SettingKey, value: unknown): void {
  const { values, save } = readFields(settingsPath(project, DEFINITIONS[key].scope));
  const path = [...(DEFINITIONS[key].scope === 'own' ? ['projects', project.base] : []), ...key.split('.')];
  let parent = values;
  for (const step of path.slice(0, -1)) {
    delete parent[key];
    if (!isObject(parent[step])) parent[step] = {};
    parent = parent[step] as Fields;
  }
  parent[path.at(-1) ?? key] = value;
  save();
}
