import type { HostSetup, SettingsFile } from '../../core/hosts/host.ts';
import { SETUPS } from '../../core/hosts/setups.ts';
import { Folder } from '../../core/store/folder.ts';
import { PROGRAM_FOLDER } from '../../core/store/layout.ts';
import type { Project } from '../../core/store/project.ts';
import { listSome } from '../../core/text/cut.ts';
import { asProblem, Problem } from '../../core/text/problem.ts';
import { outdatedBundles, readBundles } from './bundles.ts';
import { isRegistered } from './hook-entries.ts';
import { readInstalled } from './installed.ts';
import { treeOf } from './json-edit.ts';

const FIX = 'Run `carryover init`.';

/** `broken` stops capture; `doubtful` does not. */
export function checkWiring(project: Project): { broken: Problem[]; doubtful: Problem[] } {
  const root = new Folder(project.root);
  const setups = SETUPS.filter(({ host }) => project.marker?.hosts.includes(host.name));
  const [broken, doubtful]: [Problem[], Problem[]] = [[], []];
  for (const setup of setups) {
    const files = setup.settingsFiles({ local: readInstalled(project).isLocal });
    const faults = files.flatMap((file) => faultIn(root, file, setup) ?? []);
    (faults.length === files.length ? broken : doubtful).push(...faults);
    doubtful.push(...(setup.obstacles?.(project.root) ?? []));
  }
  const outdated = setups.length > 0 ? outdatedBundles(root, readBundles()) : [];
  const missing = ['hooks.cjs', 'stop.cjs', 'session-start.cjs', ...outdated].filter(
    (name) => !root.stat(`${PROGRAM_FOLDER}/${name}`),
  );
  if (setups.length > 0 && missing.length > 0) {
    broken.push(new Problem(`${PROGRAM_FOLDER}/ lacks ${listSome([...new Set(missing)], 3)}.`, FIX));
  } else if (outdated.length > 0)
    doubtful.push(new Problem('The hooks here are of another version than this command.', FIX));
  return { broken, doubtful };
}

function faultIn(root: Folder, { path, allowsComments = false }: SettingsFile, setup: HostSetup): Problem | undefined {
  try {
    const text = root.read(path)?.text.trim() || '{}';
    treeOf(text, { allowsComments });
    const missing = setup.hookEntries().flatMap(({ event }) => (isRegistered(text, event) ? [] : event));
    if (missing.length > 0) return new Problem(`${path} has no Carryover hook for ${listSome(missing, 6)}.`, FIX);
    const setting = setup.offSwitch?.exec(text)?.[1];
    return setting ? new Problem(`${path} turns all hooks off.`, `Remove ${setting} from it.`) : undefined;
  } catch (error) {
    return new Problem(`${path} ${asProblem(error).message}`, 'Correct the file.');
  }
}
