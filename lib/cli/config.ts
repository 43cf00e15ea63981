import { resolveProblem } from '../store/health.ts';
import { LONG_MEMORY } from '../store/layout.ts';
import { DEFINITIONS, isSettingKey, type SettingKey, saveSetting, settingsFile } from '../store/settings.ts';
import { transact } from '../store/transaction.ts';
import { UsageProblem } from '../text/problem.ts';
import { openProject } from './open.ts';
import { type JsonFlag, print, printJson, printWarnings } from './output.ts';

export async function run(key: string | undefined, text: string | undefined, { json }: JsonFlag): Promise<void> {
  if (key !== undefined && !isSettingKey(key)) {
    throw new UsageProblem('There is no such setting.', `Choose from ${Object.keys(DEFINITIONS).join(', ')}.`);
  }
  const { project, settings } = await openProject(text === undefined ? 'read' : 'write');
  if (key === undefined) {
    const lines = Object.entries(settings).map(([name, value]) => `${name} = ${JSON.stringify(value)}`);
    return json ? printJson(settings) : print(...lines);
  }
  if (text === undefined) return json ? printJson(settings[key]) : print(String(settings[key]));
  const value = parseValue(key, text);
  saveSetting(project, key, value);
  if (key === 'curator.enabled' && !value) resolveProblem(project, 'curator');
  if (key === 'longMemoryBytes' && project.memory.stat(LONG_MEMORY)) {
    transact(project.memory, (store) => {
      store.save(Number(value), { rebuild: true });
      printWarnings(store.warnings);
    });
  }
  const [folder, name] = settingsFile(project, DEFINITIONS[key].scope);
  return json ? printJson(value) : print(`Set ${key} in ${folder.path(name)}.`);
}

function parseValue(key: SettingKey, text: string): unknown {
  const { fallback, schema, expects } = DEFINITIONS[key];
  const value = typeof fallback !== 'string' && /^(?:true|false|0|[1-9]\d*)$/.test(text) ? JSON.parse(text) : text;
  if (schema().safeParse(value).success) return value;
  throw new UsageProblem(`${key} must be ${expects}.`, `For example: carryover config ${key} ${fallback}`);
}
