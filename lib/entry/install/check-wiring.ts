// Whether each host's settings run our hooks, and whether those work.
import { join } from 'node:path';
import type { HostSetup, Wiring } from '../../core/hosts/host.ts';
import { DEFAULT_HOST } from '../../core/hosts/index.ts';
import { HooksOff } from '../../core/hosts/launch.ts';
import { SETUPS, setupNamed } from '../../core/hosts/setups.ts';
import { Folder } from '../../core/store/folder.ts';
import { PROGRAM_FOLDER } from '../../core/store/layout.ts';
import { installedProgram } from '../../core/store/program.ts';
import type { Project } from '../../core/store/project.ts';
import { statOf } from '../../core/store/system.ts';
import { listSome } from '../../core/text/cut.ts';
import { asProblem, Problem } from '../../core/text/problem.ts';
import { hasEntry, hookedEvents } from './hook-entries.ts';
import { readInstalled } from './installed.ts';
import { treeOf } from './json-edit.ts';
import { holdsProgram, outdatedIn, readProgram } from './program-files.ts';
import { tryHooks } from './try-hooks.ts';

const FIX = 'Run `carryover init`.';

/** What is `broken` stops capture; what is `doubtful` may not. */
export interface Findings {
  broken: Problem[];
  doubtful: Problem[];
}

export const wiredSetups = ({ marker }: Project): HostSetup[] =>
  SETUPS.filter(({ host }) => marker?.hosts.includes(host.name));

/** `limits` are features that the host's version rules out. */
export function checkWiring(project: Project): Findings & { limits: Problem[] } {
  const root = new Folder(project.root);
  const options = { isLocal: readInstalled(project).isLocal, isVendored: holdsProgram(root) };
  const setups = wiredSetups(project);
  const { broken, doubtful } =
    setups.length > 0 ? checkProgram(root, options.isVendored) : { broken: [], doubtful: [] };
  const isProgramThere = broken.length === 0;
  const limits: Problem[] = [];
  for (const setup of setups) {
    const wirings = setup.wiring(options);
    const checked = wirings.map((wiring) => checkFile(root, wiring, setup));
    const faults = checked.flatMap(({ fault }) => fault ?? []);
    const isOff = checked.every((file) => !file.hasHooks);
    (isOff ? broken : doubtful).push(...faults);
    limits.push(...wirings.flatMap(({ shortfall }) => shortfall ?? []));
    // Only commands that we would write are run: whoever can commit can put others in the settings.
    const current = wirings.find((_, index) => checked[index]?.isCurrent);
    try {
      if (current && isProgramThere) broken.push(...tryHooks(project, setup, current.entries));
    } catch (error) {
      doubtful.push(asProblem(error));
    }
  }
  // With no host wired, the hooks are the plugin's.
  for (const { obstacles } of setups.length > 0 ? setups : [setupNamed(DEFAULT_HOST.name)]) {
    for (const problem of obstacles?.(project.root) ?? [])
      (problem instanceof HooksOff ? broken : doubtful).push(problem);
  }
  return { broken, doubtful, limits };
}

function checkProgram(root: Folder, isVendored: boolean): Findings {
  // The first release kept a whole program in every project.
  if (root.stat(`${PROGRAM_FOLDER}/hooks.cjs`)) {
    return { broken: [], doubtful: [new Problem('The hooks here are of an earlier version than this command.', FIX)] };
  }
  const folder = isVendored ? root.path(PROGRAM_FOLDER) : installedProgram();
  const program = new Map([...readProgram()].filter(([name]) => !isVendored || !name.endsWith('.cjs')));
  const outdated = outdatedIn(folder, program);
  const missing = outdated.filter((name) => !statOf(join(folder, name)));
  if (missing.length > 0)
    return { broken: [new Problem(`${folder} lacks ${listSome(missing, 3)}.`, FIX)], doubtful: [] };
  const differs = new Problem('The hooks here are of another version than this command.', FIX);
  return { broken: [], doubtful: outdated.length > 0 ? [differs] : [] };
}

interface CheckedFile {
  fault?: Problem;
  hasHooks?: boolean;
  isCurrent?: boolean;
}

function checkFile(root: Folder, { path, entries, allowsComments = false }: Wiring, setup: HostSetup): CheckedFile {
  try {
    const text = root.read(path)?.text.trim() || '{}';
    treeOf(text, { allowsComments });
    const [wanted, hooked] = [[...new Set(entries.map(({ event }) => event))], hookedEvents(text)];
    const missing = wanted.filter((event) => !hooked.includes(event));
    if (missing.length > 0)
      return { fault: new Problem(`${path} has no Carryover hook for ${listSome(missing, 6)}.`, FIX) };
    const isCurrent = entries.every((entry) => hasEntry(text, entry));
    const extra = hooked.filter((event) => !wanted.includes(event));
    const cause =
      extra.length > 0
        ? `${path} has hooks for ${listSome(extra, 3)}, for which an old ${setup.title} would ignore the whole file.`
        : `${path} has Carryover's hooks as another version registers them.`;
    return { hasHooks: true, isCurrent, fault: isCurrent && extra.length === 0 ? undefined : new Problem(cause, FIX) };
  } catch (error) {
    return { fault: new Problem(`${path} ${asProblem(error).message}`, 'Correct the file.') };
  }
}
