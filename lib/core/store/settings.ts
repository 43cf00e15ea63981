// Settings. Whatever spends money, runs a program or pushes is read from this person's own file, never the project's.
import { join } from 'node:path';
import * as z from 'zod/mini';
import { asProblem, Problem } from '../text/problem.ts';
import { Folder } from './folder.ts';
import { CONFIG } from './layout.ts';
import type { Project } from './project.ts';
import { personalFolder, realPath } from './system.ts';

/** `project`: shared, in .memory/. `person`: for all of one person's projects. `own`: one person, one project. */
export type Scope = 'project' | 'person' | 'own';

interface Definition<Value> {
  scope: Scope;
  fallback: Value;
  /** Built on demand: most settings are never set, and a hook should not pay for their schemas. */
  schema: () => z.ZodMiniType<Value>;
  expects: string;
}

const whole = (scope: Scope, fallback: number, least: number, most: number): Definition<number> => ({
  scope,
  fallback,
  schema: () => z.number().check(z.refine((value) => Number.isInteger(value) && value >= least && value <= most)),
  expects: `a whole number from ${least} to ${most}`,
});
const flag = (scope: Scope, fallback: boolean): Definition<boolean> => ({
  scope,
  fallback,
  schema: () => z.boolean(),
  expects: 'true or false',
});
const text = (scope: Scope, expects: string): Definition<string> => ({
  scope,
  fallback: '',
  schema: () => z.string(),
  expects,
});
const choice = (scope: Scope, ...options: [string, ...string[]]): Definition<string> => ({
  scope,
  fallback: options[0],
  schema: () => z.string().check(z.refine((value) => options.includes(value))),
  expects: options.join(' or '),
});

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
  'sync.share': choice('own', 'knowledge', 'all'),
};

export const PERSONAL_CAP = DEFINITIONS.longMemoryBytes.fallback;

export type SettingKey = keyof typeof DEFINITIONS;
export type Settings = { [Key in SettingKey]: (typeof DEFINITIONS)[Key]['fallback'] };
export type Values = Record<string, unknown>;

export const isSettingKey = (key: string): key is SettingKey => Object.hasOwn(DEFINITIONS, key);
const isValues = (value: unknown): value is Values =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export function settingsFile(project: Project, scope: Scope): [Folder, string] {
  if (scope === 'project') return [project.memory, CONFIG];
  const path = realPath(join(personalFolder('config'), CONFIG));
  return [new Folder(join(path, '..')), path.split(/[\\/]/).at(-1) ?? CONFIG];
}

function readValues([folder, name]: [Folder, string]): Values {
  const content = folder.read(name)?.text.trim() || '{}';
  try {
    const values: unknown = JSON.parse(content);
    if (isValues(values)) return values;
  } catch {
    // The parser's message would quote the file.
  }
  throw new Problem(
    `${folder.path(name)} is not a JSON object.`,
    'Correct it (no comments or trailing commas), or delete it.',
  );
}

/** `{"sync": {"auto": true}}` and `{"sync.auto": true}` say the same. */
const flatten = (values: unknown): [string, unknown][] =>
  Object.entries(isValues(values) ? values : {}).flatMap(([key, value]): [string, unknown][] =>
    isValues(value) ? Object.entries(value).map(([inner, leaf]) => [`${key}.${inner}`, leaf]) : [[key, value]],
  );

export function loadSettings(project: Project): { settings: Settings; warnings: Problem[] } {
  const settings: Values = Object.fromEntries(
    Object.entries(DEFINITIONS).map(([key, { fallback }]) => [key, fallback]),
  );
  const warnings: Problem[] = [];
  for (const scope of ['project', 'person'] as const) {
    try {
      const file = settingsFile(project, scope);
      const { projects, ...values } = readValues(file);
      const own = scope === 'person' && isValues(projects) ? projects[project.base] : undefined;
      for (const [key, value] of [...flatten(values), ...flatten(own)]) {
        const warning = refusal(key, value, scope, join(file[0].root, file[1]));
        if (warning) warnings.push(warning);
        else if (isSettingKey(key)) settings[key] = value;
      }
    } catch (error) {
      warnings.push(asProblem(error));
    }
  }
  return { settings: settings as Settings, warnings };
}

function refusal(key: string, value: unknown, scope: Scope, path: string): Problem | undefined {
  const ignored = `${cutKey(key)} in ${path} was ignored`;
  if (!isSettingKey(key))
    return new Problem(`${ignored}: there is no such setting.`, 'Run `carryover config` for the list.');
  const definition = DEFINITIONS[key];
  if (scope === 'project' && definition.scope !== 'project') {
    return new Problem(
      `${ignored}: a project may not set it.`,
      `Remove it there; set it for yourself with \`carryover config ${key}\`.`,
    );
  }
  if (value === definition.fallback || definition.schema().safeParse(value).success) return undefined;
  return new Problem(`${ignored}: it must be ${definition.expects}.`, `Set it with \`carryover config ${key}\`.`);
}

const cutKey = (key: string): string => key.replace(/[^\w.-]/g, '?').slice(0, 60);

export function saveSetting(project: Project, key: SettingKey, value: unknown): void {
  const { scope } = DEFINITIONS[key];
  const [folder, name] = settingsFile(project, scope);
  const found = folder.read(name);
  const values = readValues([folder, name]);
  const path = [...(scope === 'own' ? ['projects', project.base] : []), ...key.split('.')];
  let parent = values;
  for (const step of path.slice(0, -1)) {
    delete parent[key];
    if (!isValues(parent[step])) parent[step] = {};
    parent = parent[step] as Values;
  }
  parent[path.at(-1) ?? key] = value;
  folder.rewrite(name, `${JSON.stringify(values, null, 2)}\n`, found);
}
